//! A file of YAML or JSON documents.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::pieces::{self, Piece};
use super::{Aliases, MAX_VALUES, Outline, Value};

const MAX_FILE_BYTES: u64 = 256 << 20;
/// How many values of one file are held at once.
const MAX_HELD: usize = 2 * MAX_VALUES;
/// Less text is not worth waking other threads for.
const PARALLEL_BYTES: usize = 64 << 10;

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

impl ReadError {
    pub fn is_past_limit(&self) -> bool {
        self.cause.contains("the limit of")
    }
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
    /// Whether a key may be repeated, or read as something else than it is spelled.
    pub has_odd_keys: bool,
    extent: Arc<Extent>,
    /// The way from the text's root to this value, for an item of a `kind: List`.
    within: Vec<String>,
}

/// A document's part of the text. The items of a `kind: List` share theirs.
#[derive(Debug)]
struct Extent {
    piece: Piece,
    outline: OnceLock<Outline>,
}

impl Document {
    /// Where the whole document stands in its text.
    pub fn range(&self) -> Range<usize> {
        self.extent.piece.range.clone()
    }

    pub(super) fn source<'i>(&self, input: &'i Input) -> std::borrow::Cow<'i, str> {
        self.extent.piece.source(input)
    }

    /// The document itself, or its items if it is a list of objects such as `kubectl get` prints.
    pub fn objects(mut self) -> Vec<Document> {
        let is_list = super::text(&self.value["kind"]).ends_with("List");
        let items = match self.value.get_mut("items") {
            Some(Value::Array(items)) if is_list => std::mem::take(items),
            _ => return vec![self],
        };
        let item = |(index, mut value): (usize, Value)| {
            name_item(&self.value, &mut value);
            Document {
                value,
                has_odd_keys: self.has_odd_keys,
                extent: Arc::clone(&self.extent),
                within: [&self.within[..], &["items".into(), index.to_string()]].concat(),
            }
        };
        let items = items.into_iter().enumerate().map(item);
        items.flat_map(Document::objects).collect()
    }
}

/// The server leaves the kind out of the items of a DeploymentList.
fn name_item(list: &Value, item: &mut Value) {
    let kind = super::text(&list["kind"]).trim_end_matches("List");
    if item.is_object() && item["kind"].is_null() && !kind.is_empty() {
        item["apiVersion"] = list["apiVersion"].clone();
        item["kind"] = kind.into();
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
        let size = path.metadata().map_or(0, |it| it.len().min(MAX_FILE_BYTES) + 1);
        let mut bytes = Vec::with_capacity(size as usize);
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

    /// `None` for an empty piece.
    pub fn document(
        &self,
        piece: &Piece,
        aliases: &Aliases,
    ) -> Result<Option<Document>, ReadError> {
        let super::yaml::Parsed { mut value, has_odd_keys } = piece.parse(self, aliases)?;
        if let Some(list) = &piece.list {
            name_item(list, &mut value);
        }
        let extent = Arc::new(Extent { piece: piece.clone(), outline: OnceLock::new() });
        Ok((!value.is_null()).then_some(Document {
            value,
            has_odd_keys,
            extent,
            within: Vec::new(),
        }))
    }

    /// What `keep` makes of each piece's document, or the first error. Only that is held in memory.
    pub fn map_pieces<T: Send>(
        &self,
        pieces: &[Piece],
        keep: impl Fn(Document) -> Result<T, ReadError> + Sync,
    ) -> Result<Vec<T>, ReadError> {
        let (aliases, first_error) = (Aliases::default(), AtomicUsize::new(usize::MAX));
        let read = |(index, piece): (usize, &Piece)| {
            if index > first_error.load(Ordering::Relaxed) {
                return None;
            }
            let kept = self.document(piece, &aliases).transpose()?.and_then(&keep);
            Some(kept.inspect_err(|_| _ = first_error.fetch_min(index, Ordering::Relaxed)))
        };
        match pieces.len() > 1 && self.text.len() > PARALLEL_BYTES {
            true => pieces
                .par_iter()
                .enumerate()
                .filter_map(read)
                .collect::<Vec<_>>()
                .into_iter()
                .collect(),
            false => pieces.iter().enumerate().filter_map(read).collect(),
        }
    }

    /// The objects of these pieces for which `is_wanted` holds.
    pub fn objects_where(
        &self,
        pieces: &[Piece],
        is_wanted: impl Fn(&Value) -> bool + Sync,
    ) -> Result<Vec<Document>, ReadError> {
        let held = AtomicUsize::new(0);
        let objects = self.map_pieces(pieces, |document| {
            let mut objects = document.objects();
            objects.retain(|it| is_wanted(&it.value));
            objects.iter().try_for_each(|it| self.hold(it, &held))?;
            Ok(objects)
        })?;
        Ok(objects.into_iter().flatten().collect())
    }

    fn hold(&self, document: &Document, held: &AtomicUsize) -> Result<(), ReadError> {
        // A value takes at least two bytes, and aliases have a limit of their own.
        if self.text.len() > MAX_HELD
            && held.fetch_add(super::count(&document.value), Ordering::Relaxed) > MAX_HELD
        {
            return Err(self.error(format!(
                "more values than the limit of {MAX_HELD} would be held at once; split the file"
            )));
        }
        Ok(())
    }

    /// Every document that is not empty.
    pub fn documents(&self) -> Result<Vec<Document>, ReadError> {
        let held = AtomicUsize::new(0);
        self.map_pieces(&pieces::split(self, false), |it| self.hold(&it, &held).map(|()| it))
    }

    /// The documents, with each `kind: List` replaced by its items.
    pub fn objects(&self) -> Result<Vec<Document>, ReadError> {
        self.objects_where(&self.pieces(), |_| true)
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
        self.error_at(self.outline(document).closest(path).position, cause)
    }

    pub fn outline<'d>(&self, document: &'d Document) -> &'d Outline {
        let Extent { piece, outline } = &*document.extent;
        let read = || Outline::of(&piece.source(self), piece.start, piece.range.start);
        outline.get_or_init(read).closest(&document.within)
    }
}
