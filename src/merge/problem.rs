//! A reason for which the server would refuse a change.

use std::fmt;

use crate::fieldpath::{self, Path, Step};
use crate::schema::Node;
use crate::value::{self, Value};

#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    /// Empty if it is about the request as a whole.
    pub path: Path,
    pub cause: String,
    /// The value cannot even be decoded.
    pub(super) is_wrong_type: bool,
}

impl Problem {
    pub(super) fn new(path: &[Step], cause: impl Into<String>) -> Self {
        Self { path: path.to_vec(), cause: cause.into(), is_wrong_type: false }
    }

    pub(super) fn general(cause: impl Into<String>) -> Self {
        Self::new(&[], cause)
    }

    pub(super) fn wrong_type(path: &[Step], node: Node, value: &Value) -> Self {
        let expected = node.label();
        let hint = match value {
            Value::Bool(_) if expected == "string" => "; quote words such as on, yes and true",
            Value::Number(_) if expected == "string" => "; quote it",
            Value::Null => "; a map or list also becomes null when its last entry is dropped",
            _ => "",
        };
        let cause = format!("expected {expected}, got {}{hint}", value::type_name(value));
        Self { is_wrong_type: true, ..Self::new(path, cause) }
    }

    /// Fails if there is any problem.
    pub(super) fn refuse(problems: Vec<Self>) -> Result<(), Vec<Self>> {
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }
}

impl From<Problem> for Vec<Problem> {
    fn from(problem: Problem) -> Self {
        vec![problem]
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.path.as_slice() {
            [] => write!(f, "{}", self.cause),
            path => write!(f, "{}: {}", fieldpath::show(path), self.cause),
        }
    }
}
