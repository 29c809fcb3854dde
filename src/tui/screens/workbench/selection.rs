//! Which line is selected in each pane, and how the panes keep in step.

use std::collections::HashSet;

use ratatui::layout::Position;

use super::{PANES, Pane, Workbench};
use crate::explain::{Mark, Row};
use crate::tui::action::Effect;
use crate::tui::widgets::Pager;

impl Workbench {
    pub(super) fn find_row(
        &self,
        mut indices: impl Iterator<Item = usize>,
        wanted: impl Fn(&Row) -> bool,
    ) -> Option<usize> {
        let board = self.board.as_ref().ok()?;
        indices.find(|&index| board.result_row(self.look, index).is_some_and(&wanted))
    }

    /// A conflict or a refusal before a warning, and a warning before a plain change.
    pub(super) fn select_first_change(&mut self) {
        let all = || 0..self.count(Pane::Result);
        let warnings = self.board.iter().flat_map(|it| &it.preview.explanation.warnings);
        let warned: HashSet<_> = warnings.map(|it| &it.path).collect();
        let is_warned = |row: &Row| warned.contains(&row.path);
        let first = (self.find_row(all(), |row| row.mark == Mark::Conflict))
            .or_else(|| {
                self.find_row(all(), |row| row.remark.as_ref().is_some_and(|it| it.is_refusal))
            })
            .or_else(|| self.find_row(all(), is_warned))
            .or_else(|| self.find_row(all(), |row| row.mark != Mark::Same && !row.is_bookkeeping()))
            .or_else(|| self.find_row(all(), Row::is_notable));
        self.select(first.unwrap_or(0));
    }

    pub(super) fn select(&mut self, index: usize) {
        self.cursors[Pane::Result as usize].jump(index);
        self.follow(Pane::Result);
    }

    /// Brings the other panes to the line that is selected in this one, or to its nearest parent.
    pub(super) fn follow(&mut self, leader: Pane) {
        self.why = Pager::default();
        let Some((board, row)) = self.board.as_ref().ok().zip(self.row(leader)) else { return };
        let directories =
            [&board.live.directory, &board.change.directory, &board.result(self.look).directory];
        let nearest = directories.map(|directory| directory.nearest(&row.path));
        for (pane, index) in PANES.into_iter().zip(nearest).filter(|&(pane, _)| pane != leader) {
            self.cursors[pane as usize].jump(index);
        }
    }

    pub(super) fn count(&self, pane: Pane) -> usize {
        self.board.as_ref().map_or(0, |board| match pane {
            Pane::Live => board.live.rows.len(),
            Pane::Change => board.change.rows.len(),
            Pane::Result | Pane::Why => board.result(self.look).lines.len(),
        })
    }

    pub(super) fn row_at(&self, pane: Pane, index: usize) -> Option<&Row> {
        let board = self.board.as_ref().ok()?;
        match pane {
            Pane::Live => board.live.rows.get(index),
            Pane::Change => board.change.rows.get(index),
            Pane::Result | Pane::Why => board.result_row(self.look, index),
        }
    }

    /// The pane's selected line. Why speaks of the result's.
    pub(super) fn row(&self, pane: Pane) -> Option<&Row> {
        self.row_at(pane, self.cursors[(pane as usize).min(Pane::Result as usize)].selected)
    }

    pub(super) fn step_to_change(&mut self, forward: bool) -> Effect {
        let (here, count) =
            (self.cursors[Pane::Result as usize].selected, self.count(Pane::Result));
        let found = match forward {
            true => self.find_row((here + 1..count).chain(0..count), Row::is_notable),
            false => self.find_row((0..here).rev().chain((0..count).rev()), Row::is_notable),
        };
        self.focus = Pane::Result;
        found.map_or(Effect::say("Nothing changes."), |index| {
            self.select(index);
            Effect::None
        })
    }

    pub(super) fn shift_focus(&mut self, panes: usize) {
        self.focus = PANES[(self.focus as usize + panes) % PANES.len()];
    }

    pub(super) fn click(&mut self, at: Position) {
        let on_tab = self.tabs.iter().find(|(area, _)| area.contains(at));
        self.focus = on_tab.map_or(self.focus, |&(_, pane)| pane);
        if self.why.contains(at) {
            self.focus = Pane::Why;
        }
        for pane in PANES[..3].iter().copied() {
            if let Some(index) = self.cursors[pane as usize].row_at(at, self.count(pane)) {
                (self.focus, self.cursors[pane as usize].selected) = (pane, index);
                self.follow(pane);
            }
        }
    }

    pub(super) fn wheel(&mut self, at: Position, lines: isize) {
        match PANES[..3].iter().copied().find(|&pane| self.cursors[pane as usize].contains(at)) {
            Some(pane) => {
                let count = self.count(pane);
                self.cursors[pane as usize].shift(lines, count);
                self.focus = pane;
                self.follow(pane);
            }
            None => self.why.shift(lines),
        }
    }
}
