//! The merge screen's commands that need a cluster.

use std::sync::Arc;

use super::Workbench;
use crate::preview::pairing::Pair;
use crate::preview::remote::{Draft, Question, Verdict};
use crate::tui::action::Effect;
use crate::tui::errand::Reply;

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
        self.ask_about(vec![self.object])
    }

    /// What is deleted, or cannot be read, is not sent.
    pub(super) fn ask_about(&mut self, objects: Vec<usize>) -> Effect {
        if self.session.story.is_some() {
            return Effect::say("This object is made up. With a cluster, `o` picks a real one.");
        }
        let sendable = |&index: &usize| self.pairs[index].as_ref().is_ok_and(|it| !it.is_removed);
        self.asked = objects.into_iter().filter(sendable).collect();
        let question = |pair: &Pair| Question {
            schema: Arc::clone(&self.session.schema),
            pair: pair.clone(),
            preview: self.session.preview(pair, jiff::Timestamp::now()),
        };
        match self
            .asked
            .iter()
            .flat_map(|&index| &self.pairs[index])
            .map(question)
            .collect::<Vec<_>>()
        {
            none if none.is_empty() => Effect::say("There is no change here that can be sent."),
            questions => Effect::Ask(questions, self.look.secrets),
        }
    }

    pub(super) fn take_reply(&mut self, reply: Reply) -> Effect {
        let asked = std::mem::take(&mut self.asked);
        match reply {
            _ if asked.is_empty() => Effect::None,
            Reply::Verdicts(verdicts) => {
                let agreed = verdicts.iter().flatten().filter(|it| it.agrees()).count();
                let count = verdicts.len();
                self.verdicts.extend(asked.into_iter().zip(verdicts));
                Effect::Say(format!("The server agrees on {agreed} of {count}."))
            }
            Reply::Failed(error) => Effect::Say(error),
            _ => Effect::None,
        }
    }

    /// The server's answer about the object in view, if it was asked.
    pub(super) fn verdict(&self) -> Option<&Verdict> {
        self.verdicts.get(&self.object)?.as_ref().ok()
    }
}
