//! Between offsets in a text and the protocol's positions, which count UTF-16 units.

use std::ops::Range;

use lsp_types::Position;

pub struct Positions<'t> {
    text: &'t str,
    starts: Vec<usize>,
}

impl<'t> Positions<'t> {
    pub fn new(text: &'t str) -> Self {
        let breaks = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
        let ends = breaks.filter(|&at| !text[at..].starts_with("\r\n")).map(|at| at + 1);
        Self { text, starts: [0].into_iter().chain(ends).collect() }
    }

    /// The bytes of the line that holds the offset, without its line break.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let start = self.starts[self.starts.partition_point(|&start| start <= offset) - 1];
        start..start + self.text[start..].find(['\r', '\n']).unwrap_or(self.text.len() - start)
    }

    /// One past a line's end means its end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let (line, mut units) = (self.line_around(start), 0);
        let is_there = |(_, c): &(usize, char)| {
            units += c.len_utf16();
            units > position.character as usize
        };
        self.text[line.clone()].char_indices().find(is_there).map_or(line.end, |(at, _)| start + at)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        Position::new(
            line as u32,
            self.text[self.starts[line]..offset].encode_utf16().count() as u32,
        )
    }

    pub fn range(&self, span: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(span.start), self.position(span.end))
    }
}
