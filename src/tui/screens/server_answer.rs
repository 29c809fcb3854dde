//! The server's answer to a dry run of the change.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Screen;
use crate::preview::remote::Verdict;
use crate::report::preview::Secrets;
use crate::report::text::{self, Line, span};
use crate::report::{theme, verdict};
use crate::tui::action::{Action, Command, Effect, Motion};
use crate::tui::errand::Reply;
use crate::tui::keymap::Scope;
use crate::tui::widgets::{self, Pager};

const WIDEST: u16 = 110;
/// The border and the padding, on both sides.
const MARGINS: u16 = 4;

pub struct ServerAnswer {
    /// `None` until it has come.
    answer: Option<Result<Verdict, String>>,
    secrets: Secrets,
    pager: Pager,
}

impl ServerAnswer {
    pub fn new(secrets: Secrets) -> Self {
        Self { answer: None, secrets, pager: Pager::default() }
    }

    fn lines(&self, width: usize) -> Vec<Line> {
        match &self.answer {
            None => vec![text::line("Sending the change with dryRun=All…", theme::FAINT)],
            Some(Ok(answer)) => verdict::report(answer, self.secrets, width),
            Some(Err(error)) => text::wrap(span("✗ ", theme::ALARM), error, theme::PLAIN, width),
        }
    }
}

impl Screen for ServerAnswer {
    fn name(&self) -> &'static str {
        "The server's dry run"
    }

    fn scope(&self) -> Scope {
        Scope::Menu
    }

    fn is_overlay(&self) -> bool {
        true
    }

    fn act(&mut self, action: Action) -> Effect {
        match action {
            Action::Do(Command::Leave | Command::Choose) => return Effect::Leave,
            Action::Replied(Reply::Verdicts(mut verdicts)) => self.answer = verdicts.pop(),
            Action::Replied(Reply::Failed(error) | Reply::Stored(error)) => {
                self.answer = Some(Err(error))
            }
            action => self.pager.act(&action),
        }
        Effect::None
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let width = area.width.min(WIDEST);
        let lines = self.lines(width.saturating_sub(MARGINS).into());
        let height = (lines.len() + 2).min(area.height.into()) as u16;
        let pane = widgets::dialog(frame, area, (width, height), self.name());
        self.pager.draw(frame, pane, &[&lines]);
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        match self.answer {
            None => vec![(Command::Leave, "cancel")],
            Some(_) => vec![(Command::Leave, "close"), (Command::Move(Motion::Down), "scroll")],
        }
    }
}
