//! What the server does to a Pod, and not to a template of one.

use serde_json::json;

use super::dependent::{add_missing, default};
use super::registry::append;
use crate::value::{self, Value};

/// The defaults that depend on other values.
pub fn fill(spec: &mut Value) {
    if spec["terminationGracePeriodSeconds"].as_i64().is_some_and(|seconds| seconds < 0) {
        spec["terminationGracePeriodSeconds"] = 1.into();
    }
    let on_host = spec["hostNetwork"] == true;
    for list in ["containers", "initContainers"] {
        for container in value::items_mut(spec, list) {
            let limits = container["resources"]["limits"].clone();
            add_missing(&mut container["resources"], "requests", &limits);
            for port in value::items_mut(container, "ports").filter(|_| on_host) {
                default(port, "hostPort", port["containerPort"].clone());
            }
        }
    }
}

/// The work of the default admission plugins, and of the registry.
pub fn prepare(pod: &mut Value, live: Option<&Value>) {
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
