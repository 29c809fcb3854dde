//! Makes a snippet a whole manifest. Required fields alone are not enough for that: a container
//! needs an image, a selector must match its labels, and a probe needs a handler.

use std::sync::LazyLock;

use serde_json::json;

use super::describe::Facts;
use super::placeholder;
use crate::schema::{Node, Place, Schema, short_name};
use crate::validation::clashes;
use crate::value::{self, Input, Value};

static STARTERS: LazyLock<Value> = LazyLock::new(|| {
    let input = Input::new("starters.yaml", include_str!("../../assets/starters.yaml"));
    input.documents().expect("the live tests send every starter").remove(0).value
});

pub fn complete(schema: &Schema, root: &Place, manifest: &mut Value) {
    let facts = Facts::at(schema, root.clone());
    let is_custom = schema.is_custom(root.root);
    // No schema requires `spec`, but an object without one is seldom of use.
    if let Some(spec) = facts
        .children()
        .find(|it| it.name() == "spec" && (is_custom || !it.node.fields().is_empty()))
    {
        value::as_map(manifest).entry("spec").or_insert_with(|| placeholder::field(&spec, 0));
    }
    fill(&facts, facts.node, manifest);
}

fn fill(facts: &Facts, node: Node, value: &mut Value) {
    match (&mut *value, node.inner()) {
        (Value::Array(items), Some(inner)) => {
            items.iter_mut().for_each(|it| fill(facts, inner, it))
        }
        (Value::Object(map), Some(inner)) => map.values_mut().for_each(|it| fill(facts, inner, it)),
        (Value::Object(_), None) if !facts.is_endless() => {
            let built_in = node.known_as().filter(|name| name.starts_with("io.k8s."));
            if let Some(starter) = built_in.and_then(|name| STARTERS.get(short_name(name))) {
                blend(node, value, starter);
            }
            for child in facts.children() {
                if child.is_required() || child.is_key() {
                    value::as_map(value)
                        .entry(child.name())
                        .or_insert_with(|| placeholder::field(&child, 0));
                }
                value.get_mut(child.name()).into_iter().for_each(|it| fill(&child, child.node, it));
            }
            declare_mounted_volumes(node, value);
            name_init_containers(value);
            let mut fields: Vec<_> = std::mem::take(value::as_map(value)).into_iter().collect();
            // As people write it: scalars, then `metadata`, then what else is nested.
            fields.sort_by_key(|(key, it)| {
                value::is_container(it).then(|| (key != "metadata", key.clone()))
            });
            *value = fields.into_iter().collect();
        }
        _ => {}
    }
}

/// A starter's scalars replace placeholders. Its lists are blended into the first item.
fn blend(node: Node, value: &mut Value, starter: &Value) {
    match (&mut *value, starter) {
        (Value::Object(_), Value::Object(fields)) => {
            for (key, starter, child) in
                fields.iter().filter_map(|(key, it)| Some((key, it, node.child(key)?)))
            {
                match value.get_mut(key) {
                    Some(existing) => blend(child, existing, starter),
                    None => {
                        value[key] = starter.clone();
                        if !clashes(node, value).is_empty() {
                            value::take(value, &[key]);
                        }
                    }
                }
            }
        }
        (Value::Array(items), Value::Array(starters)) if starters.iter().all(Value::is_object) => {
            let firsts = items.first_mut().zip(starters.first()).zip(node.item());
            firsts.into_iter().for_each(|((item, starter), node)| blend(node, item, starter));
        }
        _ => *value = starter.clone(),
    }
}

/// A mount is refused unless the pod has a volume of its name.
fn declare_mounted_volumes(node: Node, spec: &mut Value) {
    let containers =
        ["containers", "initContainers"].into_iter().flat_map(|list| value::items(&spec[list]));
    let mount = containers.flat_map(|it| value::items(&it["volumeMounts"])).next();
    if let Some(name) =
        mount.filter(|_| node.field("volumes").is_some()).map(|it| it["name"].clone())
    {
        value::as_map(spec).entry("volumes").or_insert(json!([{"name": name, "emptyDir": {}}]));
    }
}

/// All containers of a pod share one set of names.
fn name_init_containers(spec: &mut Value) {
    let taken = spec["containers"][0]["name"].clone();
    for container in value::items_mut(spec, "initContainers").filter(|it| it["name"] == taken) {
        container["name"] = "init".into();
    }
}
