//! Parts that several screens are made of.

mod cursor;
mod detail;
mod pager;
mod wrapped;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect, Spacing};
use ratatui::symbols::line;
use ratatui::symbols::merge::MergeStrategy;
use ratatui::widgets::{Block, Clear, Paragraph};

pub use cursor::Cursor;
pub use detail::Detail;
pub use pager::Pager;
pub use wrapped::Wrapped;

use crate::report::text::{self, Line};
use crate::report::theme;

/// From this width on, panes stand side by side.
pub const WIDE: u16 = 120;

/// Splits an area into panes that share their borders.
pub fn split<const N: usize>(area: Rect, layout: Layout) -> [Rect; N] {
    layout.spacing(Spacing::Overlap(1)).areas(area)
}

/// A list and its details: side by side, or else stacked with the list taking `share` percent.
pub fn list_and_detail(area: Rect, share: u16) -> [Rect; 2] {
    match area.width >= WIDE {
        true => split(area, Layout::horizontal([Constraint::Percentage(56), Constraint::Fill(1)])),
        false => {
            split(area, Layout::vertical([Constraint::Percentage(share), Constraint::Fill(1)]))
        }
    }
}

/// Draws the borders of panes. Titles come after all of them, since borders are shared.
pub fn borders(frame: &mut Frame, panes: &[Rect]) {
    // A `Block` would visit every cell inside too, which is a tenth of a frame's time.
    let (area, buffer) = (frame.area(), frame.buffer_mut());
    let panes = || panes.iter().map(|it| it.intersection(area)).filter(|it| !it.is_empty());
    let ends = |it: Rect| ([it.left(), it.right() - 1], [it.top(), it.bottom() - 1]);
    for ([left, right], [top, bottom]) in panes().map(ends) {
        let rows = (left + 1..right)
            .flat_map(|x| [(x, top, line::HORIZONTAL), (x, bottom, line::HORIZONTAL)]);
        let columns =
            (top + 1..bottom).flat_map(|y| [(left, y, line::VERTICAL), (right, y, line::VERTICAL)]);
        for (x, y, sign) in rows.chain(columns) {
            buffer[(x, y)].set_symbol(sign).set_style(theme::FAINT);
        }
    }
    for ([left, right], [top, bottom]) in panes().map(ends) {
        let corners = [(left, top), (right, top), (left, bottom), (right, bottom)];
        let signs = [line::TOP_LEFT, line::TOP_RIGHT, line::BOTTOM_LEFT, line::BOTTOM_RIGHT];
        for (corner, sign) in corners.into_iter().zip(signs) {
            buffer[corner].merge_symbol(sign, MergeStrategy::Exact).set_style(theme::FAINT);
        }
    }
}

/// What is left of a pane inside its border and padding.
pub fn inside(pane: Rect) -> Rect {
    pane.inner(Margin::new(2, 1))
}

/// The columns that a pane's title may take.
pub fn title_width(pane: Rect) -> usize {
    usize::from(pane.width).saturating_sub(4)
}

pub fn title(frame: &mut Frame, pane: Rect, title: Line) {
    let mut title = text::clip(title, title_width(pane));
    title.spans.insert(0, text::spaces(1));
    title.push_span(text::spaces(1));
    let area = Rect { width: title.width() as u16, height: 1, x: pane.x + 1, ..pane };
    let area = area.intersection(pane);
    frame.render_widget(Clear, area);
    frame.render_widget(title, area);
}

/// Marks on a pane's right border how much of its content is in view.
pub fn scrollbar(frame: &mut Frame, pane: Rect, first: usize, total: usize) {
    use ratatui::widgets::{Scrollbar, ScrollbarOrientation, ScrollbarState};
    let track = pane.inner(Margin::new(0, 1));
    let height = usize::from(track.height);
    if total > height && !track.is_empty() {
        let bar = Scrollbar::new(ScrollbarOrientation::VerticalRight).thumb_symbol("┃");
        let bar = bar
            .begin_symbol(None)
            .end_symbol(None)
            .track_symbol(None)
            .thumb_style(theme::ACCENT.not_dim());
        let mut state = ScrollbarState::new(total - height + 1).position(first);
        frame.render_stateful_widget(bar, track, &mut state);
    }
}

pub fn lines(frame: &mut Frame, area: Rect, lines: impl IntoIterator<Item = Line>) {
    let (area, buffer) = (area.intersection(frame.area()), frame.buffer_mut());
    for (y, line) in (area.top()..area.bottom()).zip(lines) {
        let mut x = area.x;
        for span in text::clip(line, area.width.into()) {
            // Finding graphemes would be a third of a frame's time, and ASCII has one a byte.
            if !span.content.is_ascii() {
                (x, _) = buffer.set_span(x, y, &span, area.right() - x);
                continue;
            }
            for (byte, column) in span.content.bytes().zip(x..area.right()) {
                buffer[(column, y)].set_char(byte.into()).set_style(span.style);
                x = column + 1;
            }
        }
    }
}

/// Clears and frames a box of at most this size in the middle of the area.
pub fn dialog(frame: &mut Frame, area: Rect, (width, height): (u16, u16), name: &str) -> Rect {
    let pane = area.centered(Constraint::Length(width), Constraint::Length(height));
    frame.render_widget(Clear, pane);
    frame.render_widget(Block::bordered().border_style(theme::ACCENT), pane);
    title(frame, pane, text::line(name, theme::HEADING));
    pane
}

/// Draws what is being typed in the first row of the area, with the terminal's cursor in it.
pub fn input(frame: &mut Frame, area: Rect, input: &tui_input::Input) {
    let room = usize::from(area.width).saturating_sub(1);
    let scrolled = input.visual_scroll(room);
    let line =
        Paragraph::new(text::line(input.value(), theme::STRONG)).scroll((0, scrolled as u16));
    frame.render_widget(line, Rect { height: area.height.min(1), ..area });
    let column = input.visual_cursor().saturating_sub(scrolled).min(room);
    frame.set_cursor_position((area.x.saturating_add(column as u16), area.y));
}
