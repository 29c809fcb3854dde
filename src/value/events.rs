//! The YAML parser's events, with errors that point at their cause.

use std::borrow::Cow;
use std::io::BufReader;
use std::panic::{AssertUnwindSafe, PanicHookInfo, catch_unwind};

use libyaml_safer::{ErrorKind, Event, EventData, Mark, Parser, ScalarStyle};

use super::{MAX_DEPTH, Position};

const CHUNK_BYTES: usize = 4096;

/// What is wrong, and where in the document's own text.
#[derive(Debug)]
pub struct Fault {
    pub position: Position,
    pub cause: String,
    /// The text is past a limit, and may be sound otherwise.
    pub is_limit: bool,
}

pub fn position(mark: Mark) -> Position {
    Position { line: mark.line as usize + 1, column: mark.column as usize + 1 }
}

pub fn fault(mark: Mark, cause: impl Into<String>) -> Fault {
    Fault { position: position(mark), cause: cause.into(), is_limit: false }
}

/// Whether this is the panic that [`Events`] turns into an error. A panic hook should ignore it.
pub fn is_parser_panic(panic: &PanicHookInfo) -> bool {
    (panic.location()).is_some_and(|location| location.file().contains("libyaml-safer"))
}

pub struct Events<'t> {
    text: &'t str,
    parser: Parser<BufReader<&'t [u8]>>,
    reached: Mark,
}

impl<'t> Events<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut parser = Parser::new();
        // The parser makes four bytes of each one that it is offered.
        parser
            .set_input(BufReader::with_capacity(text.len().clamp(4, CHUNK_BYTES), text.as_bytes()));
        let reached = Mark::default();
        Self { text, parser, reached }
    }

    /// The next event that is part of a value, or ends the stream.
    pub fn next(&mut self) -> Result<Event, Fault> {
        // The parser panics on a tag that a comma follows, as in `[!,`.
        let parsed = catch_unwind(AssertUnwindSafe(|| self.parser.parse()))
            .map_err(|_| fault(self.reached, "a tag (`!`) must be followed by a space"))?;
        let event = parsed.map_err(|error| {
            if error.kind() == ErrorKind::Reader
                && let Some(fault) = self.control_character()
            {
                return fault;
            }
            let cause = match (error.context(), error.context_mark()) {
                (Some(context), Some(_)) => format!("{} {context}", error.problem()),
                _ => error.problem().to_owned(),
            };
            // An open quote or a missing colon is only noticed later, far from its cause.
            let began = error.context_mark().filter(|_| {
                cause.contains("quoted scalar") && cause.contains("unexpected")
                    || cause.contains("simple key")
            });
            let mark = began.or(error.problem_mark());
            fault(mark.unwrap_or(self.reached), cause)
        })?;
        self.reached = event.end_mark;
        match event.data {
            EventData::StreamStart { .. } | EventData::DocumentStart { .. } => self.next(),
            _ => Ok(event),
        }
    }

    /// The parser refuses these without saying where.
    fn control_character(&self) -> Option<Fault> {
        let is_refused = |c: char| {
            c.is_control() && !"\t\n\r\u{85}".contains(c) || matches!(c, '\u{fffe}' | '\u{ffff}')
        };
        let (offset, found) = self.text.char_indices().find(|&(_, c)| is_refused(c))?;
        let cause = format!("YAML does not allow the control character {}", found.escape_unicode());
        Some(Fault { position: Position::START.past(&self.text[..offset]), cause, is_limit: false })
    }
}

/// kubectl reads the escape `\'`, and our parser does not.
pub fn without_escaped_apostrophes(text: &str) -> Cow<'_, str> {
    without(text, &escaped_apostrophes(text))
}

/// The text without the bytes at these offsets.
pub fn without<'t>(text: &'t str, offsets: &[usize]) -> Cow<'t, str> {
    match offsets {
        [] => text.into(),
        _ => text
            .char_indices()
            .filter(|(at, _)| offsets.binary_search(at).is_err())
            .map(|it| it.1)
            .collect(),
    }
}

/// The offsets of their backslashes. Only a parser can tell where one is meant, so it is shown the
/// text with all suspects masked.
pub fn escaped_apostrophes(text: &str) -> Vec<usize> {
    let is_escape = |&offset: &usize| {
        let before = &text[..offset];
        (before.len() - before.trim_end_matches('\\').len()).is_multiple_of(2)
    };
    let suspects: Vec<_> =
        memchr::memmem::find_iter(text.as_bytes(), r"\'").filter(is_escape).collect();
    if suspects.is_empty() {
        return suspects;
    }
    let mut masked = text.to_owned();
    suspects.iter().for_each(|&offset| masked.replace_range(offset..=offset, "_"));
    let (mut events, mut depth) = (Events::new(&masked), 0_usize);
    let mut escapes = Vec::new();
    while let Ok(event) = events.next() {
        match event.data {
            EventData::Scalar { style: ScalarStyle::DoubleQuoted, .. } => {
                let [first, end] = [event.start_mark, event.end_mark]
                    .map(|mark| suspects.partition_point(|&offset| offset < mark.index as usize));
                escapes.extend_from_slice(&suspects[first..end]);
            }
            EventData::MappingStart { .. } | EventData::SequenceStart { .. } => depth += 1,
            EventData::MappingEnd | EventData::SequenceEnd => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 || depth > MAX_DEPTH + 1 {
            break;
        }
    }
    escapes
}
