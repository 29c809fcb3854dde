//! A question that takes a line of text. The answer goes to the screen below.

use ratatui::Frame;
use ratatui::layout::Rect;
use tui_input::Input;

use super::Screen;
use crate::report::text;
use crate::report::theme;
use crate::tui::action::{Action, Command, Effect, Motion, Request};
use crate::tui::keymap::Scope;
use crate::tui::widgets::{self, Cursor};

const WIDTH: u16 = 68;
const OPTIONS_SHOWN: usize = 10;

pub struct Prompt {
    request: Request,
    input: Input,
    cursor: Cursor,
}

impl Prompt {
    pub fn new(request: Request) -> Self {
        Self { input: Input::new(request.text.clone()), request, cursor: Cursor::default() }
    }

    /// The options that hold what is typed: an equal one first, then those that start with it.
    fn matches(&self) -> Vec<&String> {
        let typed = self.input.value().to_lowercase();
        let mut matches: Vec<_> =
            self.request.options.iter().filter(|it| it.to_lowercase().contains(&typed)).collect();
        matches.sort_by_key(|it| {
            (!it.eq_ignore_ascii_case(&typed), !it.to_lowercase().starts_with(&typed))
        });
        matches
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
            Action::Type(request) => {
                self.input.handle(request);
                self.cursor.selected = 0;
            }
            Action::Do(Command::Move(motion)) => self.cursor.go(motion, self.matches().len()),
            Action::Do(Command::Choose) => {
                let chosen = self
                    .matches()
                    .get(self.cursor.selected)
                    .map_or(self.input.value(), |it| it)
                    .to_owned();
                return Effect::Answer((self.request.answer)(chosen));
            }
            Action::Do(Command::Leave) => return Effect::Leave,
            _ => {}
        }
        Effect::None
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let Request { title, complaint, advice, options, .. } = &self.request;
        let width = usize::from(WIDTH.min(area.width).saturating_sub(4));
        let mut lines = vec![Default::default()];
        match complaint {
            Some(complaint) => lines.extend(text::wrap(
                text::span("✗ ", theme::ALARM),
                complaint,
                theme::PLAIN,
                width,
            )),
            None if advice.is_empty() => {}
            None => lines.extend(text::paragraph(advice, theme::FAINT, width)),
        }
        let above = lines.len() as u16;
        let pane = widgets::dialog(
            frame,
            area,
            (WIDTH, above + options.len().min(OPTIONS_SHOWN) as u16 + 2),
            title,
        );
        widgets::lines(frame, widgets::inside(pane), lines);
        let matches: Vec<_> =
            self.matches().into_iter().map(|it| text::line(it, theme::PLAIN)).collect();
        let list = Rect { y: pane.y + above, ..pane }.intersection(pane);
        self.cursor.draw(frame, list, matches.len(), true, |index, _| matches[index].clone());
        widgets::input(frame, widgets::inside(pane), &self.input);
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        super::applicable([
            (true, Command::Choose, "done"),
            (self.matches().len() > 1, Command::Move(Motion::Down), "next"),
            (true, Command::Leave, "cancel"),
        ])
    }
}
