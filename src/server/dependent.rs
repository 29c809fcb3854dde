//! The defaults and conversions that depend on other values, and so cannot stand in the table.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::image;
use crate::value::{self, Object, Value};

pub const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";

/// The one default that has to see a field absent before the table fills it.
pub fn fill_first(ty: &str, map: &mut Object) {
    if ty == "io.k8s.api.batch.v1.Job"
        && let Some(spec) = map.get_mut("spec").filter(|spec| spec["parallelism"].is_null())
    {
        default(spec, "completions", 1.into());
    }
}

/// Whether an empty list here stops the default, and so lives to be refused.
pub fn keeps_empty(ty: &str, field: &str) -> bool {
    ty == "io.k8s.api.autoscaling.v2.HPAScalingRules" && field == "policies"
}

/// Completes one struct, whose own fields are already decoded.
pub fn fill(ty: &str, map: &mut Object) {
    let mut object = Value::Object(std::mem::take(map));
    match ty.strip_prefix("io.k8s.api.").unwrap_or_default() {
        "core.v1.Container" | "core.v1.EphemeralContainer" => {
            pull_policy(&mut object, "image", "imagePullPolicy");
        }
        "core.v1.ImageVolumeSource" => pull_policy(&mut object, "reference", "pullPolicy"),
        "core.v1.Volume" if value::as_map(&mut object).keys().all(|key| key == "name") => {
            object["emptyDir"] = json!({});
        }
        "core.v1.PodSpec" => service_account(&mut object),
        "core.v1.Pod" => super::pod::fill(&mut object["spec"]),
        "core.v1.PodStatus" => {
            let first = object["podIPs"][0]["ip"].clone();
            default(&mut object, "podIP", first.clone());
            if object["podIP"] != first {
                object["podIPs"] = json!([{"ip": object["podIP"]}]);
            }
        }
        "core.v1.ServicePort" if value::is_zero(&object["targetPort"]) => {
            object["targetPort"] = object["port"].clone();
        }
        "core.v1.Service" => super::service::fill(&mut object),
        "core.v1.Secret" => secret(&mut object),
        "core.v1.Namespace" => {
            let name = object["metadata"]["name"].clone();
            let labels = value::map_at(&mut object["metadata"], "labels");
            labels.insert("kubernetes.io/metadata.name".into(), name);
        }
        "core.v1.ReplicationController" => {
            let labels = inherit_labels(&mut object);
            default(&mut object["spec"], "selector", labels);
        }
        "apps.v1.DaemonSet" => {
            let annotations = value::map_at(&mut object["metadata"], "annotations");
            annotations.entry(TEMPLATE_GENERATION).or_insert("0".into());
        }
        "apps.v1.StatefulSetSpec" => {
            for claim in value::items_mut(&mut object, "volumeClaimTemplates") {
                (claim["apiVersion"], claim["kind"]) =
                    ("v1".into(), "PersistentVolumeClaim".into());
            }
        }
        "core.v1.LimitRangeItem" if object["type"] == "Container" => {
            for (target, source) in
                [("default", "max"), ("defaultRequest", "default"), ("defaultRequest", "min")]
            {
                let amounts = object[source].clone();
                add_missing(&mut object, target, &amounts);
            }
        }
        "core.v1.NodeSpec" => node_ranges(&mut object),
        "resource.v1.ExactDeviceRequest" | "resource.v1.DeviceSubRequest"
            if object["allocationMode"] == "ExactCount" =>
        {
            default(&mut object, "count", 1.into());
        }
        "batch.v1.Job" => {
            inherit_labels(&mut object);
            job(&mut object["spec"]);
        }
        "networking.v1.NetworkPolicySpec" => {
            let types = ["Ingress", "Egress"];
            let count = if object["egress"].is_null() { 1 } else { 2 };
            default(&mut object, "policyTypes", json!(types[..count]));
        }
        "autoscaling.v2.HorizontalPodAutoscalerSpec" => autoscaler(&mut object),
        "rbac.v1.Subject" if object["kind"] == "User" || object["kind"] == "Group" => {
            default(&mut object, "apiGroup", "rbac.authorization.k8s.io".into());
        }
        _ => {}
    }
    *map = std::mem::take(value::as_map(&mut object));
}

/// Sets a field that is absent, unless the value is null.
pub(super) fn default(object: &mut Value, field: &str, value: Value) {
    if object.is_object() && object[field].is_null() && !value.is_null() {
        object[field] = value;
    }
}

/// Gives the map under `field` each entry of `source` whose key it lacks.
pub(super) fn add_missing(object: &mut Value, field: &str, source: &Value) {
    for (key, value) in value::entries(source) {
        value::map_at(object, field).entry(key).or_insert(value.clone());
    }
}

/// `podCIDR` is the first of `podCIDRs`, and wins where the two differ.
fn node_ranges(spec: &mut Value) {
    let first = spec["podCIDRs"][0].clone();
    default(spec, "podCIDR", first.clone());
    if spec["podCIDR"] != first {
        spec["podCIDRs"] = json!([spec["podCIDR"]]);
    }
}

fn pull_policy(object: &mut Value, image: &str, policy: &str) {
    let always = image::tag(value::text(&object[image])) == Some("latest");
    default(object, policy, if always { "Always" } else { "IfNotPresent" }.into());
}

/// `serviceAccount` is the old name of `serviceAccountName`, and the two mirror each other.
fn service_account(spec: &mut Value) {
    let name = spec.get("serviceAccountName").or(spec.get("serviceAccount"));
    if let Some(name) = name.cloned() {
        spec["serviceAccount"] = name.clone();
        spec["serviceAccountName"] = name;
    }
}

fn secret(secret: &mut Value) {
    let Some(Value::Object(plain)) = value::take(secret, &["stringData"]) else {
        return;
    };
    for (key, text) in plain {
        let encoded = BASE64_STANDARD.encode(value::text(&text));
        value::map_at(secret, "data").insert(key, encoded.into());
    }
}

/// An object with no labels takes those of its template, which are returned.
fn inherit_labels(object: &mut Value) -> Value {
    let labels = object["spec"]["template"]["metadata"]["labels"].clone();
    default(&mut object["metadata"], "labels", labels.clone());
    labels
}

fn job(spec: &mut Value) {
    let per_index = !spec["backoffLimitPerIndex"].is_null();
    default(spec, "backoffLimit", if per_index { i32::MAX } else { 6 }.into());
    let replaces = match spec["podFailurePolicy"] {
        Value::Null => "TerminatingOrFailed",
        _ => "Failed",
    };
    default(spec, "podReplacementPolicy", replaces.into());
}

fn autoscaler(spec: &mut Value) {
    let target = json!({"type": "Utilization", "averageUtilization": 80});
    let cpu = json!([{"type": "Resource", "resource": {"name": "cpu", "target": target}}]);
    default(spec, "metrics", cpu);
    let Some(behavior) = spec.get_mut("behavior").filter(|it| it.is_object()) else {
        return;
    };
    let policy = |unit: &str, value: u8| json!({"type": unit, "value": value, "periodSeconds": 15});
    for (direction, policies, window) in [
        ("scaleUp", json!([policy("Pods", 4), policy("Percent", 100)]), json!(0)),
        ("scaleDown", json!([policy("Percent", 100)]), Value::Null),
    ] {
        default(behavior, direction, json!({}));
        default(&mut behavior[direction], "policies", policies);
        default(&mut behavior[direction], "selectPolicy", "Max".into());
        default(&mut behavior[direction], "stabilizationWindowSeconds", window);
    }
}
