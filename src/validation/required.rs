//! The part of hand-written validation that a merge runs into by itself: it can take away a field
//! that a built-in object cannot do without.

use crate::fieldpath::{self, Path, Step, within};
use crate::schema::Node;
use crate::server::service;
use crate::validation::Problem;
use crate::value::{self, Value};

/// The required fields that `live` has and `object` lacks, outside lists and `status`.
pub fn lost(root: Node, object: &Value, live: &Value) -> Vec<Problem> {
    let mut paths = Vec::from_iter(
        service::loses_all_ports(object, live).then(|| fieldpath::fields(&["spec", "ports"])),
    );
    collect(root, object, live, &mut Path::new(), &mut paths);
    paths
        .iter()
        .map(|path| {
            Problem::new(path, super::Reason::Required, "required, and this change takes it away")
        })
        .collect()
}

fn collect(node: Node, object: &Value, live: &Value, path: &mut Path, lost: &mut Vec<Path>) {
    for (key, before) in value::entries(live).filter(|(key, it)| !it.is_null() && *key != "status")
    {
        let Some(field) = node.map().and_then(|map| map.field(key)) else { continue };
        within(path, Step::field(key), |path| match object.get(key) {
            Some(Value::Null) if field.required => lost.push(path.clone()),
            Some(after) => collect(node.at(&field.slot), after, before, path, lost),
            None => {}
        });
    }
}
