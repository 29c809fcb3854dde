//! Deprecated fields and annotations of which the server itself does not warn.

use crate::fieldpath::{Path, Step, within};
use crate::schema::{Kind, Node, Schema};
use crate::validation::{Problem, Reason};
use crate::value::{self, Value};

/// The start of the key, the release that deprecated it, and what to do instead.
const ANNOTATIONS: [(&str, u32, &str); 13] = [
    ("container.apparmor.security.beta.kubernetes.io/", 30, "use securityContext.appArmorProfile"),
    ("container.seccomp.security.alpha.kubernetes.io/", 19, "use securityContext.seccompProfile"),
    ("kubernetes.io/enforce-mountable-secrets", 32, "keep Secrets apart by namespace"),
    ("kubernetes.io/ingress.class", 18, "use spec.ingressClassName"),
    ("scheduler.alpha.kubernetes.io/critical-pod", 13, "use priorityClassName"),
    ("scheduler.alpha.kubernetes.io/preferAvoidPods", 22, "use taints"),
    ("seccomp.security.alpha.kubernetes.io/pod", 19, "use securityContext.seccompProfile"),
    (
        "service.alpha.kubernetes.io/tolerate-unready-endpoints",
        11,
        "use spec.publishNotReadyAddresses",
    ),
    ("service.kubernetes.io/topology-aware-hints", 27, "use service.kubernetes.io/topology-mode"),
    (
        "storageclass.beta.kubernetes.io/is-default-class",
        6,
        "use storageclass.kubernetes.io/is-default-class",
    ),
    ("volume.beta.kubernetes.io/mount-options", 8, "use spec.mountOptions"),
    ("volume.beta.kubernetes.io/storage-class", 8, "use spec.storageClassName"),
    (
        "volume.beta.kubernetes.io/storage-provisioner",
        23,
        "use volume.kubernetes.io/storage-provisioner",
    ),
];

/// `warned` are the server's own warnings, which are not repeated.
pub fn uses(schema: &Schema, kind: &Kind, object: &Value, warned: &[Problem]) -> Vec<Problem> {
    let mut walk = Walk { schema, found: Vec::new() };
    walk.value(schema.node(kind.ty), object, &mut Vec::new());
    walk.found.retain(|ours| !warned.iter().any(|it| it.path.starts_with(&ours.path)));
    walk.found
}

struct Walk<'s> {
    schema: &'s Schema,
    found: Vec<Problem>,
}

impl Walk<'_> {
    /// A step is a key, or else an index. Making a `Step` of each would take most of the time.
    fn value<'v>(&mut self, node: Node, value: &'v Value, trail: &mut Vec<Result<&'v str, usize>>) {
        for (index, item) in value::items(value).iter().enumerate().filter(|(_, it)| it.is_object())
        {
            trail.push(Err(index));
            node.item().into_iter().for_each(|node| self.value(node, item, trail));
            trail.pop();
        }
        let deprecated = if value.is_object() { self.schema.deprecated_fields(node) } else { &[] };
        for (key, child) in value::entries(value) {
            if key == "managedFields" || key == "status" && trail.is_empty() {
                continue;
            }
            trail.push(Ok(key));
            // The server itself repeats `serviceAccountName` under its old name.
            let is_echo = || value.get(format!("{key}Name")) == Some(child);
            if deprecated.contains(key) && !child.is_null() && !is_echo() {
                self.found.push(Problem::new(
                    &path(trail),
                    Reason::Invalid,
                    "deprecated, as its description says",
                ));
            } else if trail.ends_with(&[Ok("metadata"), Ok("annotations")]) {
                self.annotations(child, trail);
            } else if value::is_container(child)
                && let Some(inner) = node.child(key)
            {
                self.value(inner, child, trail);
            }
            trail.pop();
        }
    }

    fn annotations(&mut self, annotations: &Value, trail: &[Result<&str, usize>]) {
        for (key, _) in value::entries(annotations) {
            let is_it = |row: &&(&str, u32, &str)| {
                key == row.0 || row.0.ends_with('/') && key.starts_with(row.0)
            };
            if let Some(&(_, since, instead)) = ANNOTATIONS.iter().find(is_it)
                && since <= self.schema.server_release()
            {
                let problem = within(&mut path(trail), Step::field(key), |path| {
                    Problem::new(path, Reason::Invalid, "deprecated")
                });
                self.found.push(problem.mend(instead));
            }
        }
    }
}

fn path(trail: &[Result<&str, usize>]) -> Path {
    trail.iter().map(|step| step.map_or_else(Step::Index, Step::field)).collect()
}
