//! Text with no borders around it and the mouse left to the terminal, for selecting by hand.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Screen;
use crate::report::text::{self, Line};
use crate::report::theme;
use crate::tui::action::{Action, Command, Effect, Motion};
use crate::tui::keymap::Scope;
use crate::tui::widgets::Pager;

pub struct PlainText {
    text: String,
    pager: Pager,
}

impl PlainText {
    pub fn new(text: String) -> Self {
        Self { text, pager: Pager::default() }
    }
}

impl Screen for PlainText {
    fn name(&self) -> &'static str {
        "Select by hand"
    }

    fn scope(&self) -> Scope {
        Scope::Anywhere
    }

    fn wants_mouse(&self) -> bool {
        false
    }

    fn act(&mut self, action: Action) -> Effect {
        self.pager.act(&action);
        match action {
            Action::Do(Command::Leave) => Effect::Leave,
            _ => Effect::None,
        }
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let pieces = |line: &str| -> Vec<Line> {
            let line = text::printable(line);
            let pieces = textwrap::core::break_words(
                [textwrap::core::Word::from(&line)],
                area.width.max(1).into(),
            );
            pieces.iter().map(|piece| text::line(piece.word, theme::PLAIN)).collect()
        };
        let lines: Vec<_> =
            [Line::default()].into_iter().chain(self.text.lines().flat_map(pieces)).collect();
        self.pager.draw_bare(frame, area, &lines);
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        vec![(Command::Move(Motion::Down), "scroll"), (Command::Leave, "back")]
    }
}
