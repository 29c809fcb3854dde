//! Splits a file as kubectl does: JSON values first, then YAML between `---`. Nothing is parsed for
//! that, so that a large file can be read a piece at a time, and on several threads.

use std::ops::Range;
use std::sync::Arc;

use memchr::memmem;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use serde_json::value::RawValue;

use super::yaml::{self, Aliases};
use super::{Input, Position, ReadError, Value, text};

/// From this size on, each item of a `kind: List` is a piece.
const LONG_LIST: usize = 256 << 10;
/// Up to this size, one that may have anchors stays whole.
const LONGEST_WITH_ANCHORS: usize = 8 << 20;

/// The text of a document, or of one item of a long list of objects.
#[derive(Debug, Clone)]
pub struct Piece {
    pub range: Range<usize>,
    pub start: Position,
    pub(super) form: Form,
    /// For an item, its list's `apiVersion` and `kind`.
    pub(super) list: Option<Arc<Value>>,
}

#[derive(Debug, Clone)]
pub(super) enum Form {
    Json,
    /// With JSON's complaint, if the text opens like JSON and is none.
    Yaml(Option<Arc<ReadError>>),
    /// It starts with its dash.
    YamlItem,
    Flaw(Arc<ReadError>),
}

struct Splitter<'i> {
    input: &'i Input,
    splits_lists: bool,
    pieces: Vec<Piece>,
}

impl Input {
    /// In the order of the text. Of a long list, only the items are among them.
    pub fn pieces(&self) -> Vec<Piece> {
        split(self, true)
    }
}

pub(super) fn split(input: &Input, splits_lists: bool) -> Vec<Piece> {
    let mut splitter = Splitter { input, splits_lists, pieces: Vec::new() };
    let (first, json_error) = splitter.leading_json();
    let (text, mut start, form) =
        (input.text.as_str(), first, Form::Yaml(json_error.map(Arc::new)));
    let later = memmem::find_iter(&text.as_bytes()[first..], "\n---").map(|at| first + at + 1);
    for separator in text[first..].starts_with("---").then_some(first).into_iter().chain(later) {
        let line = text[separator..].split_inclusive('\n').next().unwrap_or_default();
        let rest = line[3..].trim();
        if !rest.is_empty() && !rest.starts_with('#') {
            let cause = "only a comment may follow `---` on its line";
            let flaw = input.error_at(input.position_of(separator), cause.into());
            splitter.push(start..text.len(), Form::Flaw(flaw.into()), None);
            return splitter.pieces;
        }
        splitter.yaml(start..separator, &form);
        start = separator + line.len();
    }
    splitter.yaml(start..text.len(), &form);
    splitter.pieces
}

fn as_list(header: &Value) -> Option<Arc<Value>> {
    let is_list = text(&header["kind"]).ends_with("List");
    is_list.then(|| json!({"apiVersion": header["apiVersion"], "kind": header["kind"]}).into())
}

impl Splitter<'_> {
    fn push(&mut self, range: Range<usize>, form: Form, list: Option<Arc<Value>>) {
        let last = self.pieces.last().map_or((0, Position::START), |it| (it.range.start, it.start));
        let start = last.1.past(&self.input.text[last.0..range.start]);
        self.pieces.push(Piece { range, start, form, list });
    }

    /// Takes the JSON values that the text starts with, and returns where they end.
    fn leading_json(&mut self) -> (usize, Option<ReadError>) {
        let text = self.input.text.as_str();
        let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        let mut end = 0;
        while text[end..].trim_start().starts_with(['{', '[']) {
            match stream.next() {
                Some(Ok(_)) => {
                    let range = end..stream.byte_offset();
                    end = range.end;
                    if self.json_items(&range).is_none() {
                        self.push(range, Form::Json, None);
                    }
                }
                Some(Err(error)) => return (end, json_error(self.input, end, &error)),
                None => break,
            }
        }
        (end, None)
    }

    fn json_items(&mut self, range: &Range<usize>) -> Option<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct List<'t> {
            api_version: Option<String>,
            kind: String,
            #[serde(borrow)]
            items: Vec<&'t RawValue>,
        }
        if !self.splits_lists || range.len() < LONG_LIST {
            return None;
        }
        let text = self.input.text.as_str();
        let List { api_version, kind, items } = serde_json::from_str(&text[range.clone()]).ok()?;
        let list = as_list(&json!({"apiVersion": api_version, "kind": kind}))?;
        for item in items.into_iter().map(RawValue::get) {
            let start = item.as_ptr().addr() - text.as_ptr().addr();
            self.push(start..start + item.len(), Form::Json, Some(Arc::clone(&list)));
        }
        Some(())
    }

    fn yaml(&mut self, range: Range<usize>, form: &Form) {
        let text = self.input.text[range.clone()].trim_start_matches('\u{feff}');
        let range = range.end - text.len()..range.end;
        if !text.trim_start().is_empty() && self.yaml_items(&range).is_none() {
            self.push(range, form.clone(), None);
        }
    }

    /// For a list in the layout that kubectl prints: each item starts a line, at one indentation.
    fn yaml_items(&mut self, range: &Range<usize>) -> Option<()> {
        let text = &self.input.text[range.clone()];
        let may_have_anchors = || text.contains(": &") || text.contains("- &");
        if !self.splits_lists
            || text.len() < LONG_LIST
            || text.len() < LONGEST_WITH_ANCHORS && may_have_anchors()
        {
            return None;
        }
        let (mut starts, mut offset, mut dash) = (Vec::new(), 0, None);
        let mut lines = text.split_inclusive('\n');
        offset +=
            lines.by_ref().take_while(|it| it.trim_end() != "items:").map(str::len).sum::<usize>();
        let key = offset;
        offset += text[key..].find('\n')? + 1;
        for line in lines {
            let content = line.trim_start();
            if !content.is_empty() && !content.starts_with('#') {
                let indent = line.len() - content.len();
                match (indent.cmp(dash.get_or_insert(indent)), content.starts_with("- ")) {
                    (std::cmp::Ordering::Greater, _) => {}
                    (std::cmp::Ordering::Equal, true) => starts.push(range.start + offset),
                    _ if indent == 0 => break,
                    _ => return None,
                }
            }
            offset += line.len();
        }
        let around = format!("{}{}", &text[..key], &text[offset..]);
        let list = as_list(&yaml::parse(&around, &Aliases::default()).ok()?.value)?;
        starts.push(range.start + offset);
        for &[start, end] in starts.array_windows() {
            self.push(start..end, Form::YamlItem, Some(Arc::clone(&list)));
        }
        (starts.len() > 1).then_some(())
    }
}

fn json_error(input: &Input, start: usize, error: &serde_json::Error) -> Option<ReadError> {
    let opening = input.text[start..].trim_start_matches(['{', '[', ' ', '\t', '\r', '\n']);
    let (line, column) = (error.line(), error.column().max(1));
    let message = error.to_string();
    let cause =
        match input.text.lines().nth(line.saturating_sub(1)).and_then(|it| it.get(column - 1..)) {
            Some(rest) if rest.starts_with('/') => super::reading::NO_COMMENTS,
            _ => message.split(" at line ").next().unwrap_or_default(),
        };
    let is_json = opening.starts_with(['"', '/']);
    is_json.then(|| input.error_at(Position { line, column }, format!("broken JSON: {cause}")))
}
