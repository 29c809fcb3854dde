//! Why an engine cannot go on. `validation::Problem` words it.

use crate::fieldpath::{Path, Step};
use crate::schema::{Node, nearest};
use crate::value::{self, Value};

#[derive(Debug, Clone, PartialEq)]
pub struct Error {
    /// Empty if it is about the patch as a whole.
    pub path: Path,
    pub cause: Cause,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    /// The type's label, and `value::type_name` of what stands there.
    WrongType {
        expected: String,
        found: &'static str,
    },
    Undeclared {
        nearest: Option<String>,
    },
    UndefinedType(String),
    NoIdentity(NoIdentity),
    DuplicateItem(Step),
    PatchIsNoMap,
    PatchIsNoList,
    OrderOfNoList,
    OutOfOrder,
    UnknownDirective(Value),
    NoMergeKey(String),
    KeyNotRetained,
    /// An operation of a JSON patch, counted from 1, with its `op` and `path`.
    Operation {
        number: usize,
        summary: String,
        failure: String,
    },
    /// A `test` of text that the patch spells with escapes.
    EscapedTest {
        number: usize,
    },
}

/// Why an item of a set or keyed list cannot be told from the others.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum NoIdentity {
    NotScalar(&'static str),
    NotMap(&'static str),
    LacksKeys(Vec<String>),
}

impl Error {
    pub fn new(path: &[Step], cause: Cause) -> Self {
        Self { path: path.to_vec(), cause }
    }

    pub fn wrong_type(path: &[Step], node: Node, value: &Value) -> Self {
        Self::new(path, Cause::WrongType { expected: node.label(), found: value::type_name(value) })
    }

    /// A key that `map` does not declare, at the key's own path.
    pub fn undeclared(map: Node, key: &str, path: &[Step]) -> Self {
        let names = map.fields().iter().map(|field| field.name.as_str());
        let nearest = nearest(key, names).first().map(|name| name.to_string());
        Self::new(path, Cause::Undeclared { nearest })
    }

    /// Whether the value cannot even be decoded.
    pub fn is_wrong_type(&self) -> bool {
        matches!(self.cause, Cause::WrongType { .. })
    }
}
