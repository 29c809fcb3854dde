//! Why a command gave no result, and the exit status for that.

use std::io;
use std::process::ExitCode;

use super::output::remark;
use crate::preview::remote::AskError;
use crate::query::search::{Index, Within};
use crate::schema::{LookupError, Schema};
use crate::source::LoadError;
use crate::source::cluster::ClusterError;
use crate::value::ReadError;

const SUGGESTIONS: usize = 5;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The answer is no.
    #[error("{message}")]
    NotFound { message: String, hints: Vec<String> },
    /// The answer may lie in a part of the schema that failed to load.
    #[error("{message}, but part of the schema failed to load")]
    Undecided { message: String, hints: Vec<String> },
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Cluster(#[from] ClusterError),
    #[error(transparent)]
    Ask(#[from] AskError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Failure {
    pub fn usage(message: impl ToString) -> Self {
        Self::Usage(message.to_string())
    }

    /// Fails with the last of the inputs that could not be read, and reports the others.
    pub fn of_unread(mut unread: Vec<ReadError>) -> Result<(), Self> {
        let last = unread.pop();
        unread.iter().for_each(|error| remark("error", &error.to_string()));
        last.map_or(Ok(()), |error| Err(error.into()))
    }

    pub fn not_found(message: impl ToString) -> Self {
        Self::NotFound { message: message.to_string(), hints: Vec::new() }
    }

    /// Where no name is close, search supplies the nearest matches.
    pub fn lookup(schema: &Schema, path: &str, error: LookupError) -> Self {
        let mut message = error.to_string();
        let search = |query: &str| {
            let hits = Index::new(schema)
                .search(schema, query, Within::All, SUGGESTIONS)
                .unwrap_or_default();
            hits.iter().map(|hit| schema.path(&hit.place)).collect::<Vec<_>>()
        };
        let elsewhere = match &error {
            LookupError::Syntax { .. } => return Self::Usage(message),
            LookupError::NoField { parent, name, .. } => schema.exists_at(parent, name),
            _ => Vec::new(),
        };
        let mut hints = schema.corrections(&error);
        if !elsewhere.is_empty() {
            let places: Vec<_> = elsewhere.iter().map(|it| schema.path(it)).collect();
            message += &format!("; it exists at {}", places.join(", "));
        } else if hints.is_empty() {
            hints = search(path);
        }
        if matches!(error, LookupError::NoRoot { .. }) && !schema.skipped.is_empty() {
            return Self::Undecided { message, hints };
        }
        Self::NotFound { message, hints }
    }

    pub fn report(self) -> ExitCode {
        // A reader such as `head` has seen enough.
        if matches!(&self, Self::Io(error) if error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        remark("error", &self.to_string());
        if let Self::NotFound { hints, .. } | Self::Undecided { hints, .. } = &self {
            hints.iter().for_each(|hint| remark("  try", hint));
        }
        if matches!(self, Self::NotFound { .. }) { ExitCode::FAILURE } else { ExitCode::from(2) }
    }
}
