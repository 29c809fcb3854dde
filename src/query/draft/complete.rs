//! Makes a snippet a whole manifest. Required fields alone are not enough for that: a container
//! needs an image, a selector must match its labels, and a probe needs a handler.

use serde_json::json;

use crate::query::describe::Facts;
use crate::query::{examples, placeholder};
use crate::schema::Node;
use crate::validation::clashes;
use crate::value::{self, Value};

pub fn complete(root: &Facts, manifest: &mut Value) {
    // No schema requires `spec`, but an object without one is seldom of use.
    if let Some(spec) = root.child("spec")
        && spec.node.is_map()
        && (root.schema.is_custom(root.place.root) || !spec.node.fields().is_empty())
    {
        value::as_map(manifest).entry("spec").or_insert(json!({}));
    }
    fill(root, root.node, manifest);
}

/// Adds starters and required fields, all the way down. `node` is one of the field's layers.
pub fn fill(facts: &Facts, node: Node, value: &mut Value) {
    match (&mut *value, node.inner()) {
        (Value::Array(items), Some(inner)) => {
            items.iter_mut().for_each(|it| fill(facts, inner, it))
        }
        (Value::Object(map), Some(inner)) => map.values_mut().for_each(|it| fill(facts, inner, it)),
        (Value::Object(_), None) if !facts.is_endless() => {
            if let Some(starter) = examples::starter(node) {
                blend(facts, value, starter);
            }
            for child in facts.children() {
                if child.is_required() || child.is_key() {
                    let entry = value::as_map(value).entry(child.name());
                    entry.or_insert_with(|| placeholder::field(&child, 0));
                }
                if let Some(inner) = value.get_mut(child.name()) {
                    fill(&child, child.node, inner);
                }
            }
        }
        _ => {}
    }
}

/// Adds what the struct lacks of a starter.
fn blend(facts: &Facts, value: &mut Value, starter: &Value) {
    for (name, part) in value::entries(starter) {
        let Some(child) = facts.child(name) else { continue };
        match value.get_mut(name) {
            Some(existing) if existing.is_object() => blend(&child, existing, part),
            Some(_) => {}
            None => {
                value[name] = without_nulls(&child, part);
                if !clashes(facts.node.element(), value).is_empty() {
                    value::take(value, &[name]);
                }
            }
        }
    }
}

fn without_nulls(facts: &Facts, part: &Value) -> Value {
    match part {
        Value::Null => facts.example().cloned().unwrap_or_else(|| placeholder::field(facts, 0)),
        Value::Object(_) if !facts.node.fields().is_empty() => {
            let mut made = json!({});
            blend(facts, &mut made, part);
            made
        }
        _ => part.clone(),
    }
}

/// Gives a workload's template the labels that its selector asks for.
pub fn label_template(manifest: &mut Value) {
    let asked = manifest["spec"]["selector"]["matchLabels"].clone();
    if let Some(Value::Object(labels)) = manifest.pointer_mut("/spec/template/metadata/labels") {
        for (key, label) in value::entries(&asked) {
            labels.entry(key).or_insert(label.clone());
        }
    }
}

/// As people write it: the name, other scalars, `metadata`, and then what else is nested.
pub fn put_in_order(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(put_in_order),
        Value::Object(map) => {
            let mut fields: Vec<_> = std::mem::take(map).into_iter().collect();
            let is_reference = fields.iter().any(|(key, _)| key == "kind");
            fields.iter_mut().for_each(|(_, child)| put_in_order(child));
            fields.sort_by_key(|(key, it)| {
                let nested = value::is_container(it).then(|| (key != "metadata", key.clone()));
                (nested, key != "name" || is_reference)
            });
            *map = fields.into_iter().collect();
        }
        _ => {}
    }
}
