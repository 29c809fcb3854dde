//! Text with no borders around it and the mouse left to the terminal, for selecting by hand.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Screen;
use crate::report::text::{self, Line};
use crate::report::{breaks, theme};
use crate::tui::action::{Action, Command, Effect, Motion};
use crate::tui::keymap::Scope;
use crate::tui::widgets::{Pager, Wrapped};

pub struct PlainText {
    text: String,
    lines: Wrapped,
    pager: Pager,
}

impl PlainText {
    pub fn new(text: String) -> Self {
        Self { text, lines: Wrapped::default(), pager: Pager::default() }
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
        let lines = self.lines.at(area.width.max(1), |width| {
            let pieces = |line: &str| -> Vec<Line> {
                let line = text::printable(line);
                breaks::anywhere(&line, width)
                    .iter()
                    .map(|it| text::line(it, theme::PLAIN))
                    .collect()
            };
            self.text.lines().flat_map(pieces).collect()
        });
        self.pager.draw_bare(frame, area, &[&[Line::default()], lines]);
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        vec![(Command::Move(Motion::Down), "scroll"), (Command::Leave, "back")]
    }
}
