//! What the server does to particular built-in kinds just before it stores them. The admission
//! plugins that every cluster runs, and whose answer is fixed, count too.

use serde_json::json;

use super::dependent::{TEMPLATE_GENERATION, default};
use super::service;
use crate::value::{self, Value};

/// Returns what the server would add that no preview can know.
pub fn prepare(ty: &str, object: &mut Value, live: Option<&Value>) -> Option<&'static str> {
    match (ty.strip_prefix("io.k8s.api.")?, live) {
        ("core.v1.Service", _) => {
            return service::prepare(object, live)
                .then_some("the addresses and ports that it allocates");
        }
        ("core.v1.Pod", _) => {
            pod(object, live);
            return live.is_none().then_some("the volume for the service account's token");
        }
        ("core.v1.Namespace", None) => append(&mut object["spec"], "finalizers", "kubernetes"),
        ("core.v1.Namespace", Some(live)) => value::copy_key(live, object, "spec"),
        ("core.v1.PersistentVolumeClaim", None) => {
            append(&mut object["metadata"], "finalizers", "kubernetes.io/pvc-protection");
            let spec = &mut object["spec"];
            default(spec, "dataSourceRef", spec["dataSource"].clone());
            default(spec, "dataSource", spec["dataSourceRef"].clone());
            return spec["storageClassName"].is_null().then_some("the default storage class");
        }
        ("core.v1.PersistentVolumeClaim", Some(live)) => {
            for field in ["dataSource", "dataSourceRef"] {
                default(&mut object["spec"], field, live["spec"][field].clone());
            }
        }
        ("core.v1.ServiceAccount", _) => {
            for secret in value::items_mut(object, "secrets") {
                value::as_map(secret).retain(|key, _| key == "name");
            }
        }
        ("apps.v1.DaemonSet", _) => template_generation(object, live),
        ("batch.v1.Job", None) if object["spec"]["manualSelector"] != true => {
            let name = object["metadata"]["name"].clone();
            let labels = value::map_at(&mut object["spec"]["template"]["metadata"], "labels");
            for key in ["job-name", "batch.kubernetes.io/job-name"] {
                labels.entry(key).or_insert(name.clone());
            }
            return Some("the selector and the labels that hold the Job's uid");
        }
        _ => {}
    }
    None
}

fn append(parent: &mut Value, list: &str, item: impl Into<Value>) {
    let (item, mut items) = (item.into(), value::items(&parent[list]).to_vec());
    if !items.contains(&item) {
        items.push(item);
        parent[list] = items.into();
    }
}

/// A DaemonSet counts the changes to its template in an annotation.
fn template_generation(object: &mut Value, live: Option<&Value>) {
    let count = |object: &Value| -> u32 {
        let text = value::text(&object["metadata"]["annotations"][TEMPLATE_GENERATION]);
        text.parse().unwrap_or(0)
    };
    let count = match live {
        None => count(object).max(1),
        Some(live) => {
            let changed = object["spec"]["template"] != live["spec"]["template"];
            count(live).saturating_add(changed.into())
        }
    };
    let annotations = value::map_at(&mut object["metadata"], "annotations");
    annotations.insert(TEMPLATE_GENERATION.into(), count.to_string().into());
}

fn pod(pod: &mut Value, live: Option<&Value>) {
    let spec = &mut pod["spec"];
    for taint in ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"] {
        let tolerates = |it: &Value| {
            (it["key"] == taint || it["key"].is_null())
                && (it["effect"] == "NoExecute" || it["effect"].is_null())
        };
        if !value::items(&spec["tolerations"]).iter().any(tolerates) {
            let toleration = json!({
                "key": taint, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300,
            });
            append(spec, "tolerations", toleration);
        }
    }
    let unclassed = json!({"priority": 0, "preemptionPolicy": "PreemptLowerPriority"});
    let source = match live {
        Some(live) => &live["spec"],
        None if spec["priorityClassName"].is_null() => &unclassed,
        None => &Value::Null,
    };
    for field in ["priority", "preemptionPolicy"] {
        default(spec, field, source[field].clone());
    }
    if live.is_none() {
        pod["status"] = json!({"phase": "Pending", "qosClass": quality_of_service(spec)});
    }
}

fn quality_of_service(spec: &Value) -> &'static str {
    let containers = ["containers", "initContainers"].map(|list| value::items(&spec[list]));
    let holders = match spec.get("resources") {
        Some(_) => std::slice::from_ref(spec).to_vec(),
        None => containers.concat(),
    };
    let amounts = |holder: &Value, resource: &str| {
        let amount =
            |side| holder["resources"][side].get(resource).filter(|it| *it != "0").cloned();
        (amount("requests"), amount("limits"))
    };
    let pairs = holders.iter().flat_map(|it| [amounts(it, "cpu"), amounts(it, "memory")]);
    let pairs: Vec<_> = pairs.collect();
    if pairs.iter().all(|pair| *pair == (None, None)) {
        "BestEffort"
    } else if pairs.iter().all(|(request, limit)| limit.is_some() && request == limit) {
        "Guaranteed"
    } else {
        "Burstable"
    }
}
