//! Fields whose feature gate is off by default.

use std::collections::HashSet;

use crate::schema::{Node, measured};
use crate::value::{self, Value};

const POD_SPEC: &str = "io.k8s.api.core.v1.PodSpec";

/// A type, and a field of it.
type Gated = (&'static str, &'static str);

/// Drops them, as the server does, except those that the live object already uses. If there were
/// any, it returns the object as it was.
pub fn drop_disabled(root: Node, object: &mut Value, live: &Value) -> Option<Value> {
    let used = gated(root, object);
    if used.is_empty() {
        return None;
    }
    let (ungated, in_use) = (object.clone(), gated(root, &mut live.clone()));
    retain(root, object, &mut |field| in_use.contains(&field));
    (!used.is_subset(&in_use)).then_some(ungated)
}

fn gated(root: Node, object: &mut Value) -> HashSet<Gated> {
    let mut used = HashSet::new();
    retain(root, object, &mut |field| {
        used.insert(field);
        true
    });
    used
}

fn retain(node: Node, value: &mut Value, keep: &mut impl FnMut(Gated) -> bool) {
    if node.name() == Some(POD_SPEC) {
        let is_off = |list: &str, field: &str| {
            let owner = node.field(list).map(Node::element).filter(|it| it.field(field).is_some());
            owner.and_then(|it| measured::field(it, field)).is_some_and(|it| it.dropped)
        };
        if is_off("volumes", "image") {
            retain_image_volumes(value, keep);
        }
        if is_off("containers", "restartPolicyRules") {
            retain_restart_policies(value, keep);
        }
    }
    match (value, node.item()) {
        (Value::Array(items), Some(item)) => items.iter_mut().for_each(|it| retain(item, it, keep)),
        (Value::Object(map), _) => {
            let rows = measured::rows(node);
            map.retain(|key, value| {
                // The server applies no gate to these until it makes claims of them.
                if value::is_container(value)
                    && key != "volumeClaimTemplates"
                    && let Some(child) = node.child(key)
                {
                    let had_fields = !value::is_hollow(value);
                    retain(child, value, keep);
                    if key == "lifecycle" && had_fields && value::is_hollow(value) {
                        return false;
                    }
                }
                let row = rows.iter().find(|row| row.field == key);
                row.is_none_or(|row| !row.behaviour().dropped || keep((row.ty, row.field)))
            });
        }
        _ => {}
    }
}

/// Such a volume goes whole, and its mounts with it.
fn retain_image_volumes(spec: &mut Value, keep: &mut impl FnMut(Gated) -> bool) {
    let images = value::items(&spec["volumes"]).iter().filter(|it| !it["image"].is_null());
    let names: HashSet<_> = images.map(|it| it["name"].clone()).collect();
    if names.is_empty() || keep((POD_SPEC, "volumes")) {
        return;
    }
    let shed = |parent: &mut Value, list: &str| {
        if let Some(Value::Array(items)) = parent.get_mut(list) {
            items.retain(|it| !names.contains(&it["name"]));
        }
    };
    shed(spec, "volumes");
    for list in ["containers", "initContainers"] {
        value::items_mut(spec, list).for_each(|container| shed(container, "volumeMounts"));
    }
}

/// This gate depends on the value: a sidecar's `Always` needs none.
fn retain_restart_policies(spec: &mut Value, keep: &mut impl FnMut(Gated) -> bool) {
    for list in ["containers", "initContainers"] {
        for container in value::items_mut(spec, list) {
            let is_sidecar = list == "initContainers" && container["restartPolicy"] == "Always";
            if !container["restartPolicy"].is_null()
                && !is_sidecar
                && !keep((POD_SPEC, "restartPolicy"))
            {
                value::take(container, &["restartPolicy"]);
            }
        }
    }
}
