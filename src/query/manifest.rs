//! A file of manifests, line by line: which field each line sets, and who owns it.

use std::sync::Arc;

use super::validate::{self, Finding, Report};
use crate::fieldpath::{Path, Step};
use crate::merge::Ownership;
use crate::schema::{Node, Place, Schema};
use crate::value::{self, Input, Outline, ReadError, Value};

#[derive(Debug, Clone, Default)]
pub struct SourceLine {
    pub text: String,
    /// The field that the line sets. Where the schema lacks it, the nearest one above.
    pub place: Option<Place>,
    pub owners: Vec<String>,
    /// The fields that could stand beside it, and do not.
    pub unset_siblings: Arc<[String]>,
    /// The text with a Secret's values masked, if it holds any.
    pub masked: Option<String>,
    /// It has a key or an item of its own, and is not the rest of a longer value.
    starts_value: bool,
}

pub struct Manifest {
    pub name: String,
    pub lines: Vec<SourceLine>,
    pub report: Report,
}

impl Manifest {
    pub fn new(schema: &Schema, input: &Input) -> Result<Self, ReadError> {
        let line = |(text, masked): (&str, &str)| SourceLine {
            text: text.into(),
            masked: (masked != text).then(|| masked.into()),
            ..SourceLine::default()
        };
        let mut lines: Vec<_> = input.text.lines().zip(input.masked().lines()).map(line).collect();
        for document in input.documents()? {
            for object in document.objects() {
                let kind = schema.kind(
                    value::text(&object.value["apiVersion"]),
                    value::text(&object.value["kind"]),
                );
                let Some(root) = kind.map(|kind| kind.ty) else { continue };
                let mut walk = Walk {
                    lines: &mut lines,
                    ownership: Ownership::of(schema.node(root), &object.value),
                    path: Path::new(),
                };
                walk.children(
                    input.outline(&object).closest(object.within()),
                    Some(schema.node(root)),
                    &object.value,
                    &Place::root(root),
                );
            }
        }
        for index in 1..lines.len() {
            let (before, line) = (&lines[index - 1], &lines[index]);
            if !line.starts_value && !line.text.starts_with("---") {
                let (text, masked) = (line.text.clone(), line.masked.clone());
                lines[index] = SourceLine { text, masked, starts_value: false, ..before.clone() };
            }
        }
        Ok(Self { name: input.name.clone(), lines, report: validate::validate(schema, input)? })
    }

    /// The problems of the line with this index.
    pub fn findings(&self, index: usize) -> &[Finding] {
        let findings = &self.report.findings;
        let start = findings.partition_point(|it| it.position.line <= index);
        &findings[start..findings.partition_point(|it| it.position.line <= index + 1)]
    }
}

struct Walk<'w> {
    lines: &'w mut [SourceLine],
    ownership: Ownership<'w>,
    path: Path,
}

impl Walk<'_> {
    fn children(&mut self, outline: &Outline, node: Option<Node>, value: &Value, place: &Place) {
        let fields = node.and_then(Node::map).map_or(&[][..], |map| &map.fields);
        let unset = fields.iter().filter(|field| value.get(&field.name).is_none());
        let unset: Arc<[_]> = unset.map(|field| field.name.clone()).collect();
        for (index, child) in outline.children.iter().enumerate() {
            let (step, inner, below) = match value {
                Value::Array(_) => (Step::Index(index), &value[index], node.and_then(Node::item)),
                _ => (
                    Step::field(&child.name),
                    &value[&child.name],
                    node.and_then(|it| it.child(&child.name)),
                ),
            };
            let is_field =
                value.is_object() && node.is_some_and(|it| it.field(&child.name).is_some());
            let place = if is_field { place.child(&child.name) } else { place.clone() };
            self.path.push(step);
            if let Some(line) = self.lines.get_mut(child.position.line - 1) {
                // Of the keys on one line the first speaks for it, but not the dash of an item.
                if !line.starts_value {
                    line.starts_value = value.is_object() || child.children.is_empty();
                    (line.place, line.owners) =
                        (Some(place.clone()), self.ownership.owners(&self.path));
                    line.unset_siblings.clone_from(&unset);
                }
            }
            self.children(child, below, inner, &place);
            self.path.pop();
        }
    }
}

/// What the explorer's argument turned out to be.
pub enum Subject {
    /// With a note on what else the PATH could have meant.
    Tree(Option<Place>, Option<String>),
    Manifest(Manifest),
}
