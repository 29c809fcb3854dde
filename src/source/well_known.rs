//! CRDs cannot refer to other types, so their generators write built-in ones out in full. This
//! finds them again by the names of their fields.

use foldhash::HashMap;

use crate::schema::model::{Map, Shape};
use crate::schema::{Graph, Node, TypeId, short_name};

/// The types that are distinctive enough to be known on sight. What they hold follows from them.
const DISTINCTIVE: [&str; 26] = [
    "Affinity",
    "Condition",
    "Container",
    "ContainerPort",
    "EnvFromSource",
    "EnvVar",
    "EphemeralContainer",
    "HostAlias",
    "LabelSelector",
    "LabelSelectorRequirement",
    "Lifecycle",
    "NodeAffinity",
    "ObjectReference",
    "PersistentVolumeClaimSpec",
    "PodDNSConfig",
    "PodSecurityContext",
    "PodSpec",
    "Probe",
    "ResourceRequirements",
    "SecurityContext",
    "ServicePort",
    "ServiceSpec",
    "Toleration",
    "TopologySpreadConstraint",
    "Volume",
    "VolumeMount",
];

/// A type with at least this many fields is recognised even if its CRD is a few releases apart.
const LARGE: usize = 10;

pub fn recognise(graph: &mut Graph) {
    let is_distinctive = |name: &str| {
        let is_core =
            name.starts_with("io.k8s.api.core.v1.") || name.starts_with("io.k8s.apimachinery.");
        is_core && DISTINCTIVE.contains(&short_name(name))
    };
    let known = graph.names().filter(|(_, name)| is_distinctive(name));
    let known = known.map(|(id, _)| Node::root(graph, id));
    let known: Vec<_> = known.filter_map(|node| Some((node, node.map()?))).collect();
    let mut found = HashMap::default();
    let unnamed: Vec<_> = graph.types().filter(|(_, ty)| ty.name.is_none()).collect();
    // A parent stands after its children in the graph, and is the better witness.
    for (id, ty) in unnamed.into_iter().rev() {
        let (Shape::Map(map), false) = (&ty.shape, found.contains_key(&id)) else { continue };
        let distances = known.iter().filter_map(|&(node, it)| Some((distance(map, it)?, node)));
        if let Some((_, known)) = distances.min_by_key(|(distance, _)| *distance) {
            adopt(Node::root(graph, id), known, &mut found);
        }
    }
    for (id, known) in found {
        graph[id].copy_of = Some(known);
    }
}

/// In how many fields the two differ, if they are near enough to be one type.
fn distance(Map { fields, .. }: &Map, known: &Map) -> Option<usize> {
    let size = known.fields.len();
    let tolerance = if size >= LARGE { size / 4 } else { 0 };
    if fields.len().abs_diff(size) > tolerance {
        return None;
    }
    let strangers = fields.iter().filter(|field| known.field(&field.name).is_none());
    let strangers = strangers.take(tolerance + 1).count();
    let distance = strangers + size.saturating_sub(fields.len() - strangers);
    (distance <= tolerance).then_some(distance)
}

/// Names a type, and all that it holds, after a built-in one.
fn adopt(copy: Node, known: Node, found: &mut HashMap<TypeId, TypeId>) {
    if copy.name().is_some() || copy.id <= TypeId::DEDUCED || copy.is_list() != known.is_list() {
        return;
    }
    if known.name().is_some() {
        found.insert(copy.id, known.id);
    }
    if let Some((inner, known)) = copy.inner().zip(known.inner()) {
        return adopt(inner, known, found);
    }
    for field in copy.map().iter().flat_map(|map| map.fields.iter()) {
        known
            .field(&field.name)
            .into_iter()
            .for_each(|known| adopt(copy.at(&field.slot), known, found));
    }
}
