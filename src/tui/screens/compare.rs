//! What differs between two sources or two versions, beside the details of the selected field.

use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Screen;
use crate::query::compare::{Change, Difference};
use crate::query::comparison::Comparison;
use crate::report::text::{self, Line};
use crate::report::{compare, theme};
use crate::schema::Schema;
use crate::tui::action::{Action, Command, Effect, Motion};
use crate::tui::keymap::Scope;
use crate::tui::widgets::{self, Cursor, Detail};

pub struct Compare {
    comparison: Comparison,
    tally: String,
    cursor: Cursor,
    detail: Detail,
}

impl Compare {
    pub fn new(comparison: Comparison) -> Self {
        Self {
            tally: compare::tally(&comparison.differences),
            comparison,
            cursor: Cursor::default(),
            detail: Detail::default(),
        }
    }

    /// The selected difference, and the side that has its field.
    fn selected(&self) -> Option<(&Difference, &Arc<Schema>)> {
        let difference = self.comparison.differences.get(self.cursor.selected)?;
        Some((
            difference,
            &self.comparison.sides[usize::from(difference.change != Change::Removed)],
        ))
    }
}

impl Screen for Compare {
    fn name(&self) -> &'static str {
        "Compare"
    }

    fn scope(&self) -> Scope {
        Scope::Menu
    }

    fn subject(&self) -> Option<String> {
        Some(self.comparison.title.clone())
    }

    fn act(&mut self, action: Action) -> Effect {
        let (count, before) = (self.comparison.differences.len(), self.cursor.selected);
        match action {
            Action::Do(Command::Choose) => {
                return self.selected().map_or(Effect::None, |(it, schema)| {
                    Effect::Visit(Arc::clone(schema), it.place.clone())
                });
            }
            Action::Do(Command::Leave) => return Effect::Leave,
            Action::Do(Command::Move(motion)) => self.cursor.go(motion, count),
            Action::Wheel(at, lines) if self.detail.pager.contains(at) => {
                self.detail.pager.shift(lines)
            }
            Action::Wheel(_, lines) => self.cursor.shift(lines, count),
            Action::Click(at) => {
                self.cursor.selected = self.cursor.row_at(at, count).unwrap_or(before)
            }
            _ => {}
        }
        // Equal places of two schemas are different fields.
        if self.cursor.selected != before {
            self.detail = Detail::default();
        }
        Effect::None
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let [list, detail] = widgets::list_and_detail(area, 56);
        let differences = &self.comparison.differences;
        widgets::borders(frame, &[list, detail]);
        widgets::title(frame, list, text::line(&self.tally, theme::STRONG));
        self.cursor.draw(frame, list, differences.len(), true, |index, width| {
            let [name, what, _] = compare::cells(&differences[index]);
            [text::cell(name, width * 3 / 5), vec![text::spaces(1)], what.spans].concat().into()
        });
        let Some((difference, schema)) =
            self.selected().map(|(it, schema)| (it.clone(), Arc::clone(schema)))
        else {
            return widgets::lines(
                frame,
                widgets::inside(list),
                [text::line("They are the same.", theme::FAINT)],
            );
        };
        let label =
            text::span(format!("{:9}", difference.change.name().to_uppercase()), theme::HEADING);
        let mut above = text::wrap(
            label,
            &difference.detail,
            theme::STRONG,
            widgets::inside(detail).width.into(),
        );
        above.push(Line::default());
        self.detail.draw_between(frame, detail, (&schema, &difference.place), [above, Vec::new()]);
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        let has_any = self.selected().is_some();
        super::applicable([
            (has_any, Command::Move(Motion::Down), "next"),
            (has_any, Command::Choose, "show in the tree"),
            (true, Command::Leave, "back"),
        ])
    }
}
