//! The modes side by side.

use ratatui::style::Style;

use super::preview::{self, Secrets};
use super::text::{self, Line};
use super::theme;
use crate::explain::Explained;
use crate::explain::contrast::{Cell, Column, contrast};
use crate::fieldpath;
use crate::value::secret::{MASK, Secrecy};
use crate::value::write;

/// A long value is cut after this many lines of its column.
const TALLEST_CELL: usize = 4;
const WIDEST_COLUMN: usize = 48;

pub fn side_by_side(previews: &[Explained], secrets: Secrets, width: usize) -> Vec<Line> {
    let contrast = contrast(previews);
    let columns = &contrast.columns;
    let column_width = (width.saturating_sub(2) / columns.len().max(1)).saturating_sub(2).max(1);
    let column_width =
        if columns.len() > 1 { column_width.min(WIDEST_COLUMN) } else { column_width };
    let band = |cell: &dyn Fn(&Column) -> (String, Style)| {
        let wrapped = |(body, style): (String, Style)| text::paragraph(&body, style, column_width);
        let cells: Vec<_> = columns.iter().map(cell).map(wrapped).collect();
        let height = cells.iter().map(Vec::len).max().unwrap_or(0).min(TALLEST_CELL);
        let row = |index: usize| -> Line {
            let part = |cell: &Vec<Line>| {
                let mut line = cell.get(index).cloned().unwrap_or_default();
                line.extend(
                    (index + 1 == height && cell.len() > height)
                        .then(|| text::span("…", theme::FAINT)),
                );
                [vec![text::spaces(2)], text::cell(line, column_width)].concat()
            };
            cells.iter().flat_map(part).collect()
        };
        (0..height).map(row).collect::<Vec<_>>()
    };
    let modes =
        |column: &Column| column.modes.iter().map(|it| it.name()).collect::<Vec<_>>().join(", ");
    let mut lines = band(&|column| (modes(column), theme::HEADING));
    lines.extend(band(&|column| {
        let outcome = preview::outcome(column.preview.outcome);
        (outcome.content.into(), outcome.style)
    }));
    for (index, path) in contrast.paths.iter().enumerate() {
        let root = previews.first().filter(|_| secrets == Secrets::Masked);
        let root = root.map_or(Secrecy::Outside, |it| it.target.secrecy());
        let (path, secrecy) = fieldpath::discreet(root, path);
        lines.extend(text::paragraph(&fieldpath::show(path), theme::TYPE, width));
        lines.extend(band(&|column| match &column.cells[index] {
            Cell::Unknown => (String::new(), theme::PLAIN),
            Cell::Unchanged => ("unchanged".into(), theme::FAINT),
            Cell::Absent => ("removed".into(), theme::BAD),
            Cell::Holds(value) if secrecy.hides(value) => (MASK.into(), theme::PLAIN),
            Cell::Holds(value) => (write::inline(value).replace("\",\"", "\", \""), theme::PLAIN),
        }));
    }
    if columns.len() == 1 {
        lines.push(text::line("The modes agree.", theme::FAINT));
    }
    for column in columns {
        let findings = preview::findings(column.preview, width);
        if !findings.is_empty() {
            lines.extend([Line::default(), text::line(column.modes[0].name(), theme::HEADING)]);
            lines.extend(findings);
        }
    }
    lines
}
