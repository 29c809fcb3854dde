//! What differs between two sources or two versions, beside the details of the selected field.

use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::Rect;

use tui_input::Input;

use super::Screen;
use crate::query::compare::{Change, Difference};
use crate::query::comparison::Comparison;
use crate::report::text::{self, Line};
use crate::report::{compare, theme};
use crate::schema::Schema;
use crate::tui::action::{Action, Command, Effect, Motion};
use crate::tui::keymap::Scope;
use crate::tui::widgets::{self, Cursor, Detail};

/// Enough for most types with a field.
const NAME_WIDTH: usize = 42;

pub struct Compare {
    comparison: Comparison,
    tally: String,
    filter: Input,
    is_typing: bool,
    /// The indices of the differences that are listed.
    shown: Vec<usize>,
    cursor: Cursor,
    detail: Detail,
}

impl Compare {
    pub fn new(comparison: Comparison) -> Self {
        let mut screen = Self {
            tally: compare::tally(&comparison.differences),
            comparison,
            filter: Input::default(),
            is_typing: false,
            shown: Vec::new(),
            cursor: Cursor::default(),
            detail: Detail::default(),
        };
        screen.list();
        screen
    }

    /// A folded type is listed only if it is searched for.
    fn list(&mut self) {
        let words = self.filter.value().to_lowercase();
        let is_listed = |it: &Difference| {
            let text = format!(
                "{} {}.{} {}",
                it.change.name(),
                it.ty,
                it.field.as_deref().unwrap_or_default(),
                it.detail
            )
            .to_lowercase();
            (!it.is_folded || !words.is_empty())
                && words.split_whitespace().all(|word| text.contains(word))
        };
        let differences = &self.comparison.differences;
        self.shown =
            (0..differences.len()).filter(|&index| is_listed(&differences[index])).collect();
        (self.cursor.selected, self.detail) = (0, Detail::default());
    }

    /// The selected difference, and the side that has its field.
    fn selected(&self) -> Option<(&Difference, &Arc<Schema>)> {
        let difference = &self.comparison.differences[*self.shown.get(self.cursor.selected)?];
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
        if self.is_typing { Scope::Prompt } else { Scope::Compare }
    }

    fn subject(&self) -> Option<String> {
        Some(self.comparison.title.clone())
    }

    fn act(&mut self, action: Action) -> Effect {
        let (count, before) = (self.shown.len(), self.cursor.selected);
        match action {
            Action::Do(Command::Search) => self.is_typing = true,
            Action::Type(request) => {
                self.filter.handle(request);
                self.list();
            }
            Action::Do(Command::Choose) if self.is_typing => self.is_typing = false,
            Action::Do(Command::Leave) if self.is_typing || !self.filter.value().is_empty() => {
                (self.is_typing, self.filter) = (false, Input::default());
                self.list();
            }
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
        let mut title = text::line(&self.tally, theme::STRONG);
        if self.is_typing || !self.filter.value().is_empty() {
            title = vec![
                text::span("/ ", theme::HEADING),
                text::span(self.filter.value(), theme::STRONG),
            ]
            .into();
            title.push_span(text::span(
                format!("  {}", text::count(self.shown.len(), "row")),
                theme::FAINT,
            ));
        }
        widgets::title(frame, list, title);
        if self.is_typing {
            let column = (4 + self.filter.visual_cursor()).min(list.width.into());
            frame.set_cursor_position((list.x + column as u16, list.y));
        }
        self.cursor.draw(frame, list, self.shown.len(), true, |index, width| {
            let [name, what, version] = compare::cells(&differences[self.shown[index]]);
            // The group gives way before the version does.
            let version = version.to_string();
            let version = text::line(
                &version[version.ceil_char_boundary(version.len().saturating_sub(width / 4))..],
                theme::FAINT,
            );
            let first = (width * 2 / 3).min(NAME_WIDTH).max(width / 2);
            let rest = width.saturating_sub(first + version.width() + 2);
            [
                text::cell(name, first),
                vec![text::spaces(1)],
                text::cell(what, rest),
                vec![text::spaces(1)],
                version.spans,
            ]
            .concat()
            .into()
        });
        let Some((difference, schema)) =
            self.selected().map(|(it, schema)| (it.clone(), Arc::clone(schema)))
        else {
            return widgets::lines(
                frame,
                widgets::inside(list),
                [text::line(
                    if differences.is_empty() {
                        "They are the same."
                    } else {
                        "No row has those words."
                    },
                    theme::FAINT,
                )],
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
        if !difference.brings.is_empty() {
            let label = text::span("WITH     ", theme::HEADING);
            above.extend(text::wrap(
                label,
                &difference.brings.join(", "),
                theme::TYPE,
                widgets::inside(detail).width.into(),
            ));
        }
        above.push(Line::default());
        self.detail.draw_between(frame, detail, (&schema, &difference.place), [above, Vec::new()]);
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        let has_any = self.selected().is_some();
        super::applicable([
            (has_any, Command::Move(Motion::Down), "next"),
            (has_any, Command::Choose, if self.is_typing { "done" } else { "show in the tree" }),
            (!self.is_typing, Command::Search, "search"),
            (true, Command::Leave, "back"),
        ])
    }
}
