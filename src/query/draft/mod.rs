//! YAML documents that grow as fields are marked.

mod comments;
mod complete;
mod document;
mod items;
mod mark;
mod mend;

pub use mark::Mark;

use self::comments::Comments;
use self::document::Document;
use super::describe::Facts;
use crate::schema::{Found, Pick, Place, Schema, TypeId};
use crate::value::{self, Input, ReadError, Value, write};

#[derive(Debug, Clone, Default)]
pub struct Draft {
    marks: Vec<Mark>,
    /// The text as it came back from an editor. Later marks are added to it.
    edited: Option<Edited>,
    /// For lists and maps of structs, the item that new marks go into, if that is not the first.
    current: Vec<(Mark, Pick)>,
    /// It takes the place of the placeholder name, in all documents.
    pub name: Option<String>,
    /// It is a whole manifest.
    pub is_complete: bool,
    /// Each field has its description above it.
    pub has_comments: bool,
}

#[derive(Debug, Clone)]
struct Edited {
    input: Input,
    /// The type of a document that names none.
    ty: TypeId,
}

impl Draft {
    pub fn of(fields: &[Found]) -> Self {
        let mut draft = Self::default();
        for mut found in fields.iter().cloned() {
            // A pasted path has the indices of some other object.
            let picks = found.picks.iter_mut().flatten();
            picks.filter(|it| matches!(it, Pick::Index(_))).for_each(|it| *it = Pick::Any);
            draft.marks.push(Mark { found, value: None });
        }
        draft
    }

    pub fn is_empty(&self) -> bool {
        self.marks.is_empty() && self.edited.is_none()
    }

    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    pub fn fields(&self) -> Vec<Found> {
        self.marks.iter().map(|mark| mark.found.clone()).collect()
    }

    /// The kind or type that was worked on last.
    pub fn root(&self) -> Option<TypeId> {
        self.marks.last().map(|it| it.found.place.root).or(self.edited.as_ref().map(|it| it.ty))
    }

    /// Adds the mark, in place of an earlier one of the same value.
    pub fn set(&mut self, schema: &Schema, mark: Mark) {
        if mark.found.place.fields == ["metadata", "name"]
            && let Some(Value::String(name)) = &mark.value
        {
            self.name = Some(name.clone());
        }
        match self.marks.iter_mut().find(|it| it.is_at(schema, &mark)) {
            Some(earlier) => *earlier = mark,
            None => self.marks.push(mark),
        }
    }

    /// Takes the text in place of all marks. `ty` is the type of a document that names none.
    pub fn replace(&mut self, input: Input, ty: TypeId) {
        let edited = Some(Edited { input, ty });
        *self = Self { edited, is_complete: self.is_complete, ..Self::default() };
    }

    /// Why nothing can be added to the edited text, if that is so.
    pub fn obstacle(&self) -> Option<ReadError> {
        self.edited.as_ref()?.input.documents().err()
    }

    /// The same in another schema, as far as that has the fields.
    pub fn carried(&self, from: &Schema, to: &Schema) -> Self {
        let carry = |mark: &Mark| {
            let mut mark = mark.clone();
            let place = to.counterpart(from, &mark.found.place)?;
            let is_whole = place.fields == mark.found.place.fields;
            mark.found.place = place;
            is_whole.then_some(mark)
        };
        let edited = self.edited.clone().map(|Edited { input, ty }| {
            let ty = to.counterpart(from, &Place::root(ty)).map_or(TypeId::DEDUCED, |it| it.root);
            Edited { input, ty }
        });
        let marks = self.marks.iter().filter_map(carry).collect();
        Self { marks, edited, current: Vec::new(), name: self.name.clone(), ..*self }
    }

    /// One for each document of the edited text, and for each other kind or type with a mark.
    fn documents<'s>(&self, schema: &'s Schema, has_header: bool) -> Vec<Document<'s>> {
        let mut documents = Vec::new();
        if let Some(Edited { input, ty }) = &self.edited {
            for written in input.documents().unwrap_or_default() {
                let [version, kind] =
                    ["apiVersion", "kind"].map(|it| value::text(&written.value[it]));
                let root = match schema.kind(version, kind) {
                    Some(kind) => kind.ty,
                    None if kind.is_empty() => *ty,
                    None => TypeId::DEDUCED,
                };
                let comments = Comments::of(input, &written);
                documents.push(Document::written(
                    Facts::root(schema, root),
                    written.value,
                    comments,
                ));
            }
        }
        for mark in &self.marks {
            let root = mark.found.place.root;
            let index = documents.iter().position(|it| it.root.place.root == root);
            let index = index.unwrap_or_else(|| {
                documents.push(Document::new(Facts::root(schema, root), has_header));
                documents.len() - 1
            });
            let is_deepest = !self.marks.iter().any(|other| other.is_below(schema, mark));
            let _ = documents[index].add(mark, is_deepest);
        }
        for document in &mut documents {
            document.finish(self.name.as_deref(), self.is_complete && has_header);
        }
        documents
    }

    /// The fields of each kind or type as one value, with no header.
    pub fn bodies(&self, schema: &Schema) -> Vec<(Place, Value)> {
        self.documents(schema, false).into_iter().map(|it| (it.root.place, it.value)).collect()
    }

    pub fn yaml(&self, schema: &Schema) -> String {
        let is_untouched = self.marks.is_empty() && self.name.is_none() && !self.has_comments;
        if let Some(edited) = self.edited.as_ref().filter(|_| is_untouched) {
            return edited.input.text.clone();
        }
        let text = |document: Document| {
            let described = self.has_comments.then_some(&document.root);
            document.comments.put_into(write::yaml(&document.value), described)
        };
        self.documents(schema, true).into_iter().map(text).collect::<Vec<_>>().join("---\n")
    }
}

/// A list or map with what its items or fields cannot do without. It is empty if that is nothing.
pub fn required_value(facts: &Facts) -> Value {
    match facts.node.fields().is_empty() {
        true if facts.node.is_list() => Value::Array(Vec::new()),
        true => value::Object::new().into(),
        false => super::placeholder::field(facts, 0),
    }
}
