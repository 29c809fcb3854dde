//! What the merge screen has for the clipboard.

use super::Workbench;
use super::board::Board;
use crate::preview::kubectl_command;
use crate::preview::session::Side;
use crate::report::preview::Secrets;
use crate::shell::Destination;
use crate::tui::action::{Clip, Effect, Job};
use crate::value::write;

/// What is copied may also be put on the screen.
const MASKED: &str = "A copy would show this Secret's values; unmask them with `s` first.";
const NO_RESULT: &str = "The change is refused, so there is no result to copy.";

fn result(board: &Board) -> Option<Clip> {
    Some(Clip { what: "the result", text: write::yaml(board.preview.object.as_ref()?) })
}

impl Workbench {
    pub(super) fn is_masked(&self) -> bool {
        self.look.secrets == Secrets::Masked
            && self.board.as_ref().is_ok_and(|it| it.pair.target.is_secret())
    }

    pub(super) fn copy_result(&self) -> Effect {
        match self.board.as_ref().ok().and_then(result) {
            _ if self.is_masked() => Effect::say(MASKED),
            Some(result) => Effect::Run(Job::Copy(result)),
            None => Effect::say(NO_RESULT),
        }
    }

    /// The kubectl command, the result and the change, as far as there are any.
    pub(super) fn offer_copies(&self, destination: &Destination) -> Effect {
        let board = match &self.board {
            _ if self.is_masked() => return Effect::say(MASKED),
            Err(_) => return Effect::say(NO_RESULT),
            Ok(board) => board,
        };
        let file = self.session.sheet(Side::Change).and_then(|it| it.file.as_ref()?.to_str());
        let file = file.filter(|_| self.pairs.len() == 1);
        let command = kubectl_command(&board.preview, &board.pair.change, file, destination);
        let clips = [
            command.map(|text| Clip { what: "the kubectl command", text }),
            result(board),
            Some(Clip { what: "the change", text: write::yaml(&board.pair.change) }),
        ];
        Effect::OfferCopies(clips.into_iter().flatten().collect())
    }
}
