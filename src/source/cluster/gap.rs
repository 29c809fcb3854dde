//! The parts of a cluster's schema that could not be had.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The subject of the one document that describes every API version.
pub const EVERYTHING: &str = "OpenAPI v2";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gap {
    /// An API version, or `EVERYTHING`.
    pub subject: String,
    pub state: State,
    pub cause: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    LeftOut,
    /// An earlier copy of its document stands in.
    Outdated,
    /// Its document has a flaw.
    Incomplete,
    /// This kind is served, but in no document, as for a moment after its CRD is installed.
    Lacks(String),
}

impl Gap {
    /// Whether it keeps an object from being judged. `is_known`: the schema has a type for it,
    /// which may be from the user's files.
    pub fn affects(&self, api_version: &str, kind: &str, is_known: bool) -> bool {
        let is_subject = self.subject == api_version || self.subject == EVERYTHING;
        match &self.state {
            State::LeftOut => is_subject && !is_known,
            State::Lacks(lacking) => is_subject && !is_known && lacking == kind,
            State::Outdated | State::Incomplete => is_subject,
        }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { subject, state, cause } = self;
        match state {
            State::LeftOut => write!(f, "{subject} is left out: {cause}"),
            State::Outdated => write!(f, "{subject} may be out of date: {cause}"),
            State::Incomplete => write!(f, "{subject} is incomplete: {cause}"),
            State::Lacks(kind) => write!(f, "{subject} lacks {kind}: {cause}"),
        }
    }
}
