//! The tables of `tests/data/custom` and `tests/data/admission`, as manifests. One test holds
//! fieldguide to each table, and one the server.

use std::fs;
use std::io::Write;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::in_project;
use super::verdict::{Verdict, stream};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Accepted,
    Warned,
    Refused,
}

impl From<&Verdict> for Answer {
    fn from(verdict: &Verdict) -> Self {
        match (verdict.refuses, verdict.warns) {
            (true, _) => Self::Refused,
            (_, true) => Self::Warned,
            _ => Self::Accepted,
        }
    }
}

pub struct Row {
    /// What the table says, for a failing test to show.
    pub about: String,
    /// The object that it replaces. It has a name of its own.
    pub old: Option<Value>,
    pub manifest: Value,
    pub answer: Answer,
}

/// With `minds_warnings` off, a warning is as good as none.
#[track_caller]
pub fn assert_answers(rows: &[Row], verdicts: &[Verdict], minds_warnings: bool) {
    assert!(!rows.is_empty() && rows.len() == verdicts.len());
    let mut faults = Vec::new();
    for (row, verdict) in rows.iter().zip(verdicts) {
        let answer =
            Answer::from(&Verdict { warns: verdict.warns && minds_warnings, ..verdict.clone() });
        if answer != row.answer {
            faults.push(format!("{answer:?}: {}\n    {}", row.about, verdict.says));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

pub fn file_of(objects: &[Value]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(stream(objects).as_bytes()).unwrap();
    file
}

pub fn table(name: &str) -> Value {
    let text = fs::read_to_string(in_project("tests/data").join(name)).unwrap();
    let mut table: serde_yaml::Value = serde_yaml::from_str(&text).unwrap();
    table.apply_merge().unwrap();
    serde_json::to_value(table).unwrap()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn merged(mut base: Value, patch: &Value) -> Value {
    if !patch.is_null() {
        json_patch::merge(&mut base, patch);
    }
    base
}

fn take(patch: &mut Value, key: &str) -> Value {
    patch.as_object_mut().unwrap().remove(key).unwrap_or_default()
}

fn definition(mut patch: Value) -> Value {
    let field = Some(take(&mut patch, "field")).filter(|it| !it.is_null());
    let root = json!({"type": "object", "properties": {"spec": field.unwrap_or(json!({"type": "object"}))}});
    let root = merged(root, &take(&mut patch, "root"));
    let version =
        json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}});
    let spec = json!({
        "group": "shop.example",
        "scope": "Namespaced",
        "names": {"kind": "Widget", "plural": "widgets"},
        "versions": [merged(version, &take(&mut patch, "version"))],
    });
    let metadata = json!({"name": "widgets.shop.example"});
    let kind = "CustomResourceDefinition";
    merged(
        json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": kind, "metadata": metadata, "spec": spec}),
        &patch,
    )
}

/// The CRD of a Widget whose spec has this schema.
pub fn widgets(spec: Value) -> Value {
    definition(json!({"field": spec}))
}

pub fn widget(name: &str, spec: Value) -> Value {
    json!({"apiVersion": "shop.example/v1", "kind": "Widget", "metadata": {"name": name}, "spec": spec})
}

const VALIDITY: [(&str, Answer); 2] = [("valid", Answer::Accepted), ("invalid", Answer::Refused)];

pub fn definitions() -> Vec<Row> {
    let (table, mut rows) = (table("custom/definitions.yaml"), Vec::new());
    for (list, answer) in VALIDITY {
        for patch in items(&table[list]) {
            rows.push(Row {
                about: patch.to_string(),
                old: None,
                manifest: definition(patch.clone()),
                answer,
            });
        }
    }
    rows
}

/// A CRD with a field for each case, and Widgets that each set one of them.
pub fn values(with_newer: bool) -> (Value, Vec<Row>) {
    let mut cases =
        [items(&table("custom/formats.yaml")), items(&table("custom/values.yaml"))].concat();
    let expressions = table("custom/expressions.yaml");
    let lists = [("holds", "valid"), ("breaks", "invalid"), ("newer", "valid")];
    for (list, validity) in lists.into_iter().filter(|it| with_newer || it.0 != "newer") {
        for rule in items(&expressions[list]) {
            let schema = merged(
                expressions["schema"].clone(),
                &json!({"x-kubernetes-validations": [{"rule": rule}]}),
            );
            cases.push(json!({"schema": schema, validity: [expressions["value"]], "rule": rule}));
        }
    }
    let (mut fields, mut rows) = (json!({}), Vec::new());
    for (number, case) in cases.iter().enumerate() {
        let field = format!("f{number}");
        fields[&field] = case["schema"].clone();
        for (list, answer) in VALIDITY {
            let changes =
                items(&case[format!("{list}-changes")]).iter().map(|it| (Some(&it[0]), &it[1]));
            for (old, new) in items(&case[list]).iter().map(|new| (None, new)).chain(changes) {
                let name = format!("w{}", rows.len());
                let widget = |value| widget(&name, json!({&field: value}));
                let about = case
                    .get("rule")
                    .map_or(format!("{new} for {}", case["schema"]), Value::to_string);
                rows.push(Row { about, old: old.map(widget), manifest: widget(new), answer });
            }
        }
    }
    (widgets(json!({"type": "object", "properties": fields})), rows)
}

/// A policy that is about the ConfigMaps with the label `case: NAME`, and its binding.
pub fn policy(name: &str, case: &Value) -> [Value; 2] {
    let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["*"], "resources": ["configmaps"]});
    let constraints =
        json!({"objectSelector": {"matchLabels": {"case": name}}, "resourceRules": [rule]});
    let policy =
        json!({"matchConstraints": constraints, "validations": [{"expression": case["rule"]}]});
    let binding = json!({"policyName": name, "validationActions": ["Deny"]});
    [("", merged(policy, &case["policy"])), ("Binding", merged(binding, &case["binding"]))].map(|(suffix, spec)| {
        let kind = format!("ValidatingAdmissionPolicy{suffix}");
        json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec})
    })
}

/// What admission goes by, and requests.
pub fn policies() -> (Vec<Value>, Vec<Row>) {
    let (table, mut rows) = (table("admission/policies.yaml"), Vec::new());
    let mut objects = items(&table["objects"]).to_vec();
    for (number, case) in items(&table["cases"]).iter().enumerate() {
        let label = format!("p{number}");
        objects.extend(policy(&label, case));
        for (list, answer) in [
            ("admitted", Answer::Accepted),
            ("warned", Answer::Warned),
            ("denied", Answer::Refused),
        ] {
            for request in items(&case[list]) {
                let metadata = json!({"name": format!("r{}", rows.len()), "namespace": "tea", "labels": {"case": label}});
                let base = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata});
                let mut patch = request.clone();
                let old = Some(take(&mut patch, "old")).filter(|it| !it.is_null());
                let old = old.map(|old| merged(base.clone(), &old));
                let about = format!("{request} under {label}, {}", case["rule"]);
                rows.push(Row { about, old, manifest: merged(base, &patch), answer });
            }
        }
    }
    (objects, rows)
}

/// The namespace `LEVEL-VERSION`, which enforces that, and the table's Pods in it.
pub fn pods(level: &str, version: &str) -> (Value, Vec<Row>) {
    let name = format!("{level}-{version}").replace('.', "-");
    let labels = json!({"pod-security.kubernetes.io/enforce": level, "pod-security.kubernetes.io/enforce-version": version});
    let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}});
    let (table, mut rows) = (table("admission/pods.yaml"), Vec::new());
    for strictest in ["restricted", "baseline", "privileged"] {
        for patch in items(&table[strictest]) {
            let (about, mut patch) = (format!("{patch} in {name}"), patch.clone());
            let context =
                json!({"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}});
            let container = json!({"name": "app", "image": "a", "securityContext": merged(context, &take(&mut patch, "context"))});
            let spec = json!({
                "securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
                "containers": [merged(container, &take(&mut patch, "container"))],
            });
            let metadata = json!({"name": format!("pod-{}", rows.len()), "namespace": name});
            let pod =
                json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec});
            let answer = if strictest == "restricted" || strictest == level {
                Answer::Accepted
            } else {
                Answer::Refused
            };
            rows.push(Row { about, old: None, manifest: merged(pod, &patch), answer });
        }
    }
    (namespace, rows)
}

/// fieldguide's verdicts, as on `kubectl create` or `kubectl replace`. None may rest on a guess.
pub fn previews(rows: &[Row], flags: &str) -> Vec<Verdict> {
    let live = file_of(&rows.iter().filter_map(|it| it.old.clone()).collect::<Vec<_>>());
    let has_live = rows.iter().any(|it| it.old.is_some());
    let live_flag =
        if has_live { format!("--live '{}'", live.path().display()) } else { String::new() };
    let manifests: Vec<_> = rows.iter().map(|it| it.manifest.clone()).collect();
    let release = if flags.contains("--kubeconfig") { "" } else { "--release 1.34" };
    let ran = super::run_with(
        &format!("preview - -o json {release} --as update {live_flag} {flags}"),
        &stream(&manifests),
    );
    assert!(!ran.err.contains(", since ") && ran.status < 2, "{}", ran.err);
    ran.json_lines().iter().map(Verdict::of_preview).collect()
}
