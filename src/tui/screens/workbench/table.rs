//! The merge screen's table of objects, for a change that has several.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};

use super::Workbench;
use super::working::Redo;
use crate::preview::Outcome;
use crate::report::text::{self, Line, span};
use crate::report::{deploy, theme, verdict};
use crate::tui::action::{Action, Command, Effect};
use crate::tui::screens::applicable;
use crate::tui::widgets;

const ACTION_WIDTH: usize = 11;

impl Workbench {
    pub(super) fn is_on_table(&self) -> bool {
        self.shows_table && self.pairs.len() > 1
    }

    pub(super) fn show_table(&mut self) {
        self.shows_table = true;
        self.table.jump(self.object);
    }

    fn open_selected(&mut self) -> Effect {
        self.shows_table = false;
        self.redo(Redo::Board(self.table.selected), |_| Ok(true))
    }

    /// `None` for what works as it does on an object.
    pub(super) fn act_on_table(&mut self, action: &Action) -> Option<Effect> {
        use Command::*;
        let (here, count) = (self.table.selected, self.pairs.len());
        match *action {
            Action::Do(Move(motion)) => self.table.go(motion, count),
            Action::Do(NextObject) => self.table.shift(1, count),
            Action::Do(PreviousObject) => self.table.shift(-1, count),
            Action::Wheel(_, lines) => self.table.shift(lines, count),
            Action::Click(at) => match self.table.row_at(at, count) {
                Some(index) if index == here => return Some(self.open_selected()),
                index => self.table.selected = index.unwrap_or(here),
            },
            Action::Do(Choose | NextPane) => return Some(self.open_selected()),
            Action::Do(command @ (NextChange | PreviousChange)) => {
                let steps =
                    (1..=count).map(|step| if command == NextChange { step } else { count - step });
                let matters = |&index: &usize| {
                    !self.briefs[index]
                        .as_ref()
                        .is_ok_and(|it| it.action == crate::preview::Action::None)
                };
                self.table
                    .jump(steps.map(|step| (here + step) % count).find(matters).unwrap_or(here));
            }
            Action::Do(AskServer) => return Some(self.ask_about((0..count).collect())),
            Action::Do(AllModes | Fold | Copy | PickLive | PreviousPane) | Action::CopyAs(_) => {
                return Some(Effect::say("That is for one object: Enter opens it."));
            }
            _ => return None,
        }
        Some(Effect::None)
    }

    fn table_row(&self, index: usize, width: usize) -> Line {
        let [action, kind, name, mut remark] = deploy::cells(&self.briefs[index]);
        let said = match self.verdicts.get(&index) {
            Some(Ok(answer)) if answer.agrees() => Some(span("the server agrees", theme::GOOD)),
            Some(Ok(answer)) => Some(verdict::headline(answer)),
            Some(Err(_)) => Some(span("not sent", theme::CHANGED)),
            None => None,
        };
        if let Some(said) = said {
            remark.spans.splice(..0, [said, text::spaces(2)]);
        }
        let (kind_width, name_width) = ((width / 4).min(26), (width / 4).min(40));
        let cells = [(action, ACTION_WIDTH), (kind, kind_width), (name, name_width)];
        let cells = cells.into_iter().flat_map(|(cell, width)| {
            [text::cell(cell, width.saturating_sub(1)), vec![text::spaces(1)]]
        });
        cells.flatten().chain(remark.spans).collect()
    }

    pub(super) fn draw_table(&mut self, frame: &mut Frame, area: Rect) {
        let rows = [Constraint::Fill(1), Constraint::Length((area.height / 3).min(12))];
        let [list, why] = widgets::split(area, Layout::vertical(rows));
        widgets::borders(frame, &[list, why]);
        let options = self.session.options();
        let mut title = text::line(deploy::tally(&self.briefs), theme::STRONG);
        let forced = if options.force { ", forced" } else { "" };
        title.push_span(span(
            format!(" ({} by {}{forced})", options.mode_title(), options.manager_name(false)),
            theme::FAINT,
        ));
        widgets::title(frame, list, title);
        widgets::title(frame, why, text::line("Why", theme::PLAIN));
        let mut cursor = self.table.clone();
        cursor
            .draw(frame, list, self.pairs.len(), true, |index, width| self.table_row(index, width));
        self.table = cursor;
        let (inside, index) = (widgets::inside(why), self.table.selected);
        self.width = inside.width.into();
        let answer = match self.verdicts.get(&index) {
            Some(Ok(answer)) => verdict::report(answer, self.look.secrets, self.width),
            Some(Err(error)) => text::paragraph(error, theme::CHANGED, self.width),
            None => Vec::new(),
        };
        widgets::lines(
            frame,
            inside,
            [answer, deploy::remarks(&self.briefs[index], self.width)].concat(),
        );
    }

    pub(super) fn table_hints(&self) -> Vec<(Command, &'static str)> {
        let has_conflict = self.briefs.iter().flatten().any(|it| it.outcome == Outcome::Conflict);
        let is_forced = self.session.options().force;
        applicable([
            (true, Command::Choose, "open"),
            (
                has_conflict || is_forced,
                Command::Force,
                if is_forced { "unforce" } else { "force" },
            ),
            (true, Command::AskServer, "ask server about all"),
            (true, Command::NextChange, "next change"),
            (true, Command::Edit, "edit"),
            (true, Command::NextMode, "mode"),
            (true, Command::Leave, "back"),
            (true, Command::Accept, "accept"),
            (true, Command::Undo, "undo"),
        ])
    }
}
