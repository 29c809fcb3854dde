//! The merge screen's commands that need a cluster.

use std::sync::Arc;

use super::Workbench;
use crate::preview::remote::{Draft, Question};
use crate::tui::action::Effect;

impl Workbench {
    /// The user's own change goes along to the other object. A story's is made up, and does not.
    pub(super) fn pick_live(&self) -> Effect {
        let board = self.board.as_ref().ok();
        let kind = board.and_then(|it| self.session.schema.kind_of(it.pair.target.root));
        let Some((board, kind)) = board.zip(kind) else {
            return Effect::say("This change is for no kind, so there is nothing to pick.");
        };
        let mut draft = Draft::of_kind(kind);
        if self.session.story.is_none() {
            draft.namespace.clone_from(&board.pair.target.namespace);
            draft.change = Some((board.pair.change.clone(), self.session.options().clone()));
        }
        Effect::Pick(draft)
    }

    pub(super) fn ask_server(&mut self) -> Effect {
        match &self.board {
            _ if self.session.story.is_some() => {
                Effect::say("This object is made up. With a cluster, `o` picks a real one.")
            }
            Ok(board) => {
                self.is_asking = true;
                let schema = Arc::clone(&self.session.schema);
                let (pair, preview) = (board.pair.clone(), board.preview.preview.clone());
                Effect::Ask(Box::new(Question { schema, pair, preview }), self.look.secrets)
            }
            Err(_) => Effect::say("The change cannot be read, so it cannot be sent."),
        }
    }
}
