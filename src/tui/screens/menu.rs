//! A choice among a few things. The chosen one's action goes to the screen below.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Screen;
use crate::report::{text, theme};
use crate::tui::action::{Action, Choices, Command, Effect, Motion};
use crate::tui::keymap::Scope;
use crate::tui::widgets::{self, Cursor};

/// The columns of a remark.
const REMARK_WIDTH: usize = 64;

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
        let Choices { title, remark, options } = &self.choices;
        let least = if remark.is_empty() { 36 } else { REMARK_WIDTH };
        let widths = options.iter().map(|(line, _)| line.width());
        let width = widths.fold(title.len().max(least), usize::max);
        let mut remark =
            text::paragraph(remark, theme::PLAIN, width.min(area.width.saturating_sub(4).into()));
        remark.retain(|line| line.width() > 0);
        let above = remark.len() + usize::from(!remark.is_empty());
        let size = [width + 4, above + options.len() + 2];
        let [width, height] = size.map(|it| u16::try_from(it).unwrap_or(u16::MAX));
        let pane = widgets::dialog(frame, area, (width, height), title);
        widgets::lines(frame, widgets::inside(pane), remark);
        let list = Rect { y: pane.y + above as u16, ..pane }.intersection(pane);
        self.cursor.draw(frame, list, options.len(), true, |index, _| options[index].0.clone());
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        vec![
            (Command::Choose, "choose"),
            (Command::Move(Motion::Down), "next"),
            (Command::Leave, "close"),
        ]
    }
}
