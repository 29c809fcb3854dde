//! Text that scrolls, and has no selection.

use ratatui::Frame;
use ratatui::layout::{Position, Rect};

use crate::report::text::Line;
use crate::tui::action::{Action, Command, Motion};

#[derive(Debug, Clone, Default)]
pub struct Pager {
    first: usize,
    /// Where the text was last drawn.
    area: Rect,
    /// A line to bring into view with the next frame.
    wanted: Option<usize>,
}

impl Pager {
    /// Drawing keeps it from going past the end.
    pub fn shift(&mut self, lines: isize) {
        self.first = self.first.saturating_add_signed(lines);
    }

    pub fn show(&mut self, line: usize) {
        self.wanted = Some(line);
    }

    pub fn go(&mut self, motion: Motion) {
        self.shift(motion.lines(self.area.height));
    }

    /// Obeys the keys and the wheel, for a screen that has nothing else to move.
    pub fn act(&mut self, action: &Action) {
        match *action {
            Action::Do(Command::Move(motion)) => self.go(motion),
            Action::Wheel(_, lines) => self.shift(lines),
            _ => {}
        }
    }

    pub fn contains(&self, position: Position) -> bool {
        self.area.contains(position)
    }

    /// The text is the parts, one after the other.
    pub fn draw(&mut self, frame: &mut Frame, pane: Rect, parts: &[&[Line]]) {
        self.draw_bare(frame, super::inside(pane), parts);
        super::scrollbar(frame, pane, self.first, parts.iter().map(|part| part.len()).sum());
    }

    pub fn draw_bare(&mut self, frame: &mut Frame, area: Rect, parts: &[&[Line]]) {
        self.area = area;
        if let Some(line) = self.wanted.take() {
            self.first = line.saturating_sub(usize::from(area.height) / 3);
        }
        let total: usize = parts.iter().map(|part| part.len()).sum();
        self.first = self.first.min(total.saturating_sub(area.height.into()));
        super::lines(frame, area, parts.iter().copied().flatten().skip(self.first).cloned());
    }
}
