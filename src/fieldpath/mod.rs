//! Paths into an object, sets of them, and the FieldsV1 form in which managedFields holds a set.

mod fields_v1;
mod set;

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use compact_str::CompactString;

pub use set::FieldSet;

use crate::value::secret::Secrecy;
use crate::value::{self, Value};

/// A value with the order that FieldsV1 gives it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Ordered(pub Value);

impl Ord for Ordered {
    fn cmp(&self, other: &Self) -> Ordering {
        value::compare(&self.0, &other.0)
    }
}

impl PartialOrd for Ordered {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// One step from a value to one inside it. An item's is shared: many sets and paths hold it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    /// A struct's field or a map's key.
    Field(CompactString),
    /// The item of a keyed list that has these keys, sorted by name.
    Key(Arc<[(CompactString, Ordered)]>),
    /// The item of a set that has this value.
    Value(Arc<Ordered>),
    Index(usize),
}

impl Step {
    pub fn field(name: &str) -> Self {
        Self::Field(name.into())
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Field(name) => Some(name),
            _ => None,
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Field(name) => write!(f, ".{name}"),
            Self::Key(keys) => {
                let pair = |(name, value): &(CompactString, Ordered)| format!("{name}={}", value.0);
                write!(f, "[{}]", keys.iter().map(pair).collect::<Vec<_>>().join(","))
            }
            Self::Value(value) => write!(f, "[={}]", value.0),
            Self::Index(index) => write!(f, "[{index}]"),
        }
    }
}

pub type Path = Vec<Step>;

/// A path of fields only.
pub fn fields(names: &[&str]) -> Path {
    names.iter().map(|name| Step::field(name)).collect()
}

/// The map keys and list indices of a path that names items by index.
pub fn names(path: &[Step]) -> Vec<String> {
    let name = |step: &Step| match step {
        Step::Index(index) => index.to_string(),
        _ => step.name().unwrap_or_default().into(),
    };
    path.iter().map(name).collect()
}

/// The value at a path that names items by index.
pub fn get<'v>(value: &'v Value, path: &[Step]) -> Option<&'v Value> {
    path.iter().try_fold(value, |at, step| match step {
        Step::Index(index) => at.get(index),
        _ => at.get(step.name()?),
    })
}

pub fn get_mut<'v>(value: &'v mut Value, path: &[Step]) -> Option<&'v mut Value> {
    path.iter().try_fold(value, |at, step| match step {
        Step::Index(index) => at.get_mut(index),
        _ => at.get_mut(step.name()?),
    })
}

/// The path as the server prints it: `.spec.ports[port=80,protocol="TCP"].name`.
pub fn show(path: &[Step]) -> String {
    match path {
        [] => ".".into(),
        _ => path.iter().map(Step::to_string).collect(),
    }
}

/// Runs `visit` with one more step on the path.
pub fn within<T>(path: &mut Path, step: Step, visit: impl FnOnce(&mut Path) -> T) -> T {
    path.push(step);
    let result = visit(path);
    path.pop();
    result
}

/// As much of a path from `root` as holds no hidden key, and the secrecy at its end.
pub fn discreet(root: Secrecy, path: &[Step]) -> (&[Step], Secrecy) {
    let (shown, secrecy) = root.along(path.iter().map(Step::name));
    (&path[..shown], secrecy)
}
