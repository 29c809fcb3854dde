//! Fitting text to a width. Every string that a user or a schema supplied passes through `span`.

use std::borrow::Cow;

use ratatui::style::Style;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::{ascii, breaks, theme};
use crate::tty;
use crate::value::write::is_unprintable;

pub type Span = ratatui::text::Span<'static>;
pub type Line = ratatui::text::Line<'static>;

/// The text with its control characters spelled out, so that no terminal obeys them.
fn harmless(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(is_unprintable) {
        return text.into();
    }
    let spell = |c: char| if is_unprintable(c) { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect()
}

/// Lines that may be pasted into a terminal. Nothing but their control characters changes.
pub fn pasteable(text: &str) -> String {
    text.split('\n').map(harmless).collect::<Vec<_>>().join("\n")
}

/// The text as this terminal can show it, on one line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let text = harmless(text);
    if !tty::is_ascii() || text.is_ascii() {
        return text;
    }
    let spell = |c: char| match ascii::stand_in(c) {
        Some(sign) => sign.to_owned(),
        None if c.is_ascii() => c.into(),
        None => c.escape_unicode().to_string(),
    };
    text.chars().map(spell).collect()
}

pub fn span(text: impl AsRef<str>, style: Style) -> Span {
    Span::styled(printable(text.as_ref()).into_owned(), style)
}

pub fn line(text: impl AsRef<str>, style: Style) -> Line {
    span(text, style).into()
}

pub fn spaces(count: usize) -> Span {
    Span::raw(" ".repeat(count))
}

/// `3 changes`, `1 change`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Wraps one paragraph behind `label`, with later lines indented to match. `code` is set off.
pub fn wrap(label: Span, text: &str, style: Style, width: usize) -> Vec<Line> {
    let indent = label.width();
    let text = printable(text);
    let has_code = text.matches('`').count().is_multiple_of(2);
    let (mut label, mut in_code) = (Some(label), false);
    let line = |piece: &str| {
        let mut spans = vec![label.take().unwrap_or_else(|| spaces(indent))];
        for part in piece.split_inclusive('`') {
            let (body, ends) = part
                .strip_suffix('`')
                .filter(|_| has_code)
                .map_or((part, false), |body| (body, true));
            spans.push(span(body, if in_code { style.patch(theme::CODE) } else { style }));
            spans.extend(ends.then(|| span("`", style.patch(theme::CODE))));
            in_code ^= ends;
        }
        Line::from(spans)
    };
    breaks::at_spaces(&text, width.saturating_sub(indent).max(1)).into_iter().map(line).collect()
}

pub fn paragraph(text: &str, style: Style, width: usize) -> Vec<Line> {
    wrap(spaces(0), text, style, width)
}

/// The line cut to `width` columns, ending in `…` if it lost any.
pub fn clip(line: Line, width: usize) -> Line {
    if line.width() <= width {
        return line;
    }
    let (mut spans, mut room) = (Vec::new(), width.saturating_sub(1));
    for part in line.spans {
        if let Some(left) = room.checked_sub(part.width()) {
            room = left;
            spans.push(part);
            continue;
        }
        let fits = |it: &&str| room.checked_sub(it.width()).map(|left| room = left).is_some();
        let kept: String = part.content.graphemes(true).take_while(fits).collect();
        spans.push(Span::styled(kept, part.style));
        spans.extend((width > 0).then(|| span("…", part.style)));
        break;
    }
    spans.into()
}

/// The spans of the line, clipped or padded to exactly `width` columns.
pub fn cell(line: impl Into<Line>, width: usize) -> Vec<Span> {
    let mut line = clip(line.into(), width);
    line.push_span(spaces(width.saturating_sub(line.width())));
    line.spans
}

/// The names of a path in `width` columns. It loses its middle, never its first or last name.
pub fn trail(mut names: Vec<Line>, separator: &str, width: usize) -> Line {
    let length =
        |names: &[Line]| names.iter().map(|it| it.width() + separator.width()).sum::<usize>();
    let fits = |names: &[Line]| length(names) <= width.saturating_add(separator.width());
    if !fits(&names) && names.len() > 2 {
        names[1] = line("…", theme::FAINT);
        while !fits(&names) && names.len() > 3 {
            names.remove(2);
        }
    }
    // If that is not enough, the kind gives way before the last name does.
    if let Some(excess) = length(&names)
        .checked_sub(width.saturating_add(separator.width()))
        .filter(|_| names.len() > 1)
    {
        names[0] = clip(names[0].clone(), names[0].width().saturating_sub(excess).max(8));
    }
    let mut spans = Vec::new();
    for (index, name) in names.into_iter().enumerate() {
        spans.extend((index > 0).then(|| span(separator, theme::FAINT)));
        spans.extend(name.spans);
    }
    clip(spans.into(), width)
}

/// Rows of cells, aligned. A cell that is far wider than the rest pushes only its own row.
pub fn columns<const N: usize>(rows: Vec<[Line; N]>) -> Vec<Line> {
    const WIDEST: usize = 72;
    let widest =
        |column: usize| rows.iter().map(|row| row[column].width()).filter(|it| *it <= WIDEST).max();
    let widths: [usize; N] = std::array::from_fn(|column| widest(column).unwrap_or(0));
    let join = |row: [Line; N]| {
        let (mut line, mut start) = (Line::default(), 0_usize);
        for (cell, width) in row.into_iter().zip(widths) {
            if cell.width() > 0 {
                let gap = if start == 0 && line.width() == 0 {
                    0
                } else {
                    start.saturating_sub(line.width()).max(2)
                };
                line.push_span(spaces(gap));
                line.extend(cell.spans);
            }
            start += width + if width > 0 { 2 } else { 0 };
        }
        line
    };
    rows.into_iter().map(join).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_that_is_too_wide_keeps_its_gap() {
        let row = ["a".repeat(80), "b".into()].map(|it| line(it, theme::PLAIN));
        assert!(columns(vec![row])[0].to_string().ends_with("a  b"));
    }

    #[test]
    fn a_long_address_is_broken_after_a_slash() {
        let lines = paragraph("See https://example.com/docs/kettles#spouts now", theme::PLAIN, 30);
        let lines: Vec<_> = lines.iter().map(Line::to_string).collect();
        assert_eq!(lines, ["See https://example.com/docs/", "kettles#spouts now"]);
    }

    #[test]
    fn a_sign_of_several_characters_is_measured_and_kept_whole() {
        for sign in ["❤\u{fe0f}", "👩\u{200d}💻", "🇯🇵", "漢", "e\u{301}"] {
            let (text, width) = (sign.repeat(20), 9);
            let clipped = clip(line(&text, theme::PLAIN), width);
            assert_eq!(clipped.to_string(), sign.repeat(8 / sign.width()) + "…");
            let lines = paragraph(&text, theme::PLAIN, width);
            assert_eq!(lines[0].to_string(), sign.repeat(width / sign.width()));
            assert_eq!(lines.iter().map(Line::to_string).collect::<String>(), text);
        }
    }
}
