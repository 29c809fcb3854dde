//! The list of sample stories.

use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Screen;
use crate::preview::story::{self, Story};
use crate::report::text::{self, Line, span};
use crate::report::theme;
use crate::schema::Schema;
use crate::tui::action::{Action, Command, Effect, Motion};
use crate::tui::keymap::Scope;
use crate::tui::widgets::{self, Cursor};

pub struct Samples {
    schema: Arc<Schema>,
    stories: Vec<Story>,
    cursor: Cursor,
}

impl Samples {
    pub const NAME: &str = "Merge samples";

    pub fn new() -> Self {
        Self {
            schema: story::samples_schema(),
            stories: story::samples(),
            cursor: Cursor::default(),
        }
    }

    fn play(&self) -> Effect {
        Effect::Play(Arc::clone(&self.schema), self.stories[self.cursor.selected].clone())
    }
}

impl Screen for Samples {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    fn scope(&self) -> Scope {
        Scope::Menu
    }

    fn subject(&self) -> Option<String> {
        Some("What happens when several managers write to one object".into())
    }

    fn act(&mut self, action: Action) -> Effect {
        let count = self.stories.len();
        match action {
            Action::Do(Command::Choose) => return self.play(),
            Action::Do(Command::Leave) => return Effect::Leave,
            Action::Do(Command::Move(motion)) => self.cursor.go(motion, count),
            Action::Wheel(_, lines) => self.cursor.shift(lines.signum(), count),
            Action::Click(at) => match self.cursor.row_at(at, count) {
                Some(index) if index == self.cursor.selected => return self.play(),
                index => self.cursor.selected = index.unwrap_or(self.cursor.selected),
            },
            _ => {}
        }
        Effect::None
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let [list, detail] = widgets::list_and_detail(area, 60);
        widgets::borders(frame, &[list, detail]);
        widgets::title(frame, list, text::line("Stories", theme::STRONG));
        let stories = &self.stories;
        self.cursor.draw(frame, list, stories.len(), true, |index, width| {
            let turn = &stories[index].steps[stories[index].played];
            let title = text::cell(span(&stories[index].title, theme::PLAIN), width * 2 / 3);
            [title, vec![span(turn.mode.title(), theme::FAINT)]].concat().into()
        });
        let (story, inside) = (&stories[self.cursor.selected], widgets::inside(detail));
        widgets::title(frame, detail, text::line(&story.title, theme::STRONG));
        let mut lines = text::paragraph(&story.summary, theme::PLAIN, inside.width.into());
        lines.push(Line::default());
        for (number, turn) in (1..).zip(&story.steps) {
            let label = span(format!("{number}. "), theme::ACCENT);
            lines.extend(text::wrap(label, &turn.says, theme::PLAIN, inside.width.into()));
        }
        widgets::lines(frame, inside, lines);
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        vec![
            (Command::Choose, "play"),
            (Command::Move(Motion::Down), "next"),
            (Command::Leave, "back to the tree"),
            (Command::Quit, "quit"),
        ]
    }
}
