//! Each well-known trap, with what the real server did and the warning that catches it.

mod support;

use serde_json::{Value, json};

/// One object through several writes.
struct Story {
    report: &'static str,
    live: Option<Value>,
}

impl Story {
    fn new(report: &'static str) -> Self {
        Self { report, live: None }
    }

    /// `change` is one of the report's files, or else the text itself.
    fn preview(&self, change: &str, flags: &str) -> Value {
        let file = support::in_project(&format!("tests/data/reports/{}/{change}", self.report));
        let change = std::fs::read_to_string(file).unwrap_or(change.into());
        support::preview(self.live.as_ref(), &change, flags).json()
    }

    fn write(&mut self, change: &str, flags: &str) -> Value {
        let answer = self.preview(change, flags);
        assert_eq!(answer["outcome"], "applied", "{answer}");
        self.live = Some(answer["object"].clone());
        answer
    }

    /// The live object is one of the report's files.
    fn with_live(report: &'static str, file: &str) -> Self {
        let file = support::in_project(&format!("tests/data/reports/{report}/{file}"));
        Self { report, live: serde_yaml::from_slice(&std::fs::read(file).unwrap()).unwrap() }
    }

    fn after(mut self, change: &str, flags: &str) -> Self {
        self.write(change, flags);
        self
    }
}

fn warnings(answer: &Value) -> Vec<String> {
    let brief =
        |it: &Value| format!("{} {}", it["code"].as_str().unwrap(), it["path"].as_str().unwrap());
    answer["warnings"].as_array().unwrap().iter().map(brief).collect()
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

const CLIENT_SIDE: &str = "--as client-side";
const APP: &str = r#".spec.template.spec.containers[name="app"]"#;

#[test]
fn a_patch_cannot_tell_two_protocols_on_one_port_apart() {
    let tcp = Story::new("same-port-two-protocols").after("tcp.yaml", CLIENT_SIDE);
    let both = tcp.preview("both.yaml", CLIENT_SIDE);
    assert_eq!(each(&both["object"]["spec"]["ports"], "protocol"), json!(["TCP"]));
    assert_eq!(warnings(&both), [r#"not-applied .spec.ports[port=7000,protocol="UDP"]"#]);
    assert_eq!(warnings(&tcp.preview("udp.yaml", "--as strategic")), ["items-lost .spec.ports"]);
    let applied = tcp.preview("both.yaml", "--migrate");
    assert_eq!(each(&applied["object"]["spec"]["ports"], "protocol"), json!(["TCP", "UDP"]));

    let both = Story::new("same-port-two-protocols").after("both.yaml", CLIENT_SIDE);
    let tcp = both.preview("tcp.yaml", CLIENT_SIDE);
    assert_eq!(tcp["outcome"], "invalid");
    assert!(warnings(&tcp).iter().any(|it| it.starts_with("not-applied .spec.ports")), "{tcp}");
    let said = tcp["warnings"].to_string();
    assert!(said.contains("two of them have `port: 7000`") && !said.contains("gate"), "{said}");
}

#[test]
fn a_deletion_that_works_is_no_trap() {
    let story = Story::with_live("patch-delete", "live.yaml");
    let pod = |spec: &str| format!("spec: {{template: {{spec: {spec}}}}}");
    for patch in [
        "patch.yaml".into(),
        pod(
            "{containers: [{name: app, env: [{name: DEBUG, $patch: delete}, {name: MODE, $patch: delete}, {name: HOTFIX, $patch: delete}]}]}",
        ),
        pod(
            "{containers: [{name: app, env: [{name: GONE, $patch: delete}]}], volumes: [{name: v, $patch: delete}]}",
        ),
        "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: null}}}}"
            .into(),
    ] {
        let answer = story.preview(&patch, "--as strategic");
        assert_eq!(
            (&answer["outcome"], &answer["warnings"]),
            (&json!("applied"), &json!([])),
            "{patch}"
        );
    }
}

#[test]
fn an_edited_item_of_an_atomic_list_is_not_lost() {
    let report = "claim-template-false-diff";
    let bigger =
        Story::with_live(report, "live.yaml").preview("bigger.yaml", &format!("-n {report}"));
    assert!(!warnings(&bigger).iter().any(|it| it.starts_with("items-lost")), "{bigger}");
    assert_eq!(each(&bigger["changes"], "path"), json!([".spec.volumeClaimTemplates"]));

    let role = |rules: &str| {
        format!(
            "{{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {{name: r}}, rules: [{rules}]}}"
        )
    };
    let jobs = "{apiGroups: [batch], resources: [jobs], verbs: [create]}";
    let pods = |verbs| format!("{{apiGroups: [''], resources: [pods], verbs: [{verbs}]}}");
    let story = Story::new("").after(&role(&format!("{jobs}, {}", pods("get"))), "");
    let answer = story.preview(&role(&pods("get, list")), "");
    assert_eq!(warnings(&answer), ["items-lost .rules"]);
    let message = answer["warnings"][0]["message"].as_str().unwrap();
    assert!(message.ends_with(&format!("Gone: {jobs}.")), "{message}");
}

#[test]
fn a_key_that_leaves_string_data_stays_in_data() {
    let report = "stringdata-key-removed";
    for (live, change, mode) in [
        ("live-server.yaml", "one.yaml", "server-side"),
        ("live-client.yaml", "one.yaml", "client-side"),
        ("live-client.yaml", "stringData: {old: null}", "merge"),
    ] {
        let (story, flags) = (Story::with_live(report, live), format!("-n {report} --as {mode}"));
        let answer = story.preview(change, &flags);
        assert_eq!(answer["object"]["data"], json!({"keep": "YQ==", "old": "Yg=="}));
        assert_eq!(warnings(&answer), ["kept .data.old"], "{mode}");
        assert_eq!(story.preview("two.yaml", &flags)["warnings"], json!([]), "{mode}");
    }
}

#[test]
fn removing_a_repeated_env_name_removes_both() {
    let story = Story::new("duplicate-env");
    assert!(story.preview("dup.yaml", "")["errors"][0].to_string().contains("has the same key"));
    let fixed = story.after("dup.yaml", CLIENT_SIDE).preview("fixed.yaml", CLIENT_SIDE);
    let container = &fixed["object"]["spec"]["template"]["spec"]["containers"][0];
    assert_eq!(each(&container["env"], "name"), json!(["ZONE"]));
    assert_eq!(warnings(&fixed), [format!(r#"not-applied {APP}.env[name="MODE"]"#)]);
}

#[test]
fn dropping_replicas_resets_them_unless_the_autoscaler_owns_them() {
    let scale = "--as merge --subresource scale --field-manager autoscaler";
    let scaled = |flags| {
        Story::new("drop-replicas-with-hpa")
            .after("with.yaml", flags)
            .after("spec: {replicas: 7}", scale)
    };
    let reset = scaled(CLIENT_SIDE).preview("without.yaml", CLIENT_SIDE);
    assert_eq!(reset["object"]["spec"]["replicas"], 1);
    assert_eq!(warnings(&reset), ["defaulted .spec.replicas"]);

    let story = scaled("");
    assert_eq!(
        story.preview("with.yaml", "")["conflicts"],
        json!([{"manager": "autoscaler", "field": ".spec.replicas"}])
    );
    assert_eq!(story.preview("without.yaml", "")["object"]["spec"]["replicas"], 7);

    let early =
        Story::new("drop-replicas-with-hpa").after("with.yaml", "").preview("without.yaml", "");
    assert_eq!(
        (&early["changes"][0]["before"], &early["changes"][0]["after"]),
        (&json!(3), &json!(1))
    );
    assert_eq!(warnings(&early), ["defaulted .spec.replicas"]);
}

#[test]
fn each_mode_replaces_other_lists() {
    let story = Story::new("which-lists-merge").after("live.yaml", "--field-manager a");
    let env = |answer: &Value| {
        each(&answer["object"]["spec"]["template"]["spec"]["containers"][0]["env"], "name")
    };
    let lost =
        [format!("items-lost {APP}.args"), "items-lost .spec.template.spec.tolerations".into()];
    let strategic = story.preview("patch.yaml", "--as strategic");
    assert_eq!((env(&strategic), warnings(&strategic)), (json!(["TWO", "ONE"]), lost.to_vec()));
    assert_eq!(
        story.preview("patch.yaml", "--field-manager b")["conflicts"].as_array().unwrap().len(),
        2
    );
    let forced = story.preview("patch.yaml", "--field-manager b --force-conflicts");
    assert_eq!((env(&forced), warnings(&forced)), (json!(["ONE", "TWO"]), lost.to_vec()));
    let merge = story.preview("patch.yaml", "--as merge");
    assert_eq!(
        merge["errors"],
        json!([format!("{APP}.image: required, and this change takes it away")])
    );
    assert!(warnings(&merge).contains(&"items-lost .metadata.finalizers".into()));
}

#[test]
fn only_server_side_apply_merges_a_custom_resources_lists() {
    let crd = "--schema tests/data/reports/custom-resource-lists/crd.yaml";
    let story =
        Story::new("custom-resource-lists").after("a.yaml", &format!("{crd} --field-manager a"));
    let applied = story.preview("b.yaml", &format!("{crd} --field-manager b --force-conflicts"));
    assert_eq!(
        applied["object"]["spec"],
        json!({"books": [{"title": "a"}, {"title": "b"}], "notes": ["b"]})
    );
    let client_side = story.preview("b.yaml", &format!("{crd} {CLIENT_SIDE}"));
    assert_eq!(warnings(&client_side), ["items-lost .spec.books", "items-lost .spec.notes"]);
    assert_eq!(story.preview("b.yaml", &format!("{crd} --as strategic"))["outcome"], "invalid");
}

#[test]
fn a_defaulted_rolling_update_blocks_recreate() {
    let story = Story::new("rollingupdate-to-recreate").after("before.yaml", "");
    let patch = "spec: {strategy: {type: Recreate}}";
    for (change, flags) in
        [("after.yaml", ""), ("after-null.yaml", "--force-conflicts"), (patch, "--as strategic")]
    {
        let answer = story.preview(change, flags);
        assert_eq!(answer["outcome"], "invalid", "{change}");
        assert_eq!(warnings(&answer), ["leftover .spec.strategy.rollingUpdate"], "{change}");
    }
    let client_side = Story::new("rollingupdate-to-recreate").after("before.yaml", CLIENT_SIDE);
    let two_steps =
        Story::new("recreate-two-steps").after("default.yaml", "").after("own.yaml", "");
    for answer in [
        story.preview("spec: {strategy: {$retainKeys: [type], type: Recreate}}", "--as strategic"),
        client_side.preview("after.yaml", CLIENT_SIDE),
        two_steps.preview("recreate.yaml", ""),
    ] {
        assert_eq!(answer["object"]["spec"]["strategy"], json!({"type": "Recreate"}));
        assert_eq!(answer["warnings"], json!([]));
    }
}

#[test]
fn another_managers_source_or_handler_is_a_leftover_too() {
    let pod = |rest: &str| {
        format!(
            "{{apiVersion: v1, kind: PodTemplate, metadata: {{name: p}}, template: {{spec: {rest}}}}}"
        )
    };
    for (first, second, left) in [
        (
            "containers: [{name: a, image: a, env: [{name: X, value: v}]}]",
            "containers: [{name: a, env: [{name: X, valueFrom: {secretKeyRef: {name: s, key: k}}}]}]",
            "value",
        ),
        (
            "containers: [{name: a, image: a, livenessProbe: {exec: {command: [x]}}}]",
            "containers: [{name: a, livenessProbe: {grpc: {port: 1}}}]",
            "exec",
        ),
        (
            "containers: [{name: a, image: a}], volumes: [{name: v, emptyDir: {}}]",
            "volumes: [{name: v, secret: {secretName: s}}]",
            "emptyDir",
        ),
    ] {
        let story = Story::new("").after(&pod(&format!("{{{first}}}")), "--field-manager a");
        let found = warnings(&story.preview(&pod(&format!("{{{second}}}")), "--field-manager b"));
        assert!(
            matches!(&found[..], [only] if only.starts_with("leftover") && only.ends_with(left)),
            "{found:?}"
        );
    }
}

#[test]
fn kubectl_migrates_what_a_dry_run_keeps() {
    let story = Story::new("client-to-server-side").after("v1.yaml", CLIENT_SIDE);
    let dry_run = story.preview("v2.yaml", "");
    assert_eq!(dry_run["object"]["data"], json!({"keep": "a", "old": "b"}));
    assert!(warnings(&dry_run)[0].starts_with("migration"));
    let migrated = story.preview("v2.yaml", "--migrate");
    assert_eq!(
        (&migrated["object"]["data"], &migrated["warnings"]),
        (&json!({"keep": "a"}), &json!([]))
    );
    let managers = each(&migrated["object"]["metadata"]["managedFields"], "manager");
    assert_eq!(managers, json!(["kubectl", "kubectl-last-applied"]));

    let created =
        Story::new("client-to-server-side").after("v1.yaml", "--as update").after("v1.yaml", "");
    assert_eq!(warnings(&created.preview("v2.yaml", "--migrate")), ["kept .data.old"]);
}

#[test]
fn respelled_ignored_and_unknown_fields_are_named() {
    let claim = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c}, status: {phase: Bound}, \
                 spec: {size: 1, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}";
    let expected = [
        "rewritten .spec.resources.requests.storage",
        "not-applied .spec.size",
        "not-applied .status.phase",
    ];
    assert_eq!(warnings(&Story::new("").preview(claim, "--as update --validate ignore")), expected);
}

#[test]
fn yaml_is_read_as_kubectl_reads_it() {
    let modes = Story::new("yaml-octal").preview("modes.yaml", "");
    let modes = each(&each(&modes["object"]["spec"]["volumes"], "secret"), "defaultMode");
    assert_eq!(modes, json!([420, 420, 420, 400, 420, 89, 420]));
    let shown = support::run("preview tests/data/reports/yaml-octal/modes.yaml").out;
    assert!(
        shown.contains("Mode: 420 (octal 0644)") && shown.contains("Mode: 400 (octal 0620)"),
        "{shown}"
    );
    let booleans = Story::new("yaml-booleans");
    let keys = json!({"1.1": "d", "8": "c", "clock": "12:30", "false": "b", "true": "a", "when": "2024-01-02"});
    assert_eq!(booleans.preview("keys.yaml", CLIENT_SIDE)["object"]["data"], keys);
    assert_eq!(booleans.preview("bool.yaml", CLIENT_SIDE)["object"]["immutable"], true);
    for (file, flags) in
        [("value.yaml", ""), ("value.yaml", CLIENT_SIDE), ("label.yaml", CLIENT_SIDE)]
    {
        assert!(
            booleans.preview(file, flags)["errors"][0]
                .to_string()
                .contains("expected string, got a boolean")
        );
    }
    let mixed = support::run("preview tests/data/reports/multidoc-and-list/mixed.yaml -o json");
    let kinds: Vec<_> = mixed.json_lines().iter().map(|it| it["object"]["kind"].clone()).collect();
    assert_eq!(kinds, ["ConfigMap", "Secret", "ConfigMap"]);
    let glued = Story::new("multidoc-and-list").preview("glued.yaml", "");
    assert_eq!(
        (&glued["object"]["metadata"]["name"], &glued["object"]["data"]),
        (&json!("second"), &json!({"k": "v"}))
    );
}

#[test]
fn a_patch_that_is_applied_as_a_manifest_prunes_what_is_required() {
    let story = Story::new("drop-replicas-with-hpa").after("with.yaml", "");
    let answer =
        story.preview("spec: {template: {spec: {containers: [{name: app, image: new}]}}}", "");
    assert_eq!(
        answer["errors"],
        json!([".spec.selector: required, and this change takes it away"])
    );
    let selector =
        answer["changes"].as_array().unwrap().iter().find(|it| it["path"] == ".spec.selector");
    assert!(selector.unwrap()["why"].as_str().unwrap().ends_with("so it is pruned."), "{answer}");
    assert!(answer["notes"][0].as_str().unwrap().contains("--as strategic"));
    let unknown = story.preview("with.yaml", "--release 1.13 --as strategic");
    assert!(unknown["errors"][0].as_str().unwrap().contains("does not say how"));
}
