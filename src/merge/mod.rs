//! Previews: what the API server would make of a change, and why.

mod check;
mod command;
pub mod contrast;
pub mod explain;
mod managed;
mod options;
mod ownership;
pub mod pairing;
mod patch;
mod problem;
pub mod remote;
mod request;
mod server;
pub mod session;
pub mod story;
#[cfg(test)]
mod tests;
mod typed;

pub use check::{check, value_problem};
pub use command::kubectl_command;
pub use explain::holds_secret;
pub use managed::Conflict;
pub use options::{Mode, Options, Subresource};
pub use ownership::Ownership;
pub use problem::Problem;
pub use server::exclusive::clashes;

use self::explain::{Explanation, Row};
use self::pairing::{Pair, Target};
use self::request::Request;
use crate::schema::Schema;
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
    pub outcome: Outcome,
    /// The object as the server would store it, if the change is applied.
    pub object: Option<Value>,
    /// Empty if they were forced.
    pub conflicts: Vec<Conflict>,
    pub errors: Vec<Problem>,
    /// For a refused change, what it would have done, as far as that is known.
    pub explanation: Explanation,
    /// What the preview cannot know, and what the inputs lack.
    pub notes: Vec<String>,
}

pub fn preview(schema: &Schema, pair: &Pair, options: &Options, now: jiff::Timestamp) -> Preview {
    let request = Request::new(schema, pair, options, now);
    let mut record = request.run();
    let explanation = explain::explain(&request, &record);
    record.errors.extend(explanation.clashes.iter().cloned());
    if options.force {
        record.conflicts.clear();
    }
    let outcome = match (record.conflicts.is_empty(), record.errors.is_empty()) {
        (false, _) => Outcome::Conflict,
        (true, false) => Outcome::Invalid,
        (true, true) => Outcome::Applied,
    };
    let object = record.result.filter(|_| outcome == Outcome::Applied);
    let object = object.map(|mut object| {
        object.sort_all_objects();
        record.owners_after.store(&mut object);
        object
    });
    // The server stops at a conflict, and never gets as far as validation.
    record.errors.retain(|_| outcome == Outcome::Invalid);
    Preview {
        target: pair.target.clone(),
        options: options.clone(),
        creates: pair.live.is_none(),
        outcome,
        object,
        conflicts: record.conflicts,
        errors: record.errors,
        explanation,
        notes: record.notes,
    }
}

/// An object's lines, each with its managers.
pub fn owners(schema: &Schema, target: &Target, object: &Value) -> Result<Vec<Row>, Problem> {
    let root = schema.node(target.root);
    let (object, managers) = request::split_managers(root, object)?;
    Ok(explain::listing(root, &object, &managers, target.is_secret()))
}

/// The lines of a change as it was written.
pub fn listing(schema: &Schema, target: &Target, change: &Value) -> Vec<Row> {
    let managers = managed::Managers::default();
    explain::listing(schema.node(target.root), change, &managers, target.is_secret())
}
