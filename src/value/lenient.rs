//! Reading that never fails, for a file that someone is typing in. The lines that cannot be read
//! are blanked, so that the one parser gives the rest, with every value where it stood.

use std::ops::Range;

use super::pieces::{Form, Piece};
use super::{Aliases, Input, ReadError};

/// After this many lines of one document, the rest of it goes too.
const MAX_BLANKED: usize = 12;

pub struct Readable {
    /// The same number of bytes and lines. `None` if the text can be read as it is.
    pub mended: Option<Input>,
    /// The first error of each broken document, with the part of the text that it stands in.
    pub errors: Vec<(Range<usize>, ReadError)>,
}

impl Input {
    pub fn readable(&self) -> Readable {
        let mut readable = Readable { mended: None, errors: Vec::new() };
        let mut pieces = self.pieces();
        // A broken separator hides all that follows it.
        while let Some(Piece { form: Form::Flaw(flaw), .. }) = pieces.last() {
            let mended = readable.mended.get_or_insert_with(|| self.clone());
            let line = mended.line_range(flaw.position.map_or(1, |it| it.line));
            let is_last_try = readable.errors.len() == MAX_BLANKED;
            readable.errors.push((line.clone(), ReadError::clone(flaw)));
            blank(
                &mut mended.text,
                line.start + 3..if is_last_try { self.text.len() } else { line.end },
            );
            pieces = mended.pieces();
        }
        let aliases = Aliases::default();
        for piece in pieces {
            let current = readable.mended.as_ref().unwrap_or(self);
            if let Err(error) = piece.parse(current, &aliases) {
                let text = mend(current.text[piece.range.clone()].into());
                let mended = readable.mended.get_or_insert_with(|| self.clone());
                mended.text.replace_range(piece.range.clone(), &text[..piece.range.len()]);
                readable.errors.push((piece.range, error));
            }
        }
        // What was blanked may have been what decided where the pieces end.
        if let Some(mended) = &mut readable.mended
            && let Some(piece) =
                mended.pieces().iter().find(|it| it.parse(mended, &Aliases::default()).is_err())
        {
            let rest = piece.range.start..mended.text.len();
            blank(&mut mended.text, rest);
        }
        readable
    }

    /// The bytes of a line, counted from 1, without its line break.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start =
            self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        start..start + self.text[start..].lines().next().map_or(0, str::len)
    }
}

fn mend(text: String) -> String {
    let mut document = Input::new("", text);
    for _ in 0..MAX_BLANKED {
        let Err(error) = document.documents() else { return document.text };
        let line = error.position.map_or(1, |it| it.line);
        let mut filled = (1..=line).rev().take(MAX_BLANKED).map(|it| document.line_range(it));
        let mut next = || filled.find(|it| !document.text[it.clone()].trim().is_empty());
        let (Some(blamed), before) = (next(), next()) else { break };
        // A key that still lacks its colon runs on into the next line, which gets the blame.
        let is_bare =
            |it: &Range<usize>| !document.text[it.clone()].contains([':', '#', '{', '}', '"']);
        let runs_on = error.cause.contains("mapping values are not allowed");
        let culprit = before.filter(|it| runs_on && is_bare(it)).unwrap_or(blamed);
        let content = document.text[culprit.clone()].trim_start();
        let keeps_dash = content.starts_with("- ") && content.trim_end() != "-";
        let start = if keeps_dash { culprit.end - content.len() + 1 } else { culprit.start };
        blank(&mut document.text, start..culprit.end);
    }
    let end = document.text.len();
    if let Err(error) = document.documents() {
        let start = document.line_range(error.position.map_or(1, |it| it.line)).start;
        blank(&mut document.text, start..end);
    }
    if document.documents().is_err() {
        blank(&mut document.text, 0..end);
    }
    document.text
}

fn blank(text: &mut String, range: Range<usize>) {
    let spaces = text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
    let spaces: String = spaces.collect();
    text.replace_range(range, &spaces);
}
