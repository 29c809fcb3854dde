//! Kinds and resources for graphs that do not state them.

use super::Builder;
use crate::schema::model::{Kind, Resource};

impl Builder {
    /// Makes a kind of every type that is named `….group.version.Name` and is a whole object.
    pub fn derive_kinds(&mut self) {
        let graph = &self.graph;
        let kinds = graph.types().filter_map(|(ty, definition)| {
            let fields = definition.shape.map()?;
            for name in ["apiVersion", "kind", "metadata"] {
                fields.field(name)?;
            }
            let mut parts = definition.name.as_deref()?.rsplitn(4, '.');
            let (name, version, package) = (parts.next()?, parts.next()?, parts.next()?);
            let is_version = version.strip_prefix('v')?.starts_with(char::is_numeric);
            is_version.then(|| Kind {
                ty,
                name: name.into(),
                group: group_of(package, parts.next().unwrap_or_default()),
                version: version.into(),
                resource: None,
                custom: false,
            })
        });
        self.graph.kinds = kinds.collect();
        self.guess_resources();
    }

    /// Gives each kind that is no list wrapper the resource that convention suggests.
    pub(super) fn guess_resources(&mut self) {
        let mut kinds = std::mem::take(&mut self.graph.kinds);
        for kind in kinds.iter_mut().filter(|kind| kind.resource.is_none()) {
            let has =
                |name| self.graph[kind.ty].shape.map().is_some_and(|map| map.field(name).is_some());
            let is_reply = kind.group.is_empty() && kind.name == "Status";
            if has("metadata") && !has("items") && !is_reply && kind.name != "Scale" {
                kind.resource = Some(Resource {
                    plural: plural(&kind.name),
                    has_status: has("status"),
                    served: true,
                    ..Resource::default()
                });
            }
        }
        self.graph.kinds = kinds;
    }
}

/// The API group of a Go package, given the part of the type's name before it.
fn group_of(package: &str, prefix: &str) -> String {
    if !prefix.starts_with("io.k8s") {
        // A Go module keeps its groups under `apis`, and names them after its own domain.
        let mut parts: Vec<_> = prefix.split('.').filter(|part| !part.is_empty()).collect();
        if let Some(apis) = parts.iter().rposition(|part| matches!(*part, "api" | "apis")) {
            parts.drain(apis.min(2)..=apis);
        }
        let parts = parts.into_iter().rev();
        let parts: Vec<_> = [package].into_iter().chain(parts).collect();
        return parts.join(".");
    }
    match package {
        "core" | "meta" => String::new(),
        "apps" | "autoscaling" | "batch" | "extensions" | "policy" => package.into(),
        "apiserverinternal" => "internal.apiserver.k8s.io".into(),
        "flowcontrol" => "flowcontrol.apiserver.k8s.io".into(),
        "rbac" => "rbac.authorization.k8s.io".into(),
        _ => format!("{package}.k8s.io"),
    }
}

fn plural(kind: &str) -> String {
    let name = kind.to_lowercase();
    match name.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if name == "endpoints" => name,
        _ if name.ends_with('s') => name + "es",
        _ => name + "s",
    }
}
