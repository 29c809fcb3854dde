//! Fields whose feature gate is off by default.

use std::collections::HashSet;

use crate::schema::{Node, measured};
use crate::value::{self, Value};

const POD_SPEC: &str = "io.k8s.api.core.v1.PodSpec";

/// A type, and a field of it.
type Gated = (&'static str, &'static str);

/// Drops them, as the server does, except those that the live object already uses. If there were
/// any, it returns the object as it was.
pub fn drop_disabled(root: Node, release: u32, object: &mut Value, live: &Value) -> Option<Value> {
    let used = gated(root, release, object);
    if used.is_empty() {
        return None;
    }
    let (ungated, in_use) = (object.clone(), gated(root, release, &mut live.clone()));
    retain(root, release, object, &mut |field| in_use.contains(&field));
    (!used.is_subset(&in_use)).then_some(ungated)
}

fn gated(root: Node, release: u32, object: &mut Value) -> HashSet<Gated> {
    let mut used = HashSet::new();
    retain(root, release, object, &mut |field| {
        used.insert(field);
        true
    });
    used
}

fn retain(node: Node, release: u32, value: &mut Value, keep: &mut impl FnMut(Gated) -> bool) {
    if node.name() == Some(POD_SPEC) {
        retain_image_volumes(value, keep);
        if release == measured::MINOR {
            retain_restart_policies(value, keep);
        }
    }
    match (value, node.item()) {
        (Value::Array(items), Some(item)) => {
            items.iter_mut().for_each(|it| retain(item, release, it, keep))
        }
        (Value::Object(map), _) => {
            let rows = measured::rows(node.name().unwrap_or_default());
            map.retain(|key, value| {
                if let Some(child) = node.child(key).filter(|_| value::is_container(value)) {
                    retain(child, release, value, keep);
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
