//! What went wrong while the source was loaded.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Screen;
use crate::report::text::{self, span};
use crate::report::theme;
use crate::tui::action::{Action, Command, Effect, Motion};
use crate::tui::keymap::Scope;
use crate::tui::widgets::{self, Pager, Wrapped};

pub struct Warnings {
    warnings: Vec<String>,
    lines: Wrapped,
    pager: Pager,
}

impl Warnings {
    pub const NAME: &str = "Warnings";

    pub fn new(warnings: Vec<String>) -> Self {
        Self { warnings, lines: Wrapped::default(), pager: Pager::default() }
    }
}

impl Screen for Warnings {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    fn scope(&self) -> Scope {
        Scope::Menu
    }

    fn act(&mut self, action: Action) -> Effect {
        self.pager.act(&action);
        match action {
            Action::Do(Command::Leave | Command::Choose) => Effect::Leave,
            _ => Effect::None,
        }
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let lines = self.lines.at(widgets::inside(area).width, |width| {
            let wrap =
                |it: &String| text::wrap(span("! ", theme::WARNING), it, theme::PLAIN, width);
            self.warnings.iter().flat_map(wrap).collect()
        });
        widgets::borders(frame, &[area]);
        widgets::title(frame, area, text::line("While loading the source", theme::STRONG));
        self.pager.draw(frame, area, &[lines]);
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        vec![(Command::Leave, "back"), (Command::Move(Motion::Down), "scroll")]
    }
}
