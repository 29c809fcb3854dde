//! A question that takes a line of text. The answer goes to the screen below.

use ratatui::Frame;
use ratatui::layout::Rect;
use tui_input::Input;

use super::Screen;
use crate::report::text;
use crate::report::theme;
use crate::tui::action::{Action, Command, Effect, Request};
use crate::tui::keymap::Scope;
use crate::tui::widgets;

pub struct Prompt {
    request: Request,
    input: Input,
}

impl Prompt {
    pub fn new(request: Request) -> Self {
        Self { input: Input::new(request.text.clone()), request }
    }
}

impl Screen for Prompt {
    fn name(&self) -> &'static str {
        "Type"
    }

    fn scope(&self) -> Scope {
        Scope::Prompt
    }

    fn is_overlay(&self) -> bool {
        true
    }

    fn act(&mut self, action: Action) -> Effect {
        match action {
            Action::Type(request) => drop(self.input.handle(request)),
            Action::Do(Command::Choose) => {
                return Effect::Answer((self.request.answer)(self.input.value().into()));
            }
            Action::Do(Command::Leave) => return Effect::Leave,
            _ => {}
        }
        Effect::None
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let height = if self.request.complaint.is_some() { 5 } else { 3 };
        let inside =
            widgets::inside(widgets::dialog(frame, area, (68, height), &self.request.title));
        let complaint = self.request.complaint.iter();
        let complaint = complaint.flat_map(|it| {
            text::wrap(text::span("✗ ", theme::ALARM), it, theme::PLAIN, inside.width.into())
        });
        widgets::lines(frame, inside, [Default::default()].into_iter().chain(complaint));
        widgets::input(frame, inside, &self.input);
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        vec![(Command::Choose, "done"), (Command::Leave, "cancel")]
    }
}
