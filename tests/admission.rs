//! Policies, Pod Security and webhooks. `tests/live/tables.rs` holds the server to the same tables.

mod support;

use serde_json::{Value, json};
use support::tables::{self, assert_answers, file_of, merged, policy};
use support::{Ran, run_with};

fn with(objects: &[Value], command: &str, manifest: &Value) -> Ran {
    let file = file_of(objects);
    run_with(&format!("{command} - --admission '{}'", file.path().display()), &manifest.to_string())
}

fn config_map(patch: Value) -> Value {
    merged(
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "labels": {"case": "p"}}}),
        &patch,
    )
}

#[track_caller]
fn assert_says(ran: &Ran, status: i32, words: &str) {
    assert!(
        ran.status == status && format!("{}{}", ran.out, ran.err).contains(words),
        "`{words}`: {ran:?}"
    );
}

#[test]
fn policies_get_the_servers_verdict() {
    let (objects, rows) = tables::policies();
    let file = file_of(&objects);
    assert_answers(
        &rows,
        &tables::previews(&rows, &format!("--admission '{}'", file.path().display())),
        true,
    );
}

#[test]
fn pods_get_the_servers_verdict() {
    for level in ["baseline", "restricted"] {
        let (namespace, rows) = tables::pods(level, "latest");
        let file = file_of(&[namespace]);
        assert_answers(
            &rows,
            &tables::previews(&rows, &format!("--admission '{}'", file.path().display())),
            false,
        );
    }
}

#[test]
fn a_violation_points_at_its_field_and_a_workload_is_only_warned() {
    let labels = json!({"pod-security.kubernetes.io/enforce": "baseline"});
    let namespace = [
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "tea", "labels": labels}}),
    ];
    let spec = json!({"restartPolicy": "Never", "containers": [{"name": "a", "image": "a", "ports": [{"containerPort": 1, "hostPort": 1}]}]});
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec});
    let job = json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "a"}, "spec": {"template": {"spec": spec}}});
    let said =
        ".spec.containers[0].ports[0].hostPort: Pod Security (baseline) forbids ports of the node";
    assert_says(&with(&namespace, "validate -n tea", &pod), 1, &format!("error: {said}"));
    assert_says(
        &with(&namespace, "validate -n tea", &job),
        0,
        &format!("warning: .spec.template{said}, so its Pods will be refused"),
    );
    assert_says(
        &with(&namespace, "validate", &pod),
        0,
        "Pod Security, since the Namespace default is not known",
    );
}

#[test]
fn a_denial_names_its_policy_and_its_field() {
    let validation = json!({"expression": "object.data.k == 'a'", "messageExpression": "object.data.k + ' is no a'"});
    let objects = policy("p", &json!({"policy": {"validations": [validation]}}));
    for command in ["validate", "preview"] {
        let ran = with(&objects, command, &config_map(json!({"data": {"k": "b"}})));
        assert_says(&ran, 1, ".data.k: the policy p denies this: b is no a");
    }
}

#[test]
fn a_policy_does_not_tell_a_secret() {
    let rules = json!([{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["*"], "resources": ["secrets"]}]);
    let validations = json!([
        {"expression": "false", "messageExpression": "string(object.data.k)"},
        {"expression": "object.data[object.data.k] == ''"},
    ]);
    let objects = policy(
        "p",
        &json!({"policy": {"validations": validations, "matchConstraints": {"resourceRules": rules}}}),
    );
    for command in ["validate", "preview"] {
        let ran = with(
            &objects,
            command,
            &config_map(json!({"kind": "Secret", "data": {"k": "aHVudGVy"}})),
        );
        assert!(ran.status == 1 && !format!("{ran:?}").contains("aHVudGVy"), "{ran:?}");
    }
}

#[test]
fn what_only_a_cluster_knows_is_named_and_denies_nothing() {
    let config_maps = json!({"paramKind": {"apiVersion": "v1", "kind": "ConfigMap"}});
    for (case, cause) in [
        (json!({"rule": "request.userInfo.username == 'root'"}), "it depends on who asks"),
        (json!({"rule": "has(request.userInfo.extra) || object.absent"}), "it depends on who asks"),
        (
            json!({"rule": "authorizer.requestResource.check('get').allowed()"}),
            "it depends on what the user may do",
        ),
        (
            json!({"rule": "variables.v", "policy": {"variables": [{"name": "v", "expression": "request.userInfo.uid == ''"}]}}),
            "it depends on who asks",
        ),
        (
            json!({"rule": "false", "policy": {"matchConditions": [{"name": "a", "expression": "'a' in request.userInfo.groups"}]}}),
            "it depends on who asks",
        ),
        (
            json!({"rule": "has(namespaceObject.metadata.labels)"}),
            "the Namespace default is not known",
        ),
        (
            json!({"rule": "false", "binding": {"matchResources": {"namespaceSelector": {"matchLabels": {"a": "b"}}}}}),
            "the Namespace default is not known",
        ),
        (
            json!({"rule": "false", "policy": config_maps, "binding": {"paramRef": {"name": "a"}}}),
            "its ConfigMap is not known",
        ),
        (json!({"rule": "object.metadata.uid != ''"}), "the server fills in metadata.uid"),
    ] {
        let ran = with(&policy("p", &case), "validate", &config_map(json!({})));
        assert_says(&ran, 0, &format!("not checked: the policy p, since {cause}"));
    }
    let decided = policy("p", &json!({"rule": "request.userInfo.uid == '' && has(object.data)"}));
    assert_says(&with(&decided, "validate", &config_map(json!({}))), 1, "the policy p denies");
}

#[test]
fn webhooks_that_would_be_called_are_named() {
    let rules = |resource| json!([{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": [resource]}]);
    let webhooks = json!([
        {"name": "called.example", "rules": rules("configmaps")},
        {"name": "pods.example", "rules": rules("pods")},
        {"name": "ruled-out.example", "rules": rules("*"), "matchConditions": [{"name": "a", "expression": "has(object.data)"}]},
        {"name": "elsewhere.example", "rules": rules("*"), "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "tea"}}},
    ]);
    let kind = "MutatingWebhookConfiguration";
    let configuration = json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": "a"}, "webhooks": webhooks});
    let ran = with(&[configuration], "validate", &config_map(json!({})));
    assert_says(&ran, 0, "not checked: the mutating webhook called.example\n");
}

#[test]
fn a_mistake_in_the_admission_files_is_reported() {
    let [policy, binding] = policy("p", &json!({"rule": "false"}));
    let object = config_map(json!({}));
    let misspelt =
        merged(policy.clone(), &json!({"spec": {"validations": null, "validatons": []}}));
    assert_says(
        &with(&[misspelt, binding.clone()], "validate", &object),
        0,
        "did you mean `validations`?",
    );
    assert_says(&with(&[policy], "validate", &object), 0, "the policy p has no binding");
    assert_says(
        &with(&[binding], "validate", &object),
        0,
        "names the policy `p`, which is not there",
    );
    assert_says(
        &with(&[json!({"a": 1})], "validate", &object),
        2,
        ":2:1: an object for --admission needs",
    );
    assert_says(&run_with("validate - --admission absent.yaml", ""), 2, "absent.yaml");
}
