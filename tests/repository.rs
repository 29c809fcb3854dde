//! `validate` on a whole repository, and `compare --for`.

mod support;

use serde_json::Value;
use support::{Ran, TRAIL_CRD, WEB, in_project, run, run_in, run_with, tree};

/// Each row's file, line and severity.
fn rows(ran: &Ran) -> Vec<String> {
    let row = |it: &Value| {
        format!(
            "{}:{} {}",
            it["file"].as_str().unwrap().trim_start_matches("./"),
            it["line"],
            it["severity"].as_str().unwrap()
        )
    };
    ran.json().as_array().unwrap().iter().map(row).collect()
}

const PATCH: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  template:\n    spec:\n      containers:\n      - {name: old, $patch: delete}\n      - name: app\n        volumeMounts: [{name: cache, mountPath: /a}]\n";
const SOPS: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: Pantry}\ndata:\n  word: ENC[AES256_GCM,data:AA,type:str]\nsops:\n  mac: ENC[AES256_GCM,data:AA,type:str]\n";

#[test]
fn a_valid_repository_has_no_problem_and_says_what_it_skipped() {
    let unlabelled = WEB.replace("  selector:\n    matchLabels: {app: web}\n", "");
    let folder = tree(&[
        (".gitignore", "build/\n"),
        ("build/broken.yaml", "apiVersion: v1\nkind: Pod\n"),
        (
            "base/kustomization.yaml",
            "resources: [web.yaml]\ncommonLabels: {app: web}\nconfigMapGenerator: [{name: a, files: [a=pod.yaml]}]\n",
        ),
        ("base/web.yaml", &unlabelled),
        ("base/pod.yaml", "apiVersion: v1\nkind: Pod\n"),
        (
            "prod/kustomization.yaml",
            "resources: [../base]\npatches: [{path: patch.yaml}, {path: ops.yaml}]\n",
        ),
        ("prod/patch.yaml", PATCH),
        ("prod/ops.yaml", "- {op: replace, path: /kind, value: Job}\n"),
        ("chart/Chart.yaml", "apiVersion: v2\nname: chart\n"),
        ("chart/values.yaml", "kind: Deployment\n"),
        (
            "chart/templates/web.yaml",
            &WEB.replace("web:1", "\"{{ .Values.image }}\"").replace("2", "\"{{ . }}\""),
        ),
        (
            "flux.yaml",
            "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec: {postBuild: {}}\n",
        ),
        ("varied.yaml", &WEB.replace("2", "${COUNT}")),
        ("tsconfig.json", "// kind of JSON\n{\"a\": 1,}\n"),
        ("kubeconfig.yaml", "apiVersion: v1\nkind: Config\n"),
    ]);
    let ran = run_in(&folder, "validate .");
    assert_eq!((ran.status, ran.out.as_str()), (0, ""), "{}", ran.err);
    assert!(
        ran.err.contains("skipped: 6 other YAML or JSON files, 1 Helm template, 2 kustomizations"),
        "{}",
        ran.err
    );
    assert!(
        ran.err.contains("2 patch files") && ran.err.contains("0 problems in 4 objects"),
        "{}",
        ran.err
    );
    assert_eq!(run_in(&folder, "validate . --strict").status, 1);
    assert_eq!(
        run_in(&folder, "validate . --strict --exclude 'fl*.yaml' --exclude /varied.yaml").status,
        0
    );
    for named in ["build/broken.yaml", "prod/patch.yaml", "chart/values.yaml", "varied.yaml"] {
        assert_eq!(run_in(&folder, &format!("validate {named}")).status, 1, "{named}");
    }
}

#[test]
fn what_is_wrong_in_a_repository_is_still_found() {
    let crd = std::fs::read_to_string(in_project(TRAIL_CRD)).unwrap();
    let folder = tree(&[
        ("app/kustomization.yaml", "resources: [web.yaml]\npatchesStrategicMerge: [patch.yaml]\n"),
        (
            "app/patch.yaml",
            &format!(
                "{PATCH}        imagePulPolicy: Never\n        ports: [{{containerPort: 99999}}]\n"
            ),
        ),
        ("app/web.yaml", &WEB.replace("        image: web:1\n", "")),
        ("crds/trail.yaml", &crd),
        ("secret.yaml", SOPS),
        (
            "trail.yaml",
            "apiVersion: fieldguide.example/v1\nkind: Trail\nmetadata: {name: a}\nspec: {grade: flat}\n",
        ),
        ("unversioned.yaml", "kind: Service\nmetadata: {name: a}\n"),
    ]);
    let expected = [
        "app/patch.yaml:11 error",
        "app/patch.yaml:12 error",
        "app/web.yaml:14 error",
        "secret.yaml:3 error",
        "secret.yaml:6 warning",
        "trail.yaml:4 error",
        "unversioned.yaml:1 error",
    ];
    assert_eq!(rows(&run_in(&folder, "validate . -o json")), expected);
    std::fs::write(folder.path().join("app/web.yaml"), WEB.replace("  replicas", "\treplicas"))
        .unwrap();
    let broken = run_in(&folder, "validate app");
    assert!(broken.status == 2 && broken.err.contains("web.yaml:6:1"), "{broken:?}");
}

#[test]
fn a_near_miss_of_a_group_or_version_is_an_error_and_another_projects_kind_is_none() {
    let verdict = |version: &str, kind: &str| {
        run_with(
            &format!("validate - --schema {TRAIL_CRD}"),
            &format!("{{apiVersion: {version}, kind: {kind}, metadata: {{name: a}}}}"),
        )
    };
    for (version, kind, right) in [
        ("app/v1", "Deployment", "apps/v1"),
        ("Apps/V1", "Deployment", "apps/v1"),
        ("apps.k8s.io/v1", "Deployment", "apps/v1"),
        ("core/v1", "Pod", "in v1"),
        ("networking/v1", "Ingress", "networking.k8s.io/v1"),
        ("rbac.k8s.io/v1", "Role", "rbac.authorization.k8s.io/v1"),
        ("feldguide.example/v1", "Trail", "fieldguide.example/v1"),
        ("fieldguide.example/v2", "Trail", "fieldguide.example/v1"),
        ("fieldguide.example/v1", "Trial", "`Trail`"),
    ] {
        let ran = verdict(version, kind);
        assert!(ran.status == 1 && ran.out.contains(right), "{version}: {ran:?}");
    }
    for (version, kind) in [
        ("serving.knative.dev/v1", "Service"),
        ("networking.gke.io/v1", "NetworkPolicy"),
        ("fieldguide.example/v1", "Hut"),
    ] {
        assert_eq!(verdict(version, kind).status, 0, "{version}");
    }
}

#[test]
fn a_parse_error_is_blamed_on_its_own_line() {
    for (text, blame) in [
        (
            WEB.replace("metadata:\n  name", "metadata:\u{a0}\n  name"),
            "stdin:3:1: this line has a non-breaking space",
        ),
        (WEB.replace("kind: ", "kind:\u{a0}"), "stdin:2:1: this line has a non-breaking space"),
        ("// exported\n{\n  \"kind\": \"Pod\"\n}\n".into(), "stdin:1:1: JSON has no comments"),
        (
            "{\n  \"a\": 1, // why\n  \"kind\": \"Pod\",\n\"b\": {\n}}\n".into(),
            "stdin:2:11: broken JSON: JSON has no comments",
        ),
    ] {
        let ran = run_with("validate -", &text);
        assert!(ran.status == 2 && ran.err.contains(blame), "{ran:?}");
    }
    let granular = "types:\n- name: A\n  map: {elementType: {scalar: string}, elementRelationship: granular}\n";
    assert_eq!(run_with("explain A --schema -", granular).status, 0);
}

#[test]
#[cfg(unix)]
fn users_text_stays_text_in_each_format() {
    let folder = tree(&[
        ("a,b:<c> 100%.yaml", &format!("{WEB}        \"x\\n::error::<&](y)\\e\": 1\n")),
        ("ok.yaml", WEB),
    ]);
    let output = |format: &str| run_in(&folder, &format!("validate . -o {format}"));
    let github = output("github");
    assert!(
        github.status == 1 && github.out.lines().count() == 1 && !github.out.contains('\u{1b}'),
        "{github:?}"
    );
    assert!(
        github.out.starts_with(
            "::error file=a%2Cb%3A<c> 100%25.yaml,line=16,col=9,title=UnknownField::.spec"
        ),
        "{github:?}"
    );
    let result = &output("sarif").json()["runs"][0]["results"][0];
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%2Cb%3A%3Cc%3E%20100%25.yaml"
    );
    assert!(result["message"]["text"].as_str().unwrap().contains("\\](y)"));
    let junit = output("junit").out;
    assert!(
        junit.contains(r#"tests="2" failures="1""#)
            && junit.contains("::error::&lt;&amp;")
            && !junit.contains("<c>"),
        "{junit}"
    );
    assert_eq!(run("explain pod -o sarif").status, 2);
}

#[test]
fn a_long_list_is_read_by_its_items_with_the_same_result() {
    let item = |number: usize| {
        format!(
            "- {}",
            WEB.replace("name: web", &format!("name: web{number}"))
                .trim_end()
                .replace('\n', "\n  ")
        ) + "\n"
    };
    let items: String = (0..1200).map(item).collect();
    let yaml = format!(
        "apiVersion: v1\nitems:\n{}kind: List\n",
        items.replace("name: web1100\n", "name: Web\n")
    );
    let json =
        serde_json::to_string_pretty(&serde_yaml::from_str::<Value>(&yaml).unwrap()).unwrap();
    for text in [yaml, json] {
        let ran = run_with("validate - -o json", &text);
        let line = text.lines().position(|it| it.contains("Web")).unwrap() + 1;
        assert_eq!(rows(&ran), ["error", "warning"].map(|it| format!("stdin:{line} {it}")));
        assert!(ran.err.contains("in 1200 objects"), "{}", ran.err);
        let folder =
            tree(&[("live", &text), ("web.yaml", &WEB.replace("name: web", "name: web7"))]);
        assert_eq!(
            run_in(&folder, "preview web.yaml --live live -o json").json()["action"],
            "none"
        );
    }
}

#[test]
fn deprecated_fields_and_annotations_are_warned_of_by_release() {
    let pod = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: a\n  annotations: {kubernetes.io/enforce-mountable-secrets: 'true'}\n";
    let text = format!("{pod}---\n{WEB}      serviceAccount: a\n");
    let lines =
        |release: &str| rows(&run_with(&format!("validate - -o json --release {release}"), &text));
    assert_eq!(lines("1.30"), ["stdin:22 warning"]);
    assert_eq!(lines("1.37"), ["stdin:5 warning", "stdin:22 warning"]);
}

#[test]
fn compare_for_lists_only_what_touches_the_files_and_what_breaks_first() {
    let flow =
        "apiVersion: flowcontrol.apiserver.k8s.io/v1beta3\nkind: FlowSchema\nmetadata: {name: a}\n";
    let folder = tree(&[
        ("a.yaml", &format!("{WEB}      hostnameOverride: a\n")),
        ("b.yaml", WEB),
        ("z.yaml", flow),
        ("notes.yaml", "a: ["),
    ]);
    let ran = run_in(&folder, "compare 1.30 1.37 --for . -o json");
    let rows: Vec<_> = ran
        .json()
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {} {} {}", it["file"], it["line"], it["change"], it["breaks"]))
        .collect();
    assert_eq!(
        rows,
        [r#""./z.yaml" 1 "removed" true"#, r#""./a.yaml" 16 "added" false"#],
        "{ran:?}"
    );
}

#[test]
fn plain_compare_folds_new_types_under_the_field_that_brought_them() {
    let text = run("compare 1.33 1.34").out;
    assert!(
        text.contains("+ Container.restartPolicyRules")
            && !text.contains("+ ContainerRestartRule "),
        "{text}"
    );
    assert!(run("compare 1.33 1.34 -o json").out.contains("v1.ContainerRestartRuleOnExitCodes\""));
}

#[test]
fn a_new_field_says_since_when_and_that_its_gate_is_off() {
    let mode = run("explain pod.spec.volumes.emptyDir.mode -o json").json();
    assert!(
        mode["since"] == "1.37" && mode["gated"] == true && mode["description"] != "",
        "{mode}"
    );
    let gated = |release: &str| {
        run(&format!("explain pod.spec.hostnameOverride -o json --release {release}")).json()["gated"].clone()
    };
    assert_eq!([gated("1.34"), gated("1.35")], [true, false]);
}
