//! A file of YAML or JSON documents.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::{Outline, Value, stream};

const MAX_FILE_BYTES: u64 = 256 << 20;

/// A line and a column, both counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub(super) const START: Self = Self { line: 1, column: 1 };

    /// Where a text that begins here ends.
    pub(super) fn past(self, text: &str) -> Self {
        let last_line = &text[text.rfind('\n').map_or(0, |newline| newline + 1)..];
        let line = memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
        Self { line, column: last_line.chars().count() + 1 }.after(self)
    }

    /// Turns a position within a text that begins at `start` into one within the whole file.
    pub(super) fn after(self, start: Self) -> Self {
        let indent = if self.line == 1 { start.column - 1 } else { 0 };
        Self { line: start.line + self.line - 1, column: self.column + indent }
    }
}

/// Input that cannot be used: the file, the place in it, and the cause. The cause never quotes a
/// value, since a text that cannot be read may be a Secret, or a patch for one.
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
    extent: Arc<Extent>,
    /// The way from the text's root to this value, for an item of a `kind: List`.
    within: Vec<String>,
}

/// A document's part of the text. The items of a `kind: List` share theirs.
#[derive(Debug)]
struct Extent {
    range: Range<usize>,
    start: Position,
    outline: OnceLock<Outline>,
}

impl Document {
    pub fn within(&self) -> &[String] {
        &self.within
    }

    /// Where the whole document stands in its text.
    pub(super) fn range(&self) -> Range<usize> {
        self.extent.range.clone()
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
                extent: Arc::clone(&self.extent),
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
            text.reserve_exact(1);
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
        let replaced = malformed.then(|| input.text.find(char::REPLACEMENT_CHARACTER)).flatten();
        match input.text.find('\0').into_iter().chain(replaced).min() {
            Some(offset) => {
                let cause = "this is not UTF-8 text; save the file as UTF-8";
                Err(input.error_at(input.position_of(offset), cause.into()))
            }
            None => Ok(input),
        }
    }

    /// Every document that is not empty.
    pub fn documents(&self) -> Result<Vec<Document>, ReadError> {
        let (mut documents, mut offset, mut start) = (Vec::new(), 0, Position::START);
        for (value, range) in stream::values(self)? {
            (offset, start) = (range.start, start.past(&self.text[offset..range.start]));
            let extent = Arc::new(Extent { range, start, outline: OnceLock::new() });
            documents.push(Document { value, extent, within: Vec::new() });
        }
        Ok(documents)
    }

    /// The documents, with each `kind: List` replaced by its items.
    pub fn objects(&self) -> Result<Vec<Document>, ReadError> {
        let documents = self.documents()?.into_iter();
        Ok(documents.flat_map(Document::objects).collect())
    }

    pub fn position_of(&self, offset: usize) -> Position {
        Position::START.past(&self.text[..offset])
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
    pub fn outline<'d>(&self, document: &'d Document) -> &'d Outline {
        let Extent { range, start, outline } = &*document.extent;
        outline.get_or_init(|| Outline::of(&self.text[range.clone()], &|it| it.after(*start)))
    }
}
