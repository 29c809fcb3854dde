//! Previews: what the API server would make of a change.

mod command;
pub mod helm;
mod impact;
mod mends;
mod options;
pub mod pairing;
pub mod remote;
pub mod request;
pub mod session;
pub mod story;

pub use command::kubectl_command;
pub use impact::{Action, Brief};
pub use mends::{Mend, mends};
pub use options::{FieldValidation, Mode, Options};

use self::pairing::{Pair, Target};
use self::request::{Record, Request};
use crate::merge::Conflict;
use crate::schema::Schema;
pub use crate::server::Subresource;
use crate::validation::Problem;
use crate::value::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Applied,
    Conflict,
    Invalid,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Applied => "applied",
            Self::Conflict => "conflict",
            Self::Invalid => "invalid",
        }
    }
}

/// What one change would do to one object.
#[derive(Debug, Clone)]
pub struct Preview {
    pub target: Target,
    pub options: Options,
    /// Whether the object does not exist yet.
    pub creates: bool,
    /// Whether only the last release has it.
    pub is_removed: bool,
    pub outcome: Outcome,
    pub action: Action,
    pub restarts_pods: bool,
    /// The object as the server would store it, if the change is applied and is no removal.
    pub object: Option<Value>,
    /// Empty if they were forced.
    pub conflicts: Vec<Conflict>,
    pub errors: Vec<Problem>,
    /// What the server would accept, and warn of.
    pub server_warnings: Vec<Problem>,
    /// What the preview cannot know, and what the inputs lack.
    pub notes: Vec<String>,
}

impl Preview {
    /// Completes what `trace` gave, once nothing else needs the record.
    pub fn take_object(&mut self, record: Record) {
        let (result, owners) = record.into_result();
        self.object = result.filter(|_| self.outcome == Outcome::Applied).map(|mut stored| {
            stored.sort_all_objects();
            owners.store(&mut stored);
            stored
        });
    }
}

/// The preview without its object, and the stages that led to it, from which `explain` works.
pub fn trace(request: &Request) -> (Preview, Record) {
    let mut record = Record::default();
    let (pair, is_removed) = (request.pair, request.pair.is_removed);
    let mut errors =
        if is_removed { Vec::new() } else { request.run(&mut record).err().unwrap_or_default() };
    let conflicts = if request.options.force { Vec::new() } else { record.conflicts.clone() };
    let outcome = match (conflicts.is_empty(), errors.is_empty()) {
        (false, _) => Outcome::Conflict,
        (true, false) => Outcome::Invalid,
        (true, true) => Outcome::Applied,
    };
    let mut server_warnings = std::mem::take(&mut record.warnings);
    // The server stops at a conflict, and never gets as far as validation.
    if outcome == Outcome::Conflict {
        errors.clear();
        server_warnings.clear();
    }
    for problem in errors.iter_mut().chain(&mut server_warnings) {
        problem.conceal(request.pair.target.secrecy());
    }
    let mut action = Action::of(pair, outcome, &record);
    if is_removed {
        let note;
        (action, note) = Action::of_removed(pair, request.options);
        record.notes.extend(note.map(String::from));
    }
    let sides =
        record.live.as_ref().zip(record.result.as_ref()).filter(|_| outcome == Outcome::Applied);
    let preview = Preview {
        is_removed,
        action,
        restarts_pods: sides
            .is_some_and(|(live, result)| impact::restarts_pods(&pair.target, live, result)),
        target: request.pair.target.clone(),
        options: request.options.clone(),
        creates: pair.live.is_none() && !is_removed,
        outcome,
        object: None,
        conflicts,
        errors,
        server_warnings,
        notes: std::mem::take(&mut record.notes),
    };
    (preview, record)
}

pub fn preview(schema: &Schema, pair: &Pair, options: &Options, now: jiff::Timestamp) -> Preview {
    let (mut preview, record) = trace(&Request::new(schema, pair, options, now));
    preview.take_object(record);
    preview
}
