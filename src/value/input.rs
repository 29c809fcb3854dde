//! A file of YAML or JSON documents.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use super::{Outline, Value, number, yaml};

const MAX_FILE_BYTES: u64 = 256 << 20;

/// A line and a column, both counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    /// Turns a position within a text that begins at `start` into one within the whole file.
    fn after(self, start: Self) -> Self {
        let indent = if self.line == 1 { start.column - 1 } else { 0 };
        Self { line: start.line + self.line - 1, column: self.column + indent }
    }
}

/// Input that cannot be used: the file, the place in it, and the cause.
#[derive(Debug, Clone, thiserror::Error)]
pub struct ReadError {
    pub file: String,
    pub position: Option<Position>,
    pub cause: String,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.file)?;
        if let Some(Position { line, column }) = self.position {
            write!(f, ":{line}:{column}")?;
        }
        write!(f, ": {}", self.cause)
    }
}

/// The text of a file, and its name for messages.
#[derive(Debug, Clone)]
pub struct Input {
    pub name: String,
    pub text: String,
}

/// One document of an [`Input`].
#[derive(Debug, Clone)]
pub struct Document {
    pub value: Value,
    range: Range<usize>,
    /// The way from the text's root to this value, for an item of a `kind: List`.
    within: Vec<String>,
}

impl Document {
    pub fn within(&self) -> &[String] {
        &self.within
    }

    /// The document itself, or its items if it is a list of objects such as `kubectl get` prints.
    pub fn objects(mut self) -> Vec<Document> {
        let is_list = super::text(&self.value["kind"]).ends_with("List");
        let items = match self.value.get_mut("items") {
            Some(Value::Array(items)) if is_list => std::mem::take(items),
            _ => return vec![self],
        };
        let item = |(index, mut value): (usize, Value)| {
            // The server leaves the kind out of the items of a DeploymentList.
            let kind = super::text(&self.value["kind"]).trim_end_matches("List");
            if value.is_object() && value["kind"].is_null() && !kind.is_empty() {
                value["apiVersion"] = self.value["apiVersion"].clone();
                value["kind"] = kind.into();
            }
            Document {
                value,
                range: self.range.clone(),
                within: [&self.within[..], &["items".into(), index.to_string()]].concat(),
            }
        };
        let items = items.into_iter().enumerate().map(item);
        items.flat_map(Document::objects).collect()
    }
}

impl Input {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let (name, mut text) = (name.into(), text.into());
        // kubectl reads by lines, so a block scalar at the very end still ends with a newline.
        if !text.ends_with('\n') {
            text.push('\n');
        }
        Self { name, text }
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self, ReadError> {
        let (name, source): (_, io::Result<Box<dyn Read>>) = if path == "-" {
            ("stdin".into(), Ok(Box::new(io::stdin())))
        } else {
            let file = File::open(path).map(|file| Box::new(file) as _);
            (path.display().to_string(), file)
        };
        let mut bytes = Vec::new();
        let read = source.and_then(|from| from.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
        let cause = match read {
            Ok(size) if size as u64 <= MAX_FILE_BYTES => return Self::decode(name, &bytes),
            Ok(_) => format!("larger than the limit of {} MB", MAX_FILE_BYTES >> 20),
            Err(error) => error.to_string(),
        };
        Err(Self::new(name, "").error(cause))
    }

    pub fn decode(name: String, bytes: &[u8]) -> Result<Self, ReadError> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let input = Self::new(name, text);
        let is_bad = |c| c == '\0' || malformed && c == char::REPLACEMENT_CHARACTER;
        match input.text.find(is_bad) {
            Some(offset) => {
                let cause = "this is not UTF-8 text; save the file as UTF-8";
                Err(input.error_at(input.position_of(offset), cause.into()))
            }
            None => Ok(input),
        }
    }

    /// Every document that is not empty.
    pub fn documents(&self) -> Result<Vec<Document>, ReadError> {
        let mut documents = Vec::new();
        let (mut start, json_error) = self.leading_json(&mut documents);
        let mut end = start;
        let mut read = |range: Range<usize>| match (self.yaml(range), &json_error) {
            (Ok(document), _) => {
                documents.push(document);
                Ok(())
            }
            // Text that opens like JSON and is neither: JSON's complaint is the useful one.
            (Err(error), json_error) => Err(json_error.clone().unwrap_or(error)),
        };
        for line in self.text[start..].split_inclusive('\n') {
            if let Some(rest) = line.strip_prefix("---") {
                if !rest.trim().is_empty() && !rest.trim().starts_with('#') {
                    let cause = "only a comment may follow `---` on its line";
                    return Err(self.error_at(self.position_of(end), cause.into()));
                }
                read(start..end)?;
                start = end + line.len();
            }
            end += line.len();
        }
        read(start..end)?;
        documents.retain(|document| !document.value.is_null());
        Ok(documents)
    }

    /// The documents, with each `kind: List` replaced by its items.
    pub fn objects(&self) -> Result<Vec<Document>, ReadError> {
        let documents = self.documents()?.into_iter();
        Ok(documents.flat_map(Document::objects).collect())
    }

    /// Reads the JSON objects that the text starts with, and returns where they end.
    fn leading_json(&self, documents: &mut Vec<Document>) -> (usize, Option<ReadError>) {
        let mut stream = serde_json::Deserializer::from_str(&self.text).into_iter::<Value>();
        let mut end = 0;
        while self.text[end..].trim_start().starts_with(['{', '[']) {
            match stream.next() {
                Some(Ok(mut value)) => {
                    respell_numbers(&mut value);
                    let range = end..stream.byte_offset();
                    end = range.end;
                    documents.push(Document { value, range, within: Vec::new() });
                }
                Some(Err(error)) => return (end, self.json_error(end, &error)),
                None => break,
            }
        }
        (end, None)
    }

    fn json_error(&self, start: usize, error: &serde_json::Error) -> Option<ReadError> {
        let opening = self.text[start..].trim_start_matches(['{', '[', ' ', '\t', '\r', '\n']);
        let (line, column) = (error.line(), error.column().max(1));
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        let is_json = opening.starts_with('"') && !cause.contains("recursion");
        is_json.then(|| self.error_at(Position { line, column }, format!("broken JSON: {cause}")))
    }

    fn yaml(&self, mut range: Range<usize>) -> Result<Document, ReadError> {
        let text = self.text[range.clone()].trim_start_matches('\u{feff}');
        range.start = range.end - text.len();
        // Indentation that was pasted from a web page parses, but as other keys than it shows.
        let is_pasted = |line: &str| line.starts_with('\u{a0}') && line.contains(':');
        if let Some(index) = text.lines().position(is_pasted) {
            let position =
                Position { line: index + 1, column: 1 }.after(self.position_of(range.start));
            return Err(self.error_at(position, diagnose("\u{a0}", String::new())));
        }
        match yaml::parse(text) {
            Ok(value) => Ok(Document { value, range, within: Vec::new() }),
            Err(fault) => {
                let position = fault.position.after(self.position_of(range.start));
                let line = self.text.lines().nth(position.line - 1).unwrap_or_default();
                Err(self.error_at(position, diagnose(line, fault.cause)))
            }
        }
    }

    pub fn position_of(&self, offset: usize) -> Position {
        let before = &self.text[..offset];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Position {
            line: before.bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
        }
    }

    /// An error about the file as a whole.
    pub fn error(&self, cause: impl Into<String>) -> ReadError {
        ReadError { file: self.name.clone(), position: None, cause: cause.into() }
    }

    pub fn error_at(&self, position: Position, cause: String) -> ReadError {
        ReadError { position: Some(position), ..self.error(cause) }
    }

    /// An error about the value at `path` (map keys and list indices) in one document.
    pub fn error_in(&self, document: &Document, path: &[String], cause: String) -> ReadError {
        let outline = self.outline(document);
        self.error_at(outline.closest(&[&document.within[..], path].concat()).position, cause)
    }

    /// That of the whole document that `document` is, or is an item of.
    pub fn outline(&self, document: &Document) -> Outline {
        let start = self.position_of(document.range.start);
        Outline::of(&self.text[document.range.clone()], &|inner| inner.after(start))
    }
}

/// Names the commonest causes, which the parser reports only by their symptoms.
fn diagnose(line: &str, symptom: String) -> String {
    let indent = &line[..line.len() - line.trim_start().len()];
    if line.contains("{{") {
        "this is an unrendered Helm or Go template; render it first, as with `helm template`".into()
    } else if line.starts_with("```") {
        "this is a Markdown code fence; remove it".into()
    } else if line.contains('\u{a0}') {
        "this line has a non-breaking space, which YAML does not take for a space".into()
    } else if indent.contains('\t') {
        "this line is indented with a tab, and YAML allows only spaces".into()
    } else {
        symptom
    }
}

fn respell_numbers(value: &mut Value) {
    match value {
        Value::Number(written) if !written.is_i64() => {
            *value = written.as_f64().map_or(Value::Null, number);
        }
        Value::Array(items) => items.iter_mut().for_each(respell_numbers),
        Value::Object(map) => map.values_mut().for_each(respell_numbers),
        _ => {}
    }
}
