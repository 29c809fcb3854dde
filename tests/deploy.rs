//! `preview` of a whole deploy, and `snippet --set`.

mod support;

use serde_json::{Value, json};
use support::{Ran, TRAIL_CRD, WEB, in_project, run, run_in, run_with, tree};

const MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {k: v}\n";

/// Each object's name, action and outcome, and whether its pods restart.
fn table(ran: &Ran) -> Vec<String> {
    let row = |it: &Value| {
        format!("{} {} {} {}", it["name"], it["action"], it["outcome"], it["restartsPods"])
            .replace('"', "")
    };
    ran.json_lines().iter().map(row).collect()
}

#[test]
fn a_folder_is_previewed_against_the_last_release() {
    let named = |name: &str| MAP.replace("name: a", &format!("name: {name}"));
    let scaled = WEB.replace("name: web", "name: api");
    let folder = tree(&[
        ("previous", &[WEB, &scaled, MAP, &named("old")].join("---\n")),
        ("app/1.yaml", &WEB.replace("web:1", "web:2")),
        ("app/2.yaml", &[&scaled.replace("2", "3"), MAP, &named("new")].join("---\n")),
        ("app/values.yaml", "a: 1\n"),
    ]);
    let ran = run_in(&folder, "preview app --previous previous -o json");
    let expected = [
        "web change applied true",
        "api change applied false",
        "a none applied false",
        "new create applied false",
        "old delete applied false",
    ];
    assert!(table(&ran) == expected && ran.status == 0, "{:?} {}", table(&ran), ran.err);
    let summary = run_in(&folder, "preview app --previous previous --summary").out;
    assert!(
        summary.starts_with("5 objects: 1 create, 2 change, 1 delete, 1 none\n")
            && summary.lines().count() == 6,
        "{summary}"
    );
    let whole = run_in(&folder, "preview app --previous previous").out;
    assert!(whole.starts_with(&summary) && whole.contains("web:1 → web:2"), "{whole}");
}

#[test]
fn crds_namespaces_and_policies_count_for_the_objects_beside_them() {
    let policy = "
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]}
  validations: [{expression: object.spec.replicas < 2}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: bound}
spec: {policyName: few, validationActions: [Deny]}
---
{apiVersion: v1, kind: Namespace, metadata: {name: strict, labels: {pod-security.kubernetes.io/enforce: restricted}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: root, namespace: strict}, spec: {containers: [{name: a, image: a}]}}
---
{apiVersion: fieldguide.example/v1, kind: Trail, metadata: {name: ridge}, spec: {grade: flat}}
";
    let crd = std::fs::read_to_string(in_project(TRAIL_CRD)).unwrap();
    let ran = run_with("preview - -o json", &[WEB, policy, &crd].join("---\n"));
    let refused: Vec<_> = ran
        .json_lines()
        .iter()
        .filter(|it| it["outcome"] == "invalid")
        .map(|it| it["name"].clone())
        .collect();
    assert_eq!(refused, ["web", "root", "ridge"], "{}", ran.err);
}

#[test]
fn helm_leaves_hooks_out_keeps_what_it_is_told_to_and_takes_over_nothing() {
    let annotated = |name: &str, annotation: &str| {
        MAP.replace("name: a", &format!("name: {name}, annotations: {{{annotation}}}"))
    };
    let kept = annotated("kept", "helm.sh/resource-policy: keep");
    let folder = tree(&[
        ("previous", &[MAP, &kept].join("---\n")),
        ("next", &[MAP, &annotated("hook", "helm.sh/hook: pre-upgrade")].join("---\n")),
        ("live", MAP),
    ]);
    let ran =
        run_in(&folder, "preview next --previous previous --as helm --helm-release shop -o json");
    assert_eq!(table(&ran), ["a none applied false", "kept none applied false"]);
    let metadata = &ran.json_lines()[0]["object"]["metadata"];
    assert!(
        metadata["annotations"]["meta.helm.sh/release-name"] == "shop"
            && metadata["managedFields"][0]["manager"] == "helm"
    );
    let foreign = run_in(&folder, "preview next --live live --as helm");
    assert!(foreign.status == 1 && foreign.out.contains("belongs to no release"), "{foreign:?}");
}

fn snippet(arguments: &str) -> Value {
    let ran = run(&format!("snippet {arguments}"));
    assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{}", ran.out);
    serde_yaml::from_str(&ran.out).unwrap()
}

#[test]
fn set_takes_items_keys_and_one_name_for_everything() {
    let service = snippet(
        "svc --complete --set metadata.name=shop --set 'spec.ports[1].port=443' --set metadata.labels.a.b/c=true",
    );
    assert_eq!(service["spec"]["selector"], json!({"app": "shop"}));
    assert_eq!(service["metadata"], json!({"name": "shop", "labels": {"a.b/c": "true"}}));
    assert!(
        service["spec"]["ports"][1]["port"] == 443
            && service["spec"]["ports"][1]["protocol"] == "TCP"
    );
    let container = "--set 'spec.template.spec.containers[name=app]";
    let deployment = snippet(&format!(
        "deploy --complete {container}.env[name=A].value=a=b' {container}.env[name=B].value=2' {container}.volumeMounts[0].name=data' --set spec.selector.matchLabels.tier=web"
    ));
    let pod = &deployment["spec"]["template"];
    assert_eq!(
        pod["spec"]["containers"][0]["env"],
        json!([{"name": "A", "value": "a=b"}, {"name": "B", "value": "2"}])
    );
    assert!(
        pod["spec"]["volumes"][0]["name"] == "data" && pod["metadata"]["labels"]["tier"] == "web",
        "{pod}"
    );
    for (setting, status, says) in [
        ("spec.replicas=many", 2, "expected integer"),
        ("spec.replcas=1", 1, "replicas"),
        ("spec.replicas", 2, "PATH=VALUE"),
        ("spec.replicas=-1", 0, "would refuse"),
    ] {
        let ran = run(&format!("snippet deploy --complete --set {setting}"));
        assert!(ran.status == status && ran.err.contains(says), "{ran:?}");
    }
}

#[test]
fn a_snippet_holds_the_example_and_the_companions_that_its_field_needs() {
    let limits = "pod.spec.containers.resources.limits";
    assert_eq!(
        run(&format!("explain {limits} -o json")).json()["example"],
        "limits:\n  cpu: 500m\n  memory: 256Mi\n"
    );
    assert_eq!(snippet(limits)["spec"]["containers"][0]["resources"]["limits"]["cpu"], "500m");
    assert_eq!(snippet("cronjob.spec.timeZone --complete")["spec"]["timeZone"], "Europe/Berlin");
    assert_eq!(snippet("svc.spec.ports.nodePort --complete")["spec"]["type"], "LoadBalancer");
    assert_eq!(
        snippet("job.spec.backoffLimitPerIndex --complete")["spec"]["completionMode"],
        "Indexed"
    );
    assert_eq!(snippet("hpa.spec.metrics.pods --complete")["spec"]["metrics"][0]["type"], "Pods");
    assert_eq!(
        snippet(&format!("trail.spec.code --complete --schema {TRAIL_CRD}"))["spec"]["code"],
        "AA1"
    );
}
