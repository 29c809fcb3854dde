//! What the server refuses and what it lets pass, where the mode or the path decides.

mod support;

use serde_json::{Value, json};
use support::{preview, run, run_with};

const REPORTS: &str = "tests/data/reports";

fn file(name: &str) -> String {
    std::fs::read_to_string(support::in_project(&format!("{REPORTS}/{name}"))).unwrap()
}

fn stored(manifest: &str, flags: &str) -> Value {
    let answer = preview(None, manifest, flags).json();
    assert_eq!(answer["outcome"], "applied", "{answer}");
    answer["object"].clone()
}

fn blamed(answer: &Value) -> Vec<&str> {
    answer["problems"].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap()).collect()
}

#[test]
fn field_validation_is_kubectls_own_for_the_mode() {
    let change = "{apiVersion: v1, kind: ConfigMap, metadata: {name: cm}, dta: {z: '1'}}";
    let live = stored("{apiVersion: v1, kind: ConfigMap, metadata: {name: cm}}", "");
    for (flags, outcome, warnings) in [
        ("--as update", "invalid", 0),
        ("--as update --validate warn", "applied", 1),
        ("--as update --validate ignore", "applied", 0),
        ("--as client-side", "invalid", 0),
        ("--as merge", "applied", 1),
        ("--validate ignore", "invalid", 0),
    ] {
        let answer = preview(Some(&live), change, flags).json();
        let all = answer["warnings"].as_array().unwrap().iter();
        let count = all.filter(|it| it["code"] == "server-warning").count();
        assert_eq!((answer["outcome"].as_str().unwrap(), count), (outcome, warnings), "{flags}");
    }
}

#[test]
fn kubectl_prunes_nulls_when_it_creates() {
    let change = "{apiVersion: v1, kind: ConfigMap, metadata: {name: n1}, data: {a: null, b: '1'}}";
    assert_eq!(stored(change, "--as client-side")["data"], json!({"b": "1"}));
}

#[test]
fn patches_at_the_edges() {
    let crd = format!("--schema {REPORTS}/patches/crd.yaml");
    let objects = preview(None, &file("patches/objects.yaml"), &crd).json_lines();
    let patched = |index: usize, name: &str, flags: &str| {
        let (live, patch) = (&objects[index]["object"], file(&format!("patches/{name}")));
        preview(Some(live), &patch, &format!("{crd} {flags}")).json()["object"].clone()
    };
    let pod = &patched(0, "last.json", "--as json")["spec"]["template"]["spec"];
    assert_eq!(pod["containers"].as_array().unwrap().len(), 1);
    assert_eq!(pod["containers"][0]["name"], "a");
    let reset = patched(0, "reset.json", "--as merge");
    assert_eq!(
        (&reset["metadata"]["name"], reset["metadata"].get("managedFields")),
        (&json!("web"), None)
    );
    assert_eq!(
        patched(1, "scale.json", "--as merge --subresource scale")["spec"],
        json!({"instances": 5})
    );
    assert_eq!(patched(1, "nulls.json", "--as merge")["spec"]["free"], json!({"l": [{}]}));
}

#[test]
fn a_managers_name_has_a_limit() {
    let change = "{apiVersion: v1, kind: ConfigMap, metadata: {name: cm}}";
    let outcome = |length| {
        preview(None, change, &format!("--field-manager {}", "m".repeat(length))).json()["outcome"]
            .clone()
    };
    assert_eq!([128, 129].map(outcome), ["applied", "invalid"]);
}

#[test]
fn repeated_keys_that_are_live_already_block_no_other_change() {
    let crd = format!("--schema {}", support::TRAIL_CRD);
    let mut live = stored(
        "{apiVersion: fieldguide.example/v1, kind: Trail, metadata: {name: t}, spec: {code: AB7, stops: [{name: a}]}}",
        &crd,
    );
    live["spec"]["stops"] = json!([live["spec"]["stops"][0], live["spec"]["stops"][0]]);
    let answer = preview(Some(&live), "metadata: {labels: {a: b}}", &format!("{crd} --as merge"));
    assert_eq!(answer.json()["outcome"], "applied", "{answer:?}");
}

#[test]
fn base64_may_be_wrapped() {
    let status = |name| run(&format!("validate {REPORTS}/secret-base64/{name}.yaml")).status;
    assert_eq!(["wrapped", "plain"].map(status), [0, 1]);
}

#[test]
fn client_side_apply_can_outgrow_the_annotations() {
    let data = json!({"a": "x".repeat(270_000)});
    let change =
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "cm"}, "data": data});
    stored(&change.to_string(), "");
    let answer = preview(None, &change.to_string(), "--as client-side").json();
    assert_eq!(blamed(&answer), [".metadata.annotations"]);
    assert!(answer["errors"].to_string().contains("server-side"), "{}", answer["errors"]);
}

#[test]
fn only_a_create_can_generate_a_name() {
    let job = file("generate-name/job.yaml");
    assert_eq!(run_with("validate -", &job).status, 0);
    stored(&job, "--as update");
    for flags in ["", "--as client-side"] {
        assert!(preview(None, &job, flags).json()["errors"].to_string().contains("generateName"));
    }
}

#[test]
fn a_selector_is_fixed_and_has_to_match() {
    let live = stored(&file("selector-immutable/before.yaml"), "");
    let answer = preview(Some(&live), &file("selector-immutable/after.yaml"), "").json();
    assert_eq!(blamed(&answer), [".spec.selector"]);
    assert_eq!(answer["problems"][0]["reason"], "FieldValueInvalid");
    let rows = run_with("validate - -o json", &file("selector-immutable/mismatch.yaml")).json();
    assert_eq!(rows[0]["path"], ".spec.template.metadata.labels");
}

#[test]
fn a_file_mode_is_shown_in_octal_too() {
    let ran = run_with("validate -", &file("yaml-octal/modes.yaml").replace(": 0644", ": 644"));
    assert!(ran.status == 1 && ran.out.contains("0644") && ran.out.contains("0777"), "{ran:?}");
}

#[test]
fn every_problem_is_reported_at_once_and_marked_on_its_line() {
    let pod =
        "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: a, image: a,
        ports: [{containerPort: 99999}], volumeMounts: [{name: lost, mountPath: /a}]}]}}";
    let ran = run_with("preview -", pod);
    let marked: Vec<_> = ran.out.lines().filter(|it| it.starts_with("✗  ")).collect();
    assert!(
        marked.len() == 2 && marked[0].contains("99999") && marked[1].contains("lost"),
        "{ran:?}"
    );
    let misspelt = pod.replace("image: a", "image: a, comand: [a]");
    assert_eq!(blamed(&preview(None, &misspelt, "").json()).len(), 3);
}

#[test]
fn whether_a_field_is_immutable_depends_on_its_path() {
    let explain = |path| run(&format!("explain {path} -o json")).json();
    for (path, is_immutable) in [
        ("pod.spec.containers.livenessProbe", true),
        ("pod.spec.containers.image", false),
        ("deploy.spec.template.spec.containers.livenessProbe", false),
        ("deploy.spec.selector.matchLabels", true),
        ("sts.spec.volumeClaimTemplates", true),
        ("rolebinding.roleRef", true),
    ] {
        assert_eq!(explain(path)["immutable"], is_immutable, "{path}");
    }
    assert!(explain("pod.spec.containers.name")["checks"].to_string().contains("DNS label"));
    assert_eq!(explain("pod.spec.serviceAccount")["deprecated"], true);
    assert!(run("search 'is:immutable deploy selector'").out.contains("Deployment.spec.selector"));
}

#[test]
fn a_rule_holds_in_its_own_releases() {
    let pod = |spec: &str| {
        format!("{{apiVersion: v1, kind: Pod, metadata: {{name: a}}, spec: {{{spec}}}}}")
    };
    let app = "containers: [{name: a, image: a}]";
    let service =
        "{apiVersion: v1, kind: Service, metadata: {name: 3d}, spec: {ports: [{port: 80}]}}";
    let scaler = "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {
        minReplicas: 0, maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a},
        metrics: [{type: External, external: {metric: {name: q}, target: {type: Value, value: '1'}}}]}}";
    let hooks =
        "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration,
        metadata: {name: a, finalizers: [other]}}";
    // Whether 1.34, 1.35, 1.36 and 1.37 refuse it.
    for (manifest, refusals) in [
        (service.into(), [true, true, false, false]),
        (scaler.into(), [true, true, true, false]),
        (hooks.into(), [false; 4]),
        (pod(&format!("{app}, hostAliases: [{{ip: 010.0.0.1}}]")), [false, false, true, true]),
        (pod(&format!("{app}, hostnameOverride: Not_One")), [false, true, true, true]),
        (
            pod("containers: [{name: a, image: a, restartPolicyRules: [{action: Restart}]}]"),
            [false, true, true, true],
        ),
    ] {
        let refuses =
            |minor| run_with(&format!("validate - --release 1.{minor}"), &manifest).status == 1;
        assert_eq!([34, 35, 36, 37].map(refuses), refusals, "{manifest}");
    }
}

#[test]
fn a_suspended_job_can_be_resized_from_1_36_on() {
    let job = |memory: &str| {
        format!(
            "{{apiVersion: batch/v1, kind: Job, metadata: {{name: a}}, spec: {{suspend: true, template: {{spec: {{
            restartPolicy: Never, containers: [{{name: a, image: a, resources: {{limits: {{memory: {memory}}}}}}}]}}}}}}}}"
        )
    };
    for (release, outcome) in [("--release 1.35", "invalid"), ("--release 1.36", "applied")] {
        let live = stored(&job("1Gi"), release);
        assert_eq!(preview(Some(&live), &job("2Gi"), release).json()["outcome"], outcome);
    }
}
