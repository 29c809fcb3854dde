//! The commands, as scripts see them.

mod support;

use serde_json::{Value, json};
use support::{TRAIL_CRD, run, run_with};

fn explain(arguments: &str) -> Value {
    run(&format!("explain {arguments} -o json")).json()
}

#[test]
fn explain_gives_both_rules_of_a_list() {
    let ports = explain("po.SPEC.containers[0].ports");
    assert_eq!(
        (&ports["path"], &ports["apiVersion"]),
        (&json!("Pod.spec.containers.ports"), &json!("v1"))
    );
    assert_eq!(ports["type"], "[]ContainerPort");
    let rules = json!({
        "apply": {"kind": "map", "keys": ["containerPort", "protocol"]},
        "patch": {"kind": "map", "keys": ["containerPort"]},
    });
    assert_eq!(ports["list"], rules);
    assert_eq!(
        ports["usedBy"][0],
        json!({"type": "io.k8s.api.core.v1.Container", "field": "ports"})
    );
    let (first, protocol) = (&ports["fields"][0], &ports["fields"][4]);
    assert_eq!(
        (&first["name"], &first["required"], &first["default"]),
        (&json!("containerPort"), &json!(true), &Value::Null)
    );
    assert_eq!(
        (&protocol["default"], &protocol["enum"]),
        (&json!("TCP"), &json!(["SCTP", "TCP", "UDP"]))
    );
    assert!(ports["description"].as_str().unwrap().len() > 100);
    assert_eq!(explain("deploy.spec.replicas")["default"], 1);
    assert_eq!(
        explain("--release 1.13 deploy.spec.template.spec.containers")["list"]["patch"],
        Value::Null
    );
}

#[test]
fn explain_shows_the_rules_that_kubectl_hides() {
    let crd = "--schema tests/data/reports/defaults-and-rules-hidden/crd.yaml";
    for (field, facts) in [
        ("heat", ["DEFAULT  80", "at least 40", "at most 100"]),
        ("serial", ["^[A-Z]{3}$", "self == oldSelf", "serial is fixed"]),
        ("tags", ["at most 3 items", "each: red, blue", "replaces the whole list"]),
    ] {
        let text = run(&format!("{crd} explain kettle.spec.{field}")).out;
        assert!(facts.iter().all(|fact| text.contains(fact)), "{text}");
    }
    assert_eq!(explain(&format!("{crd} kettle.spec.tags"))["enum"], json!(["red", "blue"]));
    assert_eq!(
        explain(&format!("{crd} kettle.metadata.finalizers"))["list"]["patch"]["kind"],
        "atomic"
    );
}

#[test]
fn recursion_stops_at_a_cycle() {
    let text = run("explain crd.spec.versions.schema --recursive").out;
    assert!(text.contains("(recursive)") && text.lines().count() < 150, "{text}");
    assert_eq!(explain("deploy")["fields"][3]["fields"], json!([]));
}

#[test]
fn kinds_of_one_name_are_never_picked_between_silently() {
    let crds = "--schema tests/data/reports/same-kind-two-groups/crds.yaml";
    let ambiguous = run(&format!("explain bucket.spec {crds}"));
    assert_eq!((ambiguous.status, ambiguous.out.as_str()), (1, ""));
    assert!(
        ambiguous.err.contains("buckets.alpha.example.test")
            && ambiguous.err.contains("buckets.beta.example.test")
    );
    for path in [
        "buckets.beta.example.test.spec.zone",
        "bucket.spec.zone --api-version beta.example.test/v1",
    ] {
        assert_eq!(explain(&format!("{path} {crds}"))["path"], "Bucket.spec.zone");
    }
    let core = run("explain event -o json");
    assert!(core.json()["apiVersion"] == "v1" && core.err.contains("events.events.k8s.io"));
    assert_eq!(explain("events.events.k8s.io")["apiVersion"], "events.k8s.io/v1");
}

#[test]
fn bad_input_is_named_with_its_cause() {
    let broken_crd = std::fs::read_to_string(support::in_project(TRAIL_CRD))
        .unwrap()
        .replace("type: set", "type: bag");
    for (arguments, input, status, message) in [
        ("explain deploy.spec.replcas", "", 1, "Deployment.spec.replicas"),
        ("explain deplyoment", "", 1, "try: Deployment"),
        (
            "explain pod.spec.securityContext.capabilities",
            "",
            1,
            "Pod.spec.containers.securityContext.capabilities",
        ),
        ("explain deploy --api-version v1", "", 1, "--api-version apps/v1"),
        ("explain 'pod.spec['", "", 2, "never closed"),
        ("search qqqqzzzz", "", 1, "nothing matches"),
        ("types --release 1.2", "", 2, "1.13"),
        ("types --schema no-such-file", "", 2, "no-such-file: No such file"),
        ("types --schema -", "", 2, "stdin: the file is empty"),
        ("types --schema -", "a: 1\nb: [\n", 2, "stdin:3:1: "),
        ("types --schema -", "kind: Pod", 2, "stdin:1:1: a Pod is not a schema"),
        ("types --schema -", &broken_crd, 2, "stdin:66:17: x-kubernetes-list-type \"bag\""),
        (
            "preview -",
            "# none\napiVersion: v1\nkind: Pot",
            2,
            "stdin:3:1: Kubernetes 1.37 (bundled) has no kind Pot",
        ),
        ("preview - --live -", "", 2, "only one"),
        ("types -o yaml", "", 2, "only `preview`"),
    ] {
        let ran = run_with(arguments, input);
        assert!(
            ran.status == status && ran.out.is_empty() && ran.err.contains(message),
            "{arguments}: {ran:?}"
        );
    }
}

#[test]
fn types_lists_kinds_or_everything() {
    let rows = |arguments: &str| {
        run(&format!("types {arguments} -o json")).json().as_array().unwrap().clone()
    };
    let deployment = json!({"name": "io.k8s.api.apps.v1.Deployment", "apiVersion": "apps/v1", "kind": "Deployment"});
    let shared = json!({"name": "io.k8s.apimachinery.pkg.apis.meta.v1.DeleteOptions", "apiVersion": null, "kind": null});
    assert!(
        rows("").contains(&deployment)
            && !rows("").contains(&shared)
            && rows("--all").contains(&shared)
    );
    assert_eq!(rows("--all --release 1.13").len(), 574);
    assert!(run(&format!("types --schema {TRAIL_CRD}")).out.ends_with("deprecated\n"));
    assert_eq!(rows(&format!("--schema {TRAIL_CRD}")).len(), rows("").len() + 2);
}

#[test]
fn snippets_come_in_every_format() {
    let path = r#"'deploy.spec.template.spec.containers[name="app"].ports'"#;
    let snippet = |format: &str| run(&format!("snippet {path} --format {format}")).out;
    let yaml = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: example\nspec:\n  template:\n    spec:\n      \
                containers:\n      - name: app\n        ports:\n        - name: http\n          containerPort: 8080\n          protocol: TCP\n";
    assert_eq!(snippet("yaml"), yaml);
    assert_eq!(snippet("path"), "Deployment.spec.template.spec.containers.ports\n");
    assert_eq!(snippet("jsonpath"), "{.spec.template.spec.containers[?(@.name==\"app\")].ports}\n");
    assert_eq!(
        snippet("explain"),
        "kubectl explain deployments.spec.template.spec.containers.ports --api-version=apps/v1\n"
    );
    let words =
        shlex::split(&run(r#"snippet "cm.data['it\\'s $(x)']" --format patch"#).out).unwrap();
    assert_eq!(words[..6], ["kubectl", "patch", "configmaps", "NAME", "--type", "strategic"]);
    assert!(words.len() == 8 && words[7].contains("s $(x)"), "{words:?}");
    let two = run("snippet pod.spec.containers.image pod.spec.containers.args").out;
    assert!(
        two.ends_with("  - name: example\n    image: example:1\n    args:\n    - --port=8080\n    - --verbose\n"),
        "{two}"
    );
}

fn config_map(name: &str, value: &str) -> String {
    format!("{{apiVersion: v1, kind: ConfigMap, metadata: {name}, data: {{k: {value}}}}}")
}

#[test]
fn objects_are_paired_by_kind_namespace_and_name() {
    let live = [config_map("{name: a}", "one"), config_map("{name: a, namespace: shop}", "two")]
        .join("\n---\n");
    let live = run_with("preview - -o yaml", &live).out;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &live).unwrap();
    let preview = |flags: &str, change: &str| {
        run_with(&format!("preview - --live {} {flags}", file.path().display()), change)
    };

    let change = format!(
        "kind: List\nitems: [{}, {}]",
        config_map("{name: b}", "x"),
        config_map("{name: a}", "x")
    );
    let answers = preview("-n shop -o json", &change).json_lines();
    assert_eq!(answers[0]["changes"][0]["change"], "added");
    assert_eq!(answers[1]["changes"][0]["before"], "two");
    let text = preview("--field-manager other", &change);
    assert!(
        text.out.contains("ConfigMap default/b: would apply, a new object")
            && text.out.contains("ConfigMap default/a: conflict")
    );
    assert!(text.status == 1 && text.out.contains("force to take it over"));
    assert_eq!(preview("--as merge", "data: {k: x}").status, 2);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), live);

    let all = preview("--as all --field-manager other", &config_map("{name: a}", "x"));
    assert!(
        all.out.contains("server-side")
            && all.out.contains("conflict")
            && all.out.contains("client-side, update"),
        "{all:?}"
    );
}

#[test]
fn a_lone_patch_goes_with_a_lone_object_and_missing_managers_get_a_hint() {
    let live = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "namespace": "shop"}});
    for (patch, mode) in [
        ("data: {k: v}", "merge"),
        ("[{op: add, path: /data, value: {k: v}}]", "json"),
        ("data: {k: v}", "server-side"),
    ] {
        let ran = support::preview(Some(&live), patch, &format!("--as {mode}"));
        assert_eq!(ran.json()["object"]["data"], json!({"k": "v"}));
        assert!(ran.err.contains("--show-managed-fields"));
    }
}

#[test]
fn a_structured_merge_has_no_managers_and_no_defaults() {
    let live = json!({"containers": [{"name": "a", "image": "one"}]});
    let ran =
        support::preview(Some(&live), "containers: [{name: b}]", "--as structured --type PodSpec");
    assert_eq!(
        ran.json()["object"],
        json!({"containers": [{"name": "a", "image": "one"}, {"name": "b"}]})
    );
}

#[test]
fn secrets_are_masked_in_text_only() {
    let secret = |word: &str| {
        format!(
            "{{apiVersion: v1, kind: Secret, metadata: {{name: s}}, stringData: {{key: {word}}}}}"
        )
    };
    let live = run_with("preview - --as client-side -o yaml", &secret("hunter2")).out;
    assert!(live.contains("aHVudGVyMg=="));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &live).unwrap();
    let commands = ["server-side", "client-side", "update", "merge", "all"]
        .map(|mode| format!("preview - --as {mode} --live"));
    for command in commands.iter().map(String::as_str).chain(["owners"]) {
        let leaks = |flag: &str| {
            let ran = run_with(
                &format!("{command} {} {flag}", file.path().display()),
                &secret("swordfish"),
            );
            ["hunter2", "aHVudGVyMg", "swordfish", "c3dvcmRmaXNo"]
                .iter()
                .any(|it| (ran.out.clone() + &ran.err).contains(it))
        };
        assert!(!leaks(""), "{command}");
        assert!(leaks("--show-secrets") || command.contains("all"), "{command}");
    }
}

#[test]
fn owners_stand_beside_their_fields() {
    let live = run_with("preview - --field-manager ci -o yaml", &config_map("{name: a}", "v")).out;
    assert!(run_with("owners -", &live).out.ends_with("    data:\nci    k: v\n"));
    assert_eq!(
        run_with("owners - -o json", &live).json()["fields"],
        json!([{"path": ".data.k", "managers": ["ci"]}])
    );
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let crd = std::fs::read_to_string(support::in_project(TRAIL_CRD)).unwrap();
    let crd = crd
        .replace("When the trail is open.", r#""\e]0;x\a \x9b2J""#)
        .replace("notices:", r#""\e[31m":"#);
    let manifest = config_map(r#"{name: "\e[2J"}"#, r#""\x9b\e[2J""#);
    for (arguments, input) in [
        ("explain trail.spec.seasons --schema -", &crd),
        ("explain trail.spec --schema - -o json", &crd),
        ("explain trail --recursive --schema -", &crd),
        ("search 31m --schema -", &crd),
        ("preview -", &manifest),
        ("preview - -o yaml", &manifest),
    ] {
        let ran = run_with(arguments, input);
        let is_plain =
            !(ran.out.clone() + &ran.err).contains(|c: char| c.is_control() && c != '\n');
        assert!(ran.status < 2 && is_plain, "{ran:?}");
    }
    assert!(run("--color always explain pod").out.contains('\u{1b}'));
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_terminal_a_bare_path_is_explained() {
    let mut detached = std::process::Command::new("setsid");
    let ran =
        support::finish(detached.args(["--wait", support::BINARY, "deploy.spec.strategy"]), "");
    assert_eq!((ran.status, ran.out), (0, run("explain deploy.spec.strategy").out));
}

#[test]
fn each_command_is_described_alike_in_the_list_and_in_its_own_help() {
    let words =
        |arguments: &str| run(arguments).out.split_whitespace().collect::<Vec<_>>().join(" ");
    let list = words("--help");
    for command in
        ["explain", "types", "search", "snippet", "preview", "owners", "validate", "compare"]
    {
        let own = words(&format!("{command} --help"));
        let (about, rest) = own.split_once(" Usage:").unwrap();
        assert!(list.contains(&format!("{command} {about}")), "{own}");
        assert!(rest.contains(&format!("Examples: fieldguide {command}")), "{own}");
    }
}

#[test]
fn each_command_has_a_man_page_with_its_flags() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run(&format!("man --into '{}'", folder.path().display())).status, 0);
    let page = std::fs::read_to_string(folder.path().join("fieldguide-preview.1")).unwrap();
    assert!(
        page.contains(r"\-\-force\-conflicts")
            && run("man").out.contains(r"fieldguide\-preview(1)")
    );
}

#[test]
fn compare_shows_real_changes_only() {
    let rows = |arguments: &str| {
        run(&format!("compare {arguments} -o json")).json().as_array().unwrap().clone()
    };
    let row = |change, ty, field, detail| json!({"change": change, "type": ty, "field": field, "detail": detail});
    let releases = rows("1.33 1.34");
    assert!(releases.contains(&row(
        "added",
        "io.k8s.api.core.v1.PodSpec",
        "hostnameOverride",
        "string"
    )));
    assert!(releases.contains(&row(
        "changed",
        "io.k8s.api.networking.v1.NetworkPolicySpec",
        "podSelector",
        "no longer required"
    )));
    // 1.30 marked most lists, with the rules that they already had.
    assert!(
        !rows("1.29 1.30 pod")
            .iter()
            .any(|it| it["field"] == "containers" || it["field"] == "args")
    );
    assert!(rows("autoscaling/v1 autoscaling/v2 hpa").iter().any(|it| it["field"] == "behavior"));
    assert_eq!(rows("1.34 1.34"), [] as [Value; 0]);

    let edited = std::fs::read_to_string(support::in_project(TRAIL_CRD))
        .unwrap()
        .replace("type: set", "type: atomic");
    let edited = edited.replace("default: moderate", "default: easy").replace(", winter]", "]");
    let found = run_with(&format!("compare {TRAIL_CRD} - -o json"), &edited).json();
    let trail = "example.fieldguide.v1.Trail";
    let expected = [
        row("changed", trail, "spec.grade", "default: moderate → easy"),
        row("changed", trail, "spec.seasons", "merge rule of server-side apply: set → atomic"),
        row("changed", trail, "spec.seasons", "enum: loses winter"),
    ];
    assert_eq!(found, json!(expected));
}

#[test]
fn validate_reports_every_problem_at_its_place() {
    let manifests = "\
apiVersion: fieldguide.example/v1
kind: Trail
metadata: {name: a, labels: {on: yes}}
spec:
  grade: flat
  code: abc
  stpos: []
  stops:
  - {minutes: 91}
  - name: x
  - name: x
---
apiVersion: extensions/v1beta1
kind: Ingress
---
apiVersion: other.example/v1
kind: Unknown
";
    let ran = run_with(&format!("validate - --schema {TRAIL_CRD}"), manifests);
    let expected = "\
stdin:3:30: warning: .metadata.labels.true: the key `on` is read as `true`; quote it
stdin:3:30: error: .metadata.labels.true: expected string, got a boolean; quote words such as on, yes and true
stdin:5:3: error: .spec.grade: must be one of easy, moderate, steep, not flat
stdin:6:3: error: .spec.code: must match ^[A-Z]{2}[0-9]$, not abc
stdin:7:3: error: .spec.stpos: unknown field; did you mean `stops`?
stdin:9:5: error: .spec.stops[0].name: required, but missing
stdin:9:6: error: .spec.stops[0].minutes: must be at most 90, not 91
stdin:11:5: error: .spec.stops[2]: an earlier item has the same key, [name=\"x\"]
stdin:13:1: error: .apiVersion: extensions/v1beta1 Ingress was removed in 1.25 or earlier; use networking.k8s.io/v1.
";
    assert_eq!((ran.status, ran.out.as_str()), (1, expected));
    assert!(ran.err.contains("other.example/v1 Unknown") && ran.err.contains("CEL"), "{}", ran.err);

    let wrong_level = run("validate tests/data/reports/field-at-wrong-level -o json").json();
    assert_eq!((&wrong_level[0]["line"], &wrong_level[0]["column"]), (&json!(7), &json!(5)));
    assert!(
        wrong_level[0]["message"]
            .as_str()
            .unwrap()
            .ends_with("Pod.spec.containers.securityContext.capabilities")
    );
    assert!(
        run("validate tests/data/reports/multidoc-and-list/glued.yaml")
            .out
            .contains("is a `---` missing?")
    );
    assert_eq!(
        run("validate tests/data/cases/crds tests/data/reports/recreate-two-steps").status,
        0
    );
}

#[test]
fn a_shell_gets_field_paths_completed() {
    assert!(run("completions bash").out.contains("FIELDGUIDE_COMPLETE"));
    for (typed, offered) in [
        ("explain deploy.spec.str", "deploy.spec.strategy\n"),
        ("Cargo.t", "Cargo.toml\n"),
        ("--release 1.2", "1.25\n1.29\n"),
        ("compare 1.33 asse", "assets/\n"),
    ] {
        let mut command = std::process::Command::new(support::BINARY);
        command
            .args(["--", "fieldguide"])
            .args(typed.split(' '))
            .env("FIELDGUIDE_COMPLETE", "fish");
        assert_eq!(support::finish(command.current_dir(support::in_project("")), "").out, offered);
    }
    assert!(
        run("man").out.contains(".SH SUBCOMMANDS")
            && run("--version").out.contains("1.13, 1.25, 1.29")
    );
    assert!(run("explian pod").err.contains("did you mean `fieldguide explain`"));
}
