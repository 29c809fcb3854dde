//! Where lines end, by the columns that a terminal gives the text.

use textwrap::WordSeparator;
use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// textwrap measures letter by letter, and a terminal measures an emoji with its modifiers as one.
/// So it is given the widths, and only decides where the lines end.
pub fn at_spaces(text: &str, width: usize) -> Vec<&str> {
    let mut words = Vec::new();
    for word in WordSeparator::AsciiSpace.find_words(text) {
        let mut parts = pieces(word.word, width);
        let last = parts.pop().map(|it| Measured { text: it, gap: word.whitespace.len() });
        words.extend(parts.into_iter().map(|it| Measured { text: it, gap: 0 }).chain(last));
    }
    let mut start = 0;
    let piece = |line: &[Measured]| {
        let end = start + line.iter().map(|it| it.text.len() + it.gap).sum::<usize>();
        text[std::mem::replace(&mut start, end)..end].trim_end_matches(' ')
    };
    wrap_first_fit(&words, &[width as f64]).into_iter().map(piece).collect()
}

/// A word that no line can hold, such as a URL or a path, is broken after its punctuation.
fn pieces(word: &str, width: usize) -> Vec<&str> {
    if word.len() <= width {
        return vec![word];
    }
    let joints = if word.contains('/') { ['/', '#', '?', '&'] } else { ['.', ',', '-', '|'] };
    word.split_inclusive(joints).flat_map(|piece| anywhere(piece, width)).collect()
}

#[derive(Debug)]
struct Measured<'t> {
    text: &'t str,
    /// The spaces after it.
    gap: usize,
}

impl Fragment for Measured<'_> {
    fn width(&self) -> f64 {
        self.text.width() as f64
    }

    fn whitespace_width(&self) -> f64 {
        self.gap as f64
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

/// The text in parts of at most `width` columns. No letter is parted from its marks.
pub fn anywhere(text: &str, width: usize) -> Vec<&str> {
    if text.len() <= width {
        return vec![text];
    }
    let (mut parts, mut start, mut used) = (Vec::new(), 0, 0);
    for (offset, letter) in text.grapheme_indices(true) {
        if used > 0 && used + letter.width() > width {
            parts.push(&text[std::mem::replace(&mut start, offset)..offset]);
            used = 0;
        }
        used += letter.width();
    }
    parts.push(&text[start..]);
    parts
}
