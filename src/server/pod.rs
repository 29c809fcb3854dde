//! What the server does to a Pod, and not to a template of one.

use serde_json::json;

use super::dependent::{add_missing, default};
use super::registry::append;
use crate::validation::requested;
use crate::value::{self, Object, Value, quantity};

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
    fill_own_resources(spec);
}

/// A Pod's own requests and limits follow from those of its containers.
fn fill_own_resources(spec: &mut Value) {
    let own = &spec["resources"];
    if own["limits"].is_null() && own["requests"].is_null() {
        return;
    }
    let mut limits = totals(spec, "limits");
    limits.retain(|name, _| name.starts_with("hugepages-") && own["requests"][name].is_null());
    add_missing(&mut spec["resources"], "limits", &limits.into());
    let limits = spec["resources"]["limits"].clone();
    if !limits.is_null() {
        let mut requests = totals(spec, "requests");
        requests.retain(|name, _| name == "cpu" || name == "memory");
        add_missing(&mut spec["resources"], "requests", &requests.into());
        add_missing(&mut spec["resources"], "requests", &limits);
    }
}

fn totals(spec: &Value, side: &str) -> Object {
    let mut totals = Object::new();
    for container in ["containers", "initContainers"].iter().flat_map(|it| value::items(&spec[it]))
    {
        for (name, first) in value::entries(&container["resources"][side]) {
            let total = || quantity::spelled_like(requested(spec, side, name), value::text(first));
            totals.entry(name).or_insert_with(|| total().into());
        }
    }
    totals
}

/// A new Pod's selectors gain a term for each of its own labels that they name by key.
fn merge_label_keys(value: &mut Value, labels: &Value) {
    for (field, operator) in [("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")] {
        for key in value::items(&value[field]).to_vec() {
            if let Some(label) =
                labels.get(value::text(&key)).filter(|_| value["labelSelector"].is_object())
            {
                let selector = value::map_at(value, "labelSelector");
                if let Value::Array(terms) = selector.entry("matchExpressions").or_insert(json!([]))
                {
                    terms.push(json!({"key": key, "operator": operator, "values": [label]}));
                }
            }
        }
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|it| merge_label_keys(it, labels)),
        Value::Object(map) => map.values_mut().for_each(|it| merge_label_keys(it, labels)),
        _ => {}
    }
}

/// The work of the default admission plugins, and of the registry.
pub fn prepare(pod: &mut Value, live: Option<&Value>) {
    let labels = pod["metadata"]["labels"].clone();
    for field in ["affinity", "topologySpreadConstraints"] {
        if let Some(value) = pod["spec"].get_mut(field).filter(|_| live.is_none()) {
            merge_label_keys(value, &labels);
        }
    }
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
        let is_gated = !spec["schedulingGates"].is_null();
        pod["status"] = json!({"phase": "Pending", "qosClass": quality_of_service(spec)});
        if is_gated {
            pod["status"]["conditions"] =
                json!([{"type": "PodScheduled", "status": "False", "reason": "SchedulingGated"}]);
        }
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
