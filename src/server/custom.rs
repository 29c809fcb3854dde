//! What the server does to a custom resource as it decodes it: prune, then default.

use super::Decoded;
use super::go_types::GoTypes;
use crate::fieldpath::{Path, Step, within};
use crate::merge::Error;
use crate::schema::Node;
use crate::validation::{self, Problem};
use crate::value::{self, Value};

/// Whether `key` is the metadata of a whole object. That is a Go struct, and no CRD has a say in it.
pub fn is_metadata(parent: Node, key: &str, path: &[Step]) -> bool {
    key == "metadata" && (path.is_empty() || parent.rules().embedded)
}

fn declared<'s>(parent: Node<'s>, key: &str) -> Option<Node<'s>> {
    parent.field(key).or_else(|| parent.map_value())
}

fn is_stray_null(node: Node, value: &Value) -> bool {
    value.is_null() && !node.is_nullable()
}

/// What no ObjectMeta could be filled from, in the object and in those embedded in it.
pub fn misshapen_metadata(node: Node, value: &Value, path: &mut Path) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (index, item) in value::items(value).iter().enumerate() {
        let Some(inner) = node.item() else { break };
        within(path, Step::Index(index), |path| {
            problems.extend(misshapen_metadata(inner, item, path))
        });
    }
    for (key, child) in value::entries(value) {
        let Some(inner) = declared(node, key) else { continue };
        let is_metadata = is_metadata(node, key, path);
        within(path, Step::field(key), |path| {
            if !is_metadata {
                return problems.extend(misshapen_metadata(inner, child, path));
            }
            for mut problem in validation::misshapen(inner, child) {
                problem.path.splice(..0, path.iter().cloned());
                problems.push(problem);
            }
        });
    }
    problems
}

/// Drops unknown fields, and the nulls that are neither allowed nor about to be defaulted.
pub fn prune(node: Node, value: &mut Value, path: &mut Path, found: &mut Decoded) {
    prune_within(node, value, false, path, found);
}

fn prune_within(
    node: Node,
    value: &mut Value,
    preserving: bool,
    path: &mut Path,
    found: &mut Decoded,
) {
    let preserving = preserving || node.rules().preserves_unknown;
    match (value, node.item()) {
        (Value::Array(items), Some(item_node)) if node.is_list() => {
            for (index, item) in items.iter_mut().enumerate() {
                within(path, Step::Index(index), |path| {
                    prune_within(item_node, item, preserving, path, found);
                });
            }
        }
        (Value::Object(map), _) if node.map().is_some() => map.retain(|key, value| {
            let is_metadata = is_metadata(node, key, path);
            within(path, Step::field(key), |path| match declared(node, key) {
                None if preserving => true,
                None => {
                    found.unknown.push(Error::undeclared(node, key, path).into());
                    false
                }
                Some(child) if is_stray_null(child, value) => child.default().is_some(),
                Some(child) if is_metadata => {
                    decode_metadata(child, value, path, found);
                    true
                }
                Some(child) => {
                    prune_within(child, value, false, path, found);
                    true
                }
            })
        }),
        _ => {}
    }
}

fn decode_metadata(node: Node, value: &mut Value, path: &mut Path, found: &mut Decoded) {
    let mut go_types = GoTypes { kind: "", measured: true, fills_defaults: false, found };
    go_types.decode(node, value, path);
}

/// Fills in the schema's defaults, from the top down.
pub fn fill_defaults(node: Node, value: &mut Value, path: &mut Path) {
    if let Some(default) = node.default().filter(|_| is_stray_null(node, value)) {
        *value = default.clone();
    }
    if node.ends_defaulting(value) {
        return;
    }
    match (value, node.map(), node.item()) {
        (Value::Object(map), Some(schema), _) => {
            for field in schema.fields.iter() {
                if let Some(default) = node.at(&field.slot).default() {
                    map.entry(&field.name).or_insert_with(|| default.clone());
                }
            }
            if node.rules().embedded && map.get("metadata").is_some_and(Value::is_null) {
                map.insert("metadata".into(), value::Object::new().into());
            }
            for (key, value) in map {
                if let Some(child) = declared(node, key).filter(|_| !is_metadata(node, key, path)) {
                    within(path, Step::field(key), |path| fill_defaults(child, value, path));
                }
            }
        }
        (Value::Array(items), _, Some(item_node)) => {
            for (index, item) in items.iter_mut().enumerate() {
                within(path, Step::Index(index), |path| fill_defaults(item_node, item, path));
            }
        }
        _ => {}
    }
}
