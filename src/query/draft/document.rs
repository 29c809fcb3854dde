//! One document of a draft: what the user stated, among placeholders.

use serde_json::json;

use super::comments::Comments;
use super::mark::Mark;
use super::{complete, mend};
use crate::fieldpath::{Path, Step, within};
use crate::query::describe::Facts;
use crate::query::{placeholder, snippet};
use crate::schema::path::Token;
use crate::schema::{Node, Pick};
use crate::validation::is_label;
use crate::value::{self, Value};

pub struct Document<'s> {
    pub root: Facts<'s>,
    pub value: Value,
    pub comments: Comments,
    pub wishes: Wishes,
    /// It came from an editor, so nothing is added to it but marks.
    is_written: bool,
}

/// What completing a document may not undo.
#[derive(Default)]
pub struct Wishes {
    /// The values that the user gave.
    stated: Vec<Path>,
    marked: Vec<Path>,
    name: Option<String>,
}

impl Wishes {
    pub fn is_stated(&self, path: &[Step]) -> bool {
        self.stated.iter().any(|it| path.starts_with(it))
    }

    /// Whether the user stated or marked it, or something inside it.
    pub fn is_wanted(&self, path: &[Step]) -> bool {
        self.is_stated(path)
            || self.stated.iter().chain(&self.marked).any(|it| it.starts_with(path))
    }

    /// Puts the user's name in place of the placeholder.
    pub fn rename(&self, value: &mut Value, path: &mut Path) {
        let Some(name) = &self.name else { return };
        match value {
            _ if self.is_stated(path) => {}
            Value::String(text) if text == placeholder::NAME => text.clone_from(name),
            Value::String(text) if text == "example:1" => *text = format!("{name}:1"),
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    within(path, Step::Index(index), |path| self.rename(item, path));
                }
            }
            Value::Object(map) => {
                for (key, child) in map {
                    within(path, Step::field(key), |path| self.rename(child, path));
                }
            }
            _ => {}
        }
    }

    fn state_all(&mut self, value: &Value, path: &mut Path) {
        if !value::is_container(value) {
            self.stated.push(path.clone());
        }
        for (index, item) in value::items(value).iter().enumerate() {
            within(path, Step::Index(index), |path| self.state_all(item, path));
        }
        for (key, child) in value::entries(value) {
            within(path, Step::field(key), |path| self.state_all(child, path));
        }
    }

    /// The item that has these keys; or else the first whose keys are made up; or else a new one.
    fn index_of(&self, list: &Value, path: &Path, keys: &[(String, Value)]) -> usize {
        let items = value::items(list);
        let is_free = |&index: &usize| {
            let key = |name: &str| [&path[..], &[Step::Index(index), Step::field(name)]].concat();
            keys.iter().all(|(name, _)| !self.is_stated(&key(name)))
        };
        let twin = items.iter().position(|it| keys.iter().all(|(name, value)| it[name] == *value));
        twin.or_else(|| (0..items.len()).find(is_free)).unwrap_or(items.len())
    }
}

impl<'s> Document<'s> {
    pub fn new(root: Facts<'s>, has_header: bool) -> Self {
        let value = match root.schema.kind_of(root.place.root) {
            Some(_) if has_header => snippet::with_header(root.schema, &root.place, json!({})),
            _ => Value::Null,
        };
        let (comments, wishes) = Default::default();
        Self { root, value, comments, wishes, is_written: false }
    }

    pub fn written(root: Facts<'s>, value: Value, comments: Comments) -> Self {
        let mut wishes = Wishes::default();
        wishes.state_all(&value, &mut Path::new());
        Self { root, value, comments, wishes, is_written: true }
    }

    /// `is_deepest` says that no other mark lies inside this one.
    pub fn add(&mut self, mark: &Mark, is_deepest: bool) -> Option<()> {
        let (mut facts, mut node) = (self.root.clone(), self.root.node);
        let (mut at, mut path) = (&mut self.value, Path::new());
        let mut example = None;
        for step in mark.steps(facts.schema) {
            match step {
                Token::Name(name) => {
                    facts = facts.child(&name)?;
                    (node, example) = (facts.node, facts.example());
                    path.push(Step::field(&name));
                    at = value::as_map(at).entry(name).or_insert(Value::Null);
                }
                Token::Pick(Pick::Key(key)) => {
                    (node, example) = (node.child(&key)?, example.and_then(|it| it.get(&key)));
                    path.push(Step::field(&key));
                    at = value::as_map(at).entry(key).or_insert(Value::Null);
                }
                Token::Pick(pick) => {
                    node = node.item()?;
                    let (index, mut keys) = match pick {
                        Pick::Match(keys) => (self.wishes.index_of(at, &path, &keys), keys),
                        Pick::Index(index) => (index, Vec::new()),
                        _ => (0, Vec::new()),
                    };
                    let mut items = value::items(at).to_vec();
                    items.extend((items.len()..=index).map(|variant| item(&facts, node, variant)));
                    *at = items.into();
                    (at, example) = (&mut at[index], example.and_then(|it| it.get(index)));
                    path.push(Step::Index(index));
                    keys.retain(|(name, _)| node.child(name).is_some());
                    for (name, key) in keys {
                        self.wishes.stated.push([&path[..], &[Step::field(&name)]].concat());
                        value::as_map(at).insert(name, key);
                    }
                }
            }
        }
        if let Some(value) = &mark.value {
            *at = value.clone();
            self.wishes.stated.push(path);
            return Some(());
        }
        let made_up = match path.last() {
            Some(Step::Field(name)) if name == facts.name() => placeholder::field(&facts, 0),
            _ => item(&facts, node, 0),
        };
        match example {
            Some(example) if is_deepest && !self.wishes.is_wanted(&path) => *at = example.clone(),
            _ if at.is_null() && (is_deepest || !node.fields().is_empty()) => *at = made_up,
            _ if at.is_object() && !node.fields().is_empty() => {
                for (name, required) in value::entries(&made_up) {
                    value::as_map(at).entry(name).or_insert(required.clone());
                }
            }
            _ => {}
        }
        self.wishes.marked.push(path);
        Some(())
    }

    pub fn finish(&mut self, name: Option<&str>, is_complete: bool) {
        let is_complete = is_complete && !self.is_written;
        if is_complete {
            complete::complete(&self.root, &mut self.value);
        }
        mend::choose_types(&self.root, &mut self.value, &mut Path::new(), &self.wishes);
        if let Some(name) = name {
            if let Some(own) = self.value.pointer_mut("/metadata/name") {
                *own = name.into();
                self.wishes.stated.push(crate::fieldpath::fields(&["metadata", "name"]));
            }
            // Most other names have to be DNS labels.
            self.wishes.name = is_label(name).then(|| name.into());
            self.wishes.rename(&mut self.value, &mut Path::new());
        }
        if is_complete {
            complete::label_template(&mut self.value);
            mend::mend(self);
            complete::put_in_order(&mut self.value);
        }
    }
}

/// A made-up value for one of the field's layers. Its keys differ by `variant`, but for defaults.
fn item(facts: &Facts, layer: Node, variant: usize) -> Value {
    let mut element = placeholder::element(facts, variant);
    for child in facts.children() {
        if let Some(made_up) = element.get_mut(child.name())
            && child.default().is_some()
        {
            *made_up = placeholder::field(&child, 0);
        }
    }
    placeholder::wrap(layer, element)
}
