//! The selection and the scroll position of a list. Moves never depend on a frame having been
//! drawn in between, so keys that are typed ahead all count.

use std::ops::Range;

use ratatui::Frame;
use ratatui::layout::{Margin, Position, Rect};

use crate::report::text::Line;
use crate::report::theme;
use crate::tui::action::{Action, Command, Effect, Motion};

/// Rows that stay in view around the selection.
const CONTEXT: usize = 2;

impl Motion {
    /// The signed distance, in a pane of this height.
    pub fn lines(self, height: u16) -> isize {
        let page = (height as isize - 1).max(1);
        match self {
            Self::Up => -1,
            Self::Down => 1,
            Self::HalfPageUp => -(page + 1) / 2,
            Self::HalfPageDown => (page + 1) / 2,
            Self::PageUp => -page,
            Self::PageDown => page,
            Self::First => isize::MIN,
            Self::Last => isize::MAX,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Cursor {
    pub selected: usize,
    first: usize,
    /// Where the rows were last drawn.
    area: Rect,
}

impl Cursor {
    pub fn shift(&mut self, lines: isize, count: usize) {
        self.selected = self.selected.saturating_add_signed(lines).min(count.saturating_sub(1));
    }

    pub fn go(&mut self, motion: Motion, count: usize) {
        self.shift(motion.lines(self.area.height), count);
    }

    /// Obeys the keys and the mouse as a menu does. Choosing a row ends that with its effect.
    pub fn act_as_menu(
        &mut self,
        action: &Action,
        count: usize,
        choose: impl Fn(usize) -> Effect,
    ) -> Effect {
        match *action {
            Action::Do(Command::Choose) if self.selected < count => return choose(self.selected),
            Action::Click(at) => return self.row_at(at, count).map_or(Effect::Leave, choose),
            Action::Do(Command::Leave | Command::Choose) => return Effect::Leave,
            Action::Do(Command::Move(motion)) => self.go(motion, count),
            Action::Wheel(_, lines) => self.shift(lines.signum(), count),
            _ => {}
        }
        Effect::None
    }

    /// Selects a row that was jumped to. If it is out of view, it will come in mid-pane.
    pub fn jump(&mut self, index: usize) {
        self.selected = index;
        if !(self.first..self.first.saturating_add(self.area.height.into())).contains(&index) {
            self.first = usize::MAX;
        }
    }

    /// Scrolls so that this many rows below the selection show, as far as it stays in view.
    pub fn show_below(&mut self, rows: usize) {
        let first = (self.selected + rows + 1).saturating_sub(self.area.height.into());
        self.first = self.first.max(first.min(self.selected));
    }

    pub fn contains(&self, position: Position) -> bool {
        self.area.contains(position)
    }

    pub fn row_at(&self, position: Position, count: usize) -> Option<usize> {
        let offset = self.contains(position).then(|| usize::from(position.y - self.area.y))?;
        self.first.checked_add(offset).filter(|&index| index < count)
    }

    pub fn hide(&mut self) {
        self.area.width = 0;
    }

    /// Settles the scroll position for a pane, and returns the rows in view and their area.
    pub fn window(&mut self, pane: Rect, count: usize) -> (Range<usize>, Rect) {
        self.area = pane.inner(Margin::new(1, 1));
        self.shift(0, count);
        let height = usize::from(self.area.height).max(1);
        if self.first == usize::MAX {
            self.first = self.selected.saturating_sub(height / 2);
        }
        let context = CONTEXT.min((height - 1) / 2);
        let lowest = (self.selected + context + 1).saturating_sub(height);
        let first = self.first.clamp(lowest, self.selected.saturating_sub(context).max(lowest));
        self.first = first.min(count.saturating_sub(height));
        (self.first..count.min(self.first + height), self.area)
    }

    /// Draws the rows in view. `row` gets an index and the columns that it may fill.
    pub fn draw(
        &mut self,
        frame: &mut Frame,
        pane: Rect,
        count: usize,
        has_focus: bool,
        row: impl Fn(usize, usize) -> Line,
    ) {
        let (visible, area) = self.window(pane, count);
        let inside = super::inside(pane);
        super::lines(frame, inside, visible.map(|index| row(index, inside.width.into())));
        if has_focus && count > 0 {
            let y = area.y + (self.selected - self.first) as u16;
            frame
                .buffer_mut()
                .set_style(Rect { y, height: 1, ..area }.intersection(area), theme::SELECTED);
        }
        super::scrollbar(frame, pane, self.first, count);
    }
}
