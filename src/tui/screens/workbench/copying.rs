//! What the merge screen has for the clipboard.

use super::Workbench;
use super::board::Board;
use crate::preview::session::Side;
use crate::preview::{Mode, kubectl_command, mends};
use crate::report::preview::Secrets;
use crate::shell::Destination;
use crate::tui::action::{Clip, Effect, Job};
use crate::value::write;

/// What is copied may also be put on the screen.
const MASKED: &str = "A copy would show this Secret's values; unmask them with `s` first.";
const NO_RESULT: &str = "The change is refused, so there is no result to copy.";

fn result(board: &Board) -> Option<Clip> {
    Some(Clip::new("the result", write::yaml(board.preview.object.as_ref()?)))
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

    /// The kubectl command, the result, the change, and the mends of the selected line, as far as there are any.
    pub(super) fn offer_copies(&self, destination: &Destination) -> Effect {
        let board = match &self.board {
            _ if self.is_masked() => return Effect::say(MASKED),
            Err(_) => return Effect::say(NO_RESULT),
            Ok(board) => board,
        };
        let file = self
            .session
            .sheet(Side::Change(board.pair.file))
            .and_then(|it| it.file.as_ref()?.to_str());
        let neighbours =
            self.pairs.iter().filter(|it| !it.as_ref().is_ok_and(|it| it.file != board.pair.file));
        let file = file.filter(|_| neighbours.count() == 1);
        let command = kubectl_command(&board.preview, &board.pair.change, file, destination);
        let clips = [
            command.map(|text| Clip::new("the kubectl command", text)),
            result(board),
            Some(Clip::new("the change", write::yaml(&board.pair.change))),
        ];
        let mut clips: Vec<_> = clips.into_iter().flatten().collect();
        if let Some((live, row)) = board.pair.live.as_ref().zip(self.row(self.focus)) {
            let options = &board.preview.options;
            let sender = (options.mode == Mode::ServerSide).then(|| options.manager_name(false));
            let mends = mends(
                &self.session.schema,
                &board.pair.target,
                live,
                &row.path,
                sender,
                destination,
            );
            clips.extend(mends.into_iter().map(Clip::from));
        }
        Effect::OfferCopies(clips)
    }
}
