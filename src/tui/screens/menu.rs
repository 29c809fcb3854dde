//! A choice among a few things. The chosen one's action goes to the screen below.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Screen;
use crate::tui::action::{Action, Choices, Command, Effect, Motion};
use crate::tui::keymap::Scope;
use crate::tui::widgets::{self, Cursor};

pub struct Menu {
    choices: Choices,
    cursor: Cursor,
}

impl Menu {
    pub fn new(choices: Choices) -> Self {
        Self { choices, cursor: Cursor::default() }
    }
}

impl Screen for Menu {
    fn name(&self) -> &'static str {
        "Choose"
    }

    fn scope(&self) -> Scope {
        Scope::Menu
    }

    fn is_overlay(&self) -> bool {
        true
    }

    fn act(&mut self, action: Action) -> Effect {
        let options = &self.choices.options;
        self.cursor
            .act_as_menu(&action, options.len(), |index| Effect::Answer(options[index].1.clone()))
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let Choices { title, options } = &self.choices;
        let widest =
            options.iter().map(|(line, _)| line.width()).fold(title.len().max(36), usize::max);
        let size = [widest + 4, options.len() + 2].map(|it| u16::try_from(it).unwrap_or(u16::MAX));
        let pane = widgets::dialog(frame, area, size.into(), title);
        self.cursor.draw(frame, pane, options.len(), true, |index, _| options[index].0.clone());
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        vec![
            (Command::Choose, "choose"),
            (Command::Move(Motion::Down), "next"),
            (Command::Leave, "close"),
        ]
    }
}
