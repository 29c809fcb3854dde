//! Every key, those of the screen below first.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Screen;
use crate::report::text::{self, Line, span};
use crate::report::{field, theme};
use crate::tui::action::{Action, Command, Effect, Motion};
use crate::tui::keymap::{self, BINDINGS, Scope};
use crate::tui::widgets::{self, Pager};

const MOUSE: &str =
    "A click selects, a second click opens, and the wheel scrolls the pane under it.";

pub struct Help {
    about: Scope,
    pager: Pager,
}

impl Help {
    pub fn new(about: Scope) -> Self {
        Self { about, pager: Pager::default() }
    }

    fn lines(&self, width: usize) -> Vec<Line> {
        let mut scopes = Scope::ALL;
        scopes.sort_by_key(|scope| (*scope != self.about, *scope != Scope::Anywhere));
        let mut lines = Vec::new();
        for scope in scopes {
            lines.push(text::line(scope.title(), theme::HEADING));
            for binding in BINDINGS.iter().filter(|binding| binding.scope == scope) {
                let keys = span(format!("{:14} ", keymap::spelled(binding.keys)), theme::STRONG);
                lines.extend(text::wrap(keys, binding.help, theme::PLAIN, width));
            }
            lines.push(Line::default());
        }
        lines.push(text::line("Marks in the tree", theme::HEADING));
        lines.extend(field::legend(width));
        lines.push(Line::default());
        lines.extend(text::paragraph(MOUSE, theme::PLAIN, width));
        lines
    }
}

impl Screen for Help {
    fn name(&self) -> &'static str {
        "Help"
    }

    fn scope(&self) -> Scope {
        Scope::Anywhere
    }

    fn is_overlay(&self) -> bool {
        true
    }

    fn act(&mut self, action: Action) -> Effect {
        self.pager.act(&action);
        match action {
            Action::Do(Command::Leave) | Action::Click(_) => Effect::Leave,
            _ => Effect::None,
        }
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let pane = widgets::dialog(frame, area, (80, area.height), self.name());
        let lines = self.lines(widgets::inside(pane).width.into());
        self.pager.draw(frame, pane, &[&lines]);
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        vec![
            (Command::Move(Motion::Down), "scroll"),
            (Command::Leave, "close"),
            (Command::Quit, "quit"),
        ]
    }
}
