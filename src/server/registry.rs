//! What the server does to particular built-in kinds just before it stores them. The admission
//! plugins that every cluster runs, and whose answer is fixed, count too.

use serde_json::json;

use super::dependent::{TEMPLATE_GENERATION, default};
use super::{pod, service};
use crate::validation::values_at;
use crate::value::{self, Value};

/// Returns what the server would add that no preview can know.
pub fn prepare(ty: &str, object: &mut Value, live: Option<&Value>) -> Option<&'static str> {
    match (ty.strip_prefix("io.k8s.api.")?, live) {
        ("core.v1.Service", _) => {
            return service::prepare(object, live)
                .then_some("the addresses and ports that it allocates");
        }
        ("core.v1.Pod", _) => {
            pod::prepare(object, live);
            return live
                .is_none()
                .then_some("the service account and its token, and the details of any condition");
        }
        ("core.v1.Namespace", None) => append(&mut object["spec"], "finalizers", "kubernetes"),
        ("core.v1.Namespace", Some(live)) => value::copy_key(live, object, "spec"),
        ("core.v1.PersistentVolumeClaim", _) => return claim(object, live),
        ("core.v1.PersistentVolume", None) => {
            append(&mut object["metadata"], "finalizers", "kubernetes.io/pv-protection");
            return Some("the time in its status");
        }
        ("storage.v1.VolumeAttributesClass", None) => {
            append(&mut object["metadata"], "finalizers", "kubernetes.io/vac-protection");
        }
        ("core.v1.Node", Some(live)) if live["spec"]["configSource"].is_null() => {
            value::take(object, &["spec", "configSource"]);
        }
        ("core.v1.Node", None) => {
            value::take(object, &["spec", "configSource"]);
            let taint = json!({"key": "node.kubernetes.io/not-ready", "effect": "NoSchedule"});
            append(&mut object["spec"], "taints", taint);
        }
        ("certificates.v1.CertificateSigningRequest", None) => {
            for field in ["username", "uid", "groups", "extra"] {
                value::take(object, &["spec", field]);
            }
            return Some("who asked for it");
        }
        ("discovery.v1.EndpointSlice", None) => {
            for endpoint in value::items_mut(object, "endpoints") {
                value::take(endpoint, &["deprecatedTopology"]);
            }
        }
        ("discovery.v1.EndpointSlice", Some(live)) if object["endpoints"] != live["endpoints"] => {
            return prepare(ty, object, None);
        }
        ("core.v1.ServiceAccount", _) => {
            for secret in value::items_mut(object, "secrets") {
                value::as_map(secret).retain(|key, _| key == "name");
            }
        }
        ("resource.v1.DeviceTaintRule" | "resource.v1.ResourceSlice", _) => {
            let taints =
                [values_at(object, "spec.taint"), values_at(object, "spec.devices.taints")]
                    .concat();
            return (!taints.is_empty()).then_some("the time of a taint that is new or changed");
        }
        ("apps.v1.DaemonSet", _) => template_generation(object, live),
        ("batch.v1.Job", None) if object["spec"]["manualSelector"] != true => {
            let name = object["metadata"]["name"].clone();
            let labels = value::map_at(&mut object["spec"]["template"]["metadata"], "labels");
            for key in ["job-name", "batch.kubernetes.io/job-name"] {
                labels.entry(key).or_insert(name.clone());
            }
            return Some("the selector and the labels that tie the Job to its Pods");
        }
        _ => {}
    }
    None
}

pub(super) fn append(parent: &mut Value, list: &str, item: impl Into<Value>) {
    let (item, mut items) = (item.into(), value::items(&parent[list]).to_vec());
    if !items.contains(&item) {
        items.push(item);
        parent[list] = items.into();
    }
}

fn claim(claim: &mut Value, live: Option<&Value>) -> Option<&'static str> {
    let spec = &mut claim["spec"];
    // A source in another namespace is behind a gate, and goes whole.
    if !value::text(&spec["dataSourceRef"]["namespace"]).is_empty()
        && live.is_none_or(|it| it["spec"]["dataSourceRef"].is_null())
    {
        value::take(spec, &["dataSourceRef"]);
    }
    let source = &spec["dataSource"];
    let (group, kind) = (value::text(&source["apiGroup"]), value::text(&source["kind"]));
    // The old field knows two kinds, and by itself is discarded if it names another.
    let is_known = [("", "PersistentVolumeClaim"), ("snapshot.storage.k8s.io", "VolumeSnapshot")]
        .contains(&(group, kind));
    let was_set = live.is_some_and(|live| !live["spec"]["dataSource"].is_null());
    if !is_known && !was_set && spec["dataSourceRef"].is_null() {
        value::take(spec, &["dataSource"]);
    }
    default(spec, "dataSourceRef", spec["dataSource"].clone());
    if spec["dataSourceRef"]["namespace"].is_null() {
        default(spec, "dataSource", spec["dataSourceRef"].clone());
    }
    if live.is_some() {
        return None;
    }
    let has_class = !spec["storageClassName"].is_null();
    append(&mut claim["metadata"], "finalizers", "kubernetes.io/pvc-protection");
    (!has_class).then_some("the default storage class")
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
