//! What could be typed at the cursor. The word there is first replaced by a marker, so that the
//! document reads as it will once the word is whole.

use std::ops::Range;

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTag, CompletionTextEdit, Documentation,
    InsertTextFormat, InsertTextMode, Position, TextEdit,
};
use serde_json::json;

use super::positions::Positions;
use super::{Buffer, hover};
use crate::fieldpath::Step;
use crate::query::describe::Facts;
use crate::query::location::Location;
use crate::query::repository::Skip;
use crate::query::{draft, everyday, placeholder};
use crate::schema::{Kind, Schema};
use crate::validation::checks_at;
use crate::value::{self, Input, Value, write};

const MARKER: &str = "fieldguide-cursor";

/// The word at the cursor, and what stands around it.
struct Word<'t> {
    span: Range<usize>,
    before: &'t str,
    after: &'t str,
}

impl<'t> Word<'t> {
    fn at(text: &'t str, line: Range<usize>, offset: usize) -> Self {
        let is_edge = |c: char| c.is_whitespace() || ":,{}[]\"'#".contains(c);
        let start = line.start + text[line.start..offset].trim_end_matches(|c| !is_edge(c)).len();
        let end = text[offset..line.end].find(is_edge).map_or(line.end, |at| offset + at);
        Self { span: start..end, before: &text[line.start..start], after: &text[end..line.end] }
    }

    fn has_colon(&self) -> bool {
        self.after.trim_start_matches(['"', '\'']).starts_with(':')
    }

    /// Whether only indentation and dashes stand before it.
    fn starts_line(&self) -> bool {
        self.before.trim_start_matches([' ', '-']).is_empty()
    }

    fn may_be_key(&self) -> bool {
        self.has_colon() || self.starts_line() || self.before.trim_end().ends_with(['{', ','])
    }
}

struct Completer<'c> {
    location: Location<'c>,
    word: Word<'c>,
    range: lsp_types::Range,
    line_break: &'static str,
    takes_snippets: bool,
}

pub fn at(
    schema: &Schema,
    buffer: &Buffer,
    position: Position,
    takes_snippets: bool,
) -> Vec<CompletionItem> {
    let text = &buffer.input.text;
    // A new file is no manifest yet.
    let is_new = text.trim().lines().count() <= 1;
    if buffer.setting.as_ref().is_err_and(|skip| *skip != Skip::Other || !is_new) {
        return Vec::new();
    }
    let positions = Positions::new(text);
    let offset = positions.offset(position);
    let word = Word::at(text, positions.line_around(offset), offset);
    if word.before.trim_start().starts_with('#')
        || word.before.contains(" #")
        || word.before.ends_with(':')
    {
        return Vec::new();
    }
    let colon = if word.may_be_key() && !word.has_colon() { ": " } else { "" };
    let marked =
        Input::new("", [&text[..word.span.start], MARKER, colon, &text[word.span.end..]].concat());
    let (input, objects) = hover::objects_around(&marked, word.span.start);
    let Some(location) = Location::find(schema, &input, &objects, word.span.start + 1) else {
        return Vec::new();
    };
    let (range, line_break) =
        (positions.range(word.span.clone()), if text.contains("\r\n") { "\r\n" } else { "\n" });
    let completer = Completer { location, word, range, line_break, takes_snippets };
    let Location { path, object, .. } = &completer.location;
    match path.split_last() {
        Some((Step::Field(key), holder)) if key == MARKER => completer.keys(holder),
        _ if crate::fieldpath::get(object, path).is_some_and(|it| it == MARKER) => {
            completer.values(path)
        }
        _ => Vec::new(),
    }
}

impl Completer<'_> {
    fn item(&self, label: &str, kind: CompletionItemKind, text: String) -> CompletionItem {
        CompletionItem {
            label: label.into(),
            kind: Some(kind),
            text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(self.range, text))),
            ..CompletionItem::default()
        }
    }

    fn keys(&self, holder: &[Step]) -> Vec<CompletionItem> {
        let Location { object, kind, .. } = self.location;
        if kind.is_none() && holder.is_empty() {
            let is_fresh = value::entries(object).all(|(key, _)| {
                [MARKER, "apiVersion", "kind", "metadata", "spec"].contains(&key.as_str())
            });
            let unset = ["apiVersion", "kind"]
                .into_iter()
                .filter(|key| is_fresh && object.get(key).is_none());
            let colon = if self.word.has_colon() { "" } else { ": " };
            return unset
                .map(|key| self.item(key, CompletionItemKind::FIELD, format!("{key}{colon}")))
                .collect();
        }
        match self.location.node_at(holder) {
            // What looked like a key is an item of a list of scalars.
            Some(node)
                if node.scalar().is_some() && matches!(holder.last(), Some(Step::Index(_))) =>
            {
                self.values(holder)
            }
            Some(node) if node.is_map() && node.inner().is_some() => self.map_keys(holder),
            _ => self.location.unset_at(holder).iter().map(|it| self.field(it)).collect(),
        }
    }

    fn map_keys(&self, map: &[Step]) -> Vec<CompletionItem> {
        let Location { schema, object, .. } = self.location;
        let facts = self.location.kind.map(|kind| Facts::at(schema, schema.place_of(kind.ty, map)));
        let example =
            facts.filter(|it| it.node.element().label() == "Quantity").and_then(|it| it.example());
        let unset = example.into_iter().flat_map(value::entries).filter(|(key, _)| {
            crate::fieldpath::get(object, map).is_some_and(|it| it.get(key).is_none())
        });
        unset
            .map(|(key, _)| {
                self.item(
                    key,
                    CompletionItemKind::FIELD,
                    format!("{key}{}", if self.word.has_colon() { "" } else { ": " }),
                )
            })
            .collect()
    }

    fn field(&self, facts: &Facts) -> CompletionItem {
        let key = write::string(facts.name());
        let is_block = self.word.starts_line() && self.word.after.trim().is_empty();
        let (text, is_snippet) = match facts.node.is_list() || facts.node.is_map() {
            _ if self.word.has_colon() => (key, false),
            true if is_block => (self.block(facts), self.takes_snippets),
            _ => (format!("{key}: "), false),
        };
        let rank = if facts.is_deprecated() || facts.is_gated() {
            2
        } else {
            usize::from(!facts.is_required())
        };
        CompletionItem {
            detail: Some(facts.node.label() + if facts.is_required() { ", required" } else { "" }),
            documentation: Some(Documentation::MarkupContent(hover::markdown(facts))),
            sort_text: Some(format!("{rank}{}", facts.name())),
            tags: facts.is_deprecated().then(|| vec![CompletionItemTag::DEPRECATED]),
            insert_text_format: is_snippet.then_some(InsertTextFormat::SNIPPET),
            insert_text_mode: Some(if is_snippet {
                InsertTextMode::ADJUST_INDENTATION
            } else {
                InsertTextMode::AS_IS
            }),
            ..self.item(facts.name(), CompletionItemKind::FIELD, text)
        }
    }

    /// A list or map with its required children, on lines of their own.
    fn block(&self, facts: &Facts) -> String {
        let value = draft::required_value(facts);
        // An editor indents a snippet's lines as far as the cursor's own line, but no plain text's.
        let own = self.word.before.len() - self.word.before.trim_start().len();
        let margin = " ".repeat(self.word.before.len() - if self.takes_snippets { own } else { 0 });
        let line_break = format!("{}{margin}", self.line_break);
        let yaml = write::yaml(&json!({facts.name(): value}));
        if value::is_hollow(&value)
            || value::children(&value).all(value::is_hollow) && value.is_array()
        {
            let key = self.escaped(&write::string(facts.name()));
            return format!("{key}:{line_break}{}", if facts.node.is_list() { "- " } else { "  " });
        }
        let stop = |(number, line): (usize, &str)| match line
            .split_once(": ")
            .filter(|_| self.takes_snippets)
        {
            Some((key, made_up)) => {
                format!("{}: ${{{number}:{}}}", self.escaped(key), self.escaped(made_up))
            }
            None => self.escaped(line),
        };
        yaml.lines().enumerate().map(stop).collect::<Vec<_>>().join(&line_break)
    }

    fn escaped(&self, text: &str) -> String {
        let signs = ['\\', '$', '}'].into_iter().filter(|_| self.takes_snippets);
        signs.fold(text.into(), |text: String, sign| text.replace(sign, &format!("\\{sign}")))
    }

    fn values(&self, path: &[Step]) -> Vec<CompletionItem> {
        let Location { schema, object, kind, .. } = self.location;
        let stored =
            || schema.kinds().iter().filter(|it| it.resource.as_ref().is_some_and(|it| it.served));
        let [version, name] = ["apiVersion", "kind"].map(|key| value::text(&object[key]));
        let ranked = |(rank, item): (usize, CompletionItem)| CompletionItem {
            sort_text: Some(format!("{rank:04}")),
            ..item
        };
        let mut items = Vec::new();
        match path {
            [Step::Field(key)] if key == "kind" => {
                let mut kinds: Vec<&Kind> = stored()
                    .filter(|it| version.is_empty() || it.api_version() == version)
                    .collect();
                kinds.dedup_by_key(|it| (&it.group, &it.name));
                kinds.sort_by_key(|kind| {
                    everyday::kinds(schema).all(|(_, it)| it.name != kind.name)
                });
                items.extend(kinds.into_iter().map(|it| self.kind(it, version.is_empty())));
            }
            [Step::Field(key)] if key == "apiVersion" => {
                let is_known = stored().any(|it| it.name == name);
                for version in
                    stored().filter(|it| !is_known || it.name == name).map(Kind::api_version)
                {
                    if items.iter().all(|it: &CompletionItem| it.label != version) {
                        items.push(self.item(
                            &version,
                            CompletionItemKind::MODULE,
                            version.clone(),
                        ));
                    }
                }
            }
            _ if let Some(kind) = kind.filter(|_| self.location.node_at(path).is_some()) => {
                let place = schema.place_of(kind.ty, path);
                let names = checks_at(schema, &place).names_in(object, path);
                let choices = placeholder::choices(&Facts::at(schema, place));
                items.extend(
                    choices.iter().map(|it| self.value(it, CompletionItemKind::ENUM_MEMBER)),
                );
                items.extend(
                    names.into_iter().map(|it| self.value(it, CompletionItemKind::REFERENCE)),
                );
            }
            _ => {}
        }
        items.into_iter().enumerate().map(ranked).collect()
    }

    fn value(&self, value: &Value, kind: CompletionItemKind) -> CompletionItem {
        let label = value.as_str().map_or_else(|| value.to_string(), Into::into);
        let is_quoted = self.word.before.ends_with(['"', '\'']);
        self.item(&label, kind, if is_quoted { label.clone() } else { write::inline(value) })
    }

    /// With its `apiVersion` on the line above, if the document lacks one.
    fn kind(&self, kind: &Kind, adds_version: bool) -> CompletionItem {
        let line = Position::new(self.range.start.line, 0);
        let version = TextEdit::new(
            lsp_types::Range::new(line, line),
            format!("apiVersion: {}{}", kind.api_version(), self.line_break),
        );
        let is_missing = adds_version
            && self.location.object.get("apiVersion").is_none()
            && self.word.before.starts_with("kind");
        CompletionItem {
            detail: Some(kind.api_version()),
            documentation: Some(Documentation::String(everyday::summary(
                self.location.schema,
                kind,
            ))),
            additional_text_edits: is_missing.then(|| vec![version]),
            ..self.item(&kind.name, CompletionItemKind::CLASS, kind.name.clone())
        }
    }
}
