//! Text to paste for a field: YAML, a path, or a kubectl command.

use serde_json::json;

use super::describe::Facts;
use super::draft::Draft;
use super::placeholder;
use crate::schema::{Found, Node, Pick, Place, Schema, path};
use crate::shell::Destination;
use crate::value::{self, Object, Value, write};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The field with its ancestors, list keys and required children
    #[default]
    Yaml,
    /// Kind.field.field
    Path,
    /// For kubectl get -o jsonpath
    Jsonpath,
    /// A kubectl explain command
    Explain,
    /// A kubectl patch command
    Patch,
}

#[derive(Debug, thiserror::Error)]
#[error("kubectl works on resources, and {0} is not one; start the path at a kind")]
pub struct NoResource(String);

/// The snippet for several fields. In YAML and in a patch, those of one kind share a document.
pub fn snippet(
    schema: &Schema,
    draft: &Draft,
    format: Format,
    destination: &Destination,
) -> Result<String, NoResource> {
    let (fields, documents) = (draft.fields(), || draft.bodies(schema).into_iter());
    let lines: Result<Vec<_>, _> = match format {
        Format::Yaml => return Ok(draft.yaml(schema)),
        Format::Path => fields.iter().map(|it| Ok(schema.path(&it.place))).collect(),
        Format::Jsonpath => fields.iter().map(|it| Ok(json_path(schema, it))).collect(),
        Format::Explain => {
            fields.iter().map(|it| explain(schema, &it.place, destination)).collect()
        }
        Format::Patch => {
            documents().map(|(root, body)| patch(schema, &root, &body, destination)).collect()
        }
    };
    Ok(lines?.join("\n"))
}

pub(super) fn documents(schema: &Schema, fields: &[Found]) -> Vec<(Place, Value)> {
    let mut documents: Vec<(Place, Value)> = Vec::new();
    for found in fields {
        let (root, body) = (Place::root(found.place.root), build(schema, found));
        match documents.iter_mut().find(|(known, _)| *known == root) {
            Some((_, document)) => unite(schema.node(root.root), document, body),
            None => documents.push((root, body)),
        }
    }
    documents
}

/// Makes a kind's body a manifest.
pub(super) fn with_header(schema: &Schema, root: &Place, body: Value) -> Value {
    let Some(kind) = schema.kind_of(root.root) else {
        return body;
    };
    let mut document = json!({"apiVersion": kind.api_version(), "kind": kind.name});
    if schema.stored_kind(root.root).is_some() {
        document["metadata"] = json!({"name": "example"});
    }
    unite(schema.node(root.root), &mut document, body);
    document
}

fn build(schema: &Schema, found: &Found) -> Value {
    let facts = Facts::at(schema, found.place.clone());
    let value = match &found.picks[found.place.fields.len()][..] {
        [] => placeholder::field(&facts, 0),
        picks => wrap(facts.node, picks, placeholder::element(&facts, 0)),
    };
    nest(schema, found, value)
}

/// Puts a field's value inside its ancestors.
pub(super) fn nest(schema: &Schema, found: &Found, mut value: Value) -> Value {
    let mut place = found.place.clone();
    while let Some(name) = place.fields.pop() {
        let facts = Facts::at(schema, place.clone());
        // An item cannot stand without its keys and required fields; other ancestors already exist.
        let mut parent = match facts.node.layers().any(Node::is_list) {
            true => placeholder::element(&facts, 0),
            false => Object::new().into(),
        };
        value::as_map(&mut parent).insert(name, value);
        value = wrap(facts.node, &found.picks[place.fields.len()], parent);
    }
    value
}

/// Each list and map around the node's element, outermost first, with what the path says of it.
fn picked<'s, 'p>(node: Node<'s>, picks: &'p [Pick]) -> Vec<(Node<'s>, Option<&'p Pick>)> {
    let mut picks = picks.iter().peekable();
    let mut picked = Vec::new();
    for layer in node.layers() {
        let pick = picks.next_if(|pick| matches!(pick, Pick::Key(_)) != layer.is_list());
        if layer.inner().is_some() || matches!(pick, Some(Pick::Key(_))) {
            picked.push((layer, pick));
        }
    }
    picked
}

fn wrap(node: Node, picks: &[Pick], element: Value) -> Value {
    let around = picked(node, picks).into_iter().rev();
    around.fold(element, |mut inner, (layer, pick)| match pick {
        Some(Pick::Key(key)) => json!({ key: inner }),
        Some(Pick::Match(pairs)) if inner.is_object() => {
            let declared = pairs.iter().filter(|(name, _)| layer.element().child(name).is_some());
            value::as_map(&mut inner).extend(declared.cloned());
            json!([inner])
        }
        _ if layer.is_list() => json!([inner]),
        _ => json!({"key": inner}),
    })
}

/// Adds one snippet to another. Items with the same keys become one.
fn unite(node: Node, document: &mut Value, addition: Value) {
    match (document, addition) {
        (Value::Object(map), Value::Object(additions)) => {
            for (key, addition) in additions {
                match (map.get_mut(&key), node.child(&key)) {
                    (Some(value), Some(child)) => unite(child, value, addition),
                    _ => drop(map.insert(key, addition)),
                }
            }
        }
        (Value::Array(items), Value::Array(additions)) => {
            for addition in additions {
                let is_twin =
                    |item: &&mut Value| node.keys().iter().all(|key| item[key] == addition[key]);
                match (items.iter_mut().find(is_twin), node.item()) {
                    (Some(twin), Some(item)) => unite(item, twin, addition),
                    _ => items.push(addition),
                }
            }
        }
        _ => {}
    }
}

fn json_path(schema: &Schema, found: &Found) -> String {
    let mut text = String::new();
    let names = found.place.fields.iter();
    for (depth, (name, node)) in
        (1..).zip(names.zip(schema.trail(&found.place).into_iter().skip(1)))
    {
        text += &format!(".{}", path::escape(name));
        let is_last = depth == found.place.fields.len();
        for (layer, pick) in picked(node, &found.picks[depth]) {
            text += &match pick {
                None if is_last => break,
                Some(Pick::Key(key)) => format!(".{}", path::escape(key)),
                Some(Pick::Index(index)) => format!("[{index}]"),
                // kubectl's JSONPath has no `&&`.
                Some(Pick::Match(pairs)) if !pairs.is_empty() => {
                    format!("[?(@.{}=={})]", pairs[0].0, pairs[0].1)
                }
                _ if layer.is_list() => "[*]".into(),
                _ => ".*".into(),
            };
        }
    }
    format!("{{{}}}", if text.is_empty() { "@" } else { &text })
}

fn resource<'s>(
    schema: &'s Schema,
    place: &Place,
) -> Result<(&'s crate::schema::Kind, &'s str), NoResource> {
    let kind = schema.kind_of(place.root);
    let resource = kind.and_then(|kind| Some((kind, kind.resource.as_ref()?.plural.as_str())));
    resource.ok_or_else(|| NoResource(schema.root_name(place.root).into()))
}

fn explain(
    schema: &Schema,
    place: &Place,
    destination: &Destination,
) -> Result<String, NoResource> {
    let (kind, plural) = resource(schema, place)?;
    let names = place.fields.iter().map(|name| path::escape(name));
    let path: Vec<_> = [plural.into()].into_iter().chain(names).collect();
    let version = format!("--api-version={}", kind.api_version());
    Ok(destination.kubectl(&["explain", &path.join("."), &version], &[]))
}

fn patch(
    schema: &Schema,
    root: &Place,
    body: &Value,
    destination: &Destination,
) -> Result<String, NoResource> {
    let (kind, plural) = resource(schema, root)?;
    let resource = match kind.group.as_str() {
        "" => plural.into(),
        group => format!("{plural}.{}.{group}", kind.version),
    };
    let format = if kind.custom { "merge" } else { "strategic" };
    let has_status = kind.resource.as_ref().is_some_and(|it| it.has_status);
    let status = (has_status && body.get("status").is_some()).then_some("--subresource=status");
    let json = write::json(body);
    let rest: Vec<_> = status.into_iter().chain(["-p", &json]).collect();
    Ok(destination.kubectl(&["patch", &resource, "NAME", "--type", format], &rest))
}
