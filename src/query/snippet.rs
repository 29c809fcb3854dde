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

/// Makes a kind's body a manifest.
pub(super) fn with_header(schema: &Schema, root: &Place, body: Value) -> Value {
    let Some(kind) = schema.kind_of(root.root) else {
        return body;
    };
    let mut document = json!({"apiVersion": kind.api_version(), "kind": kind.name});
    if schema.stored_kind(root.root).is_some() {
        document["metadata"] = json!({"name": placeholder::NAME});
    }
    json_patch::merge(&mut document, &body);
    document
}

/// Puts a field's value inside its ancestors.
pub(super) fn nest(schema: &Schema, mut place: Place, mut value: Value) -> Value {
    while let Some(name) = place.fields.pop() {
        let facts = Facts::at(schema, place.clone());
        // An item cannot stand without its keys and required fields; other ancestors already exist.
        let mut parent = match facts.node.layers().any(Node::is_list) {
            true => placeholder::element(&facts, 0),
            false => Object::new().into(),
        };
        value::as_map(&mut parent).insert(name, value);
        value = placeholder::wrap(facts.node, parent);
    }
    value
}

/// Each list and map around the node's element, outermost first, with what the path says of it.
pub(super) fn picked<'s, 'p>(
    node: Node<'s>,
    picks: &'p [Pick],
) -> Vec<(Node<'s>, Option<&'p Pick>)> {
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
