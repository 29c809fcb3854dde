//! What makes an object valid: one walk over its type, its new value and its old one.

mod builtin;
pub mod cel;
mod cel_rules;
mod choice;
mod crd;
mod findings;
mod format;
mod memo;
mod pattern;
mod problem;
mod rule;
mod shape;
mod syntax;
mod value_rules;
mod walk;

pub use builtin::{Checks, checks_at, clashes, requested, selects};
pub use cel_rules::with_generated_name;
pub use findings::Findings;
pub use pattern::sample_of;
pub use problem::{Problem, Reason};
pub use rule::values_at;
pub use shape::{misshapen, unknown_field, value_problem};
pub use syntax::is_label;

use crate::schema::{Kind, Node};
use crate::value::Value;

/// A decoded and defaulted object, on its way to storage.
#[derive(Clone, Copy)]
pub struct Subject<'v> {
    pub root: Node<'v>,
    /// `None` for a type that no server stores.
    pub kind: Option<&'v Kind>,
    /// The server's minor release.
    pub release: u32,
    pub new: &'v Value,
    /// `None` on creation.
    pub old: Option<&'v Value>,
    /// Whether the write goes to the status subresource.
    pub writes_status: bool,
}

pub fn validate(subject: Subject) -> Findings {
    let mut findings = walk::walk(subject);
    // What a server has stored, it evidently tolerates: it spares old values its newer rules.
    let is_builtin = subject.kind.is_some_and(|kind| !kind.custom);
    if let Some(old) = subject.old
        && is_builtin
        && !findings.problems.is_empty()
    {
        findings.forgive(&walk::walk(Subject { new: old, ..subject }).problems);
    }
    findings
}
