//! One YAML document that grows as fields are marked.

use super::describe::Facts;
use super::{complete, placeholder, snippet};
use crate::schema::model::Scalar;
use crate::schema::{Found, Node, Place, Schema};
use crate::validation::value_problem;
use crate::value::{Input, Outline, Value, write};

const COMMENT_WIDTH: usize = 76;

#[derive(Debug, Clone, Default)]
pub struct Draft {
    /// Each field, with the value that the user gave its element.
    marks: Vec<(Found, Option<Value>)>,
    /// It is a whole manifest.
    pub is_complete: bool,
    /// Each field has its description above it.
    pub has_comments: bool,
}

impl Draft {
    pub fn of(fields: &[Found]) -> Self {
        Self {
            marks: fields.iter().map(|found| (found.clone(), None)).collect(),
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.marks.is_empty()
    }

    pub fn has(&self, place: &Place) -> bool {
        self.marks.iter().any(|(found, _)| found.place == *place)
    }

    pub fn fields(&self) -> Vec<Found> {
        self.marks.iter().map(|(found, _)| found.clone()).collect()
    }

    pub fn toggle(&mut self, place: &Place) {
        match self.has(place) {
            true => self.marks.retain(|(found, _)| found.place != *place),
            false => self.marks.push((place.clone().into(), None)),
        }
    }

    pub fn set(&mut self, place: &Place, value: Value) {
        match self.marks.iter_mut().find(|(found, _)| found.place == *place) {
            Some((_, old)) => *old = Some(value),
            None => self.marks.push((place.clone().into(), Some(value))),
        }
    }

    /// The same marks in another schema, as far as that has their fields.
    pub fn carried(&self, from: &Schema, to: &Schema) -> Self {
        let carry = |(found, value): &(Found, Option<Value>)| {
            let place =
                to.counterpart(from, &found.place).filter(|it| it.fields == found.place.fields)?;
            Some((place.into(), value.clone()))
        };
        Self { marks: self.marks.iter().filter_map(carry).collect(), ..*self }
    }

    /// The fields of each kind or type as one value, with no header.
    pub fn bodies(&self, schema: &Schema) -> Vec<(Place, Value)> {
        let mut bodies = snippet::documents(schema, &self.fields());
        bodies.iter_mut().for_each(|(root, body)| self.put_values(schema, root, body));
        bodies
    }

    pub fn manifests(&self, schema: &Schema) -> Vec<(Place, Value)> {
        let manifest = |(root, body): (Place, Value)| {
            let mut manifest = snippet::with_header(schema, &root, body);
            if self.is_complete {
                complete::complete(schema, &root, &mut manifest);
            }
            self.put_values(schema, &root, &mut manifest);
            (root, manifest)
        };
        self.bodies(schema).into_iter().map(manifest).collect()
    }

    /// Writes what the user set over the placeholders, in the first item of each list on the way.
    fn put_values(&self, schema: &Schema, root: &Place, document: &mut Value) {
        for (found, value) in self.marks.iter().filter(|(it, _)| it.place.root == root.root) {
            let Some(value) = value else { continue };
            let mut steps = schema.trail(&found.place).into_iter().zip(&found.place.fields);
            let slot = steps.try_fold(&mut *document, |at, (parent, name)| {
                let mut wrappers = parent.layers().filter(|layer| layer.inner().is_some());
                let element = wrappers.try_fold(at, |at, _| match at {
                    Value::Array(items) => items.first_mut(),
                    _ => at.as_object_mut()?.values_mut().next(),
                });
                element?.get_mut(name)
            });
            slot.into_iter().for_each(|slot| {
                *slot = placeholder::wrap(schema.node_at(&found.place), value.clone())
            });
        }
    }

    pub fn yaml(&self, schema: &Schema) -> String {
        let document = |(root, manifest): (Place, Value)| match write::yaml(&manifest) {
            yaml if self.has_comments => commented(&Facts::at(schema, root), yaml),
            yaml => yaml,
        };
        self.manifests(schema).into_iter().map(document).collect::<Vec<_>>().join("---\n")
    }
}

/// The values to choose from, if the field has only a few.
pub fn choices(node: Node) -> Vec<Value> {
    match node.element().scalar() {
        Some(Scalar::Boolean) => vec![true.into(), false.into()],
        _ => node.allowed().cloned().collect(),
    }
}

/// What the user typed, as a value for the field's element; or why it is none.
pub fn parse_value(node: Node, typed: &str) -> Result<Value, String> {
    let element = node.element();
    let is_text = element.scalar() == Some(Scalar::String) && !element.is_int_or_string()
        || element.label() == "Quantity";
    let value = match is_text {
        true => typed.into(),
        false => {
            let documents = Input::new("", typed).documents().map_err(|error| error.cause)?;
            documents.into_iter().next().ok_or("type a value")?.value
        }
    };
    value_problem(element, &value).map_or(Ok(value), |problem| Err(problem.message()))
}

/// Puts the first sentence of each field's description above it.
fn commented(root: &Facts, yaml: String) -> String {
    fn collect(facts: &Facts, outline: &Outline, comments: &mut Vec<(usize, String)>) {
        for child in &outline.children {
            let field = facts.child(&child.name);
            let is_header = facts.field.is_none()
                && matches!(child.name.as_str(), "apiVersion" | "kind" | "metadata");
            if let Some(prose) = field.as_ref().and_then(Facts::prose).filter(|_| !is_header) {
                let text = prose.text.split_whitespace().collect::<Vec<_>>().join(" ");
                let sentence = text.split_inclusive(". ").next().unwrap_or_default();
                comments.push((child.position.line, sentence.replace(write::is_unprintable, " ")));
            }
            collect(field.as_ref().unwrap_or(facts), child, comments);
        }
    }
    let (input, mut comments) = (Input::new("", yaml), Vec::new());
    for document in input.documents().unwrap_or_default() {
        collect(root, input.outline(&document), &mut comments);
    }
    let (mut lines, mut comments) = (Vec::new(), comments.into_iter().peekable());
    for (number, line) in (1..).zip(input.text.lines()) {
        let lead = format!("{:1$}# ", "", line.len() - line.trim_start().len());
        let options = textwrap::Options::new(COMMENT_WIDTH)
            .initial_indent(&lead)
            .subsequent_indent(&lead)
            .break_words(false);
        let sentences = std::iter::from_fn(|| comments.next_if(|(at, _)| *at == number));
        lines.extend(sentences.map(|(_, sentence)| textwrap::fill(sentence.trim_end(), &options)));
        lines.push(line.into());
    }
    lines.join("\n") + "\n"
}
