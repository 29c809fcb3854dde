//! A reason for which the server would refuse a change, or warn of it.

use std::fmt;

use crate::fieldpath::{self, Path, Step};
use crate::merge::{self, Cause, NoIdentity};
use crate::schema::Node;
use crate::value::secret::Secrecy;
use crate::value::{self, Value, quantity, write};

/// A value is cut to this many characters in a message.
const LONGEST_SHOWN: usize = 60;

/// A value as a message quotes it.
pub fn shown(value: &Value) -> String {
    let mut shown = write::inline(value);
    if let Some((end, _)) = shown.char_indices().nth(LONGEST_SHOWN) {
        shown.replace_range(end.., "…");
    }
    shown
}

/// The sort of a problem, as the server names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Required,
    Invalid,
    NotSupported,
    Duplicate,
    NotFound,
    Forbidden,
    TooLong,
    TooMany,
    TypeInvalid,
    UnknownField,
    /// The request cannot be carried out, whatever the object holds.
    BadRequest,
    /// The change is based on an older version of the object.
    Conflict,
    /// Admission turns the request down.
    Denied,
}

impl Reason {
    pub fn name(self) -> &'static str {
        match self {
            Self::Required => "FieldValueRequired",
            Self::Invalid => "FieldValueInvalid",
            Self::NotSupported => "FieldValueNotSupported",
            Self::Duplicate => "FieldValueDuplicate",
            Self::NotFound => "FieldValueNotFound",
            Self::Forbidden => "FieldValueForbidden",
            Self::TooLong => "FieldValueTooLong",
            Self::TooMany => "FieldValueTooMany",
            Self::TypeInvalid => "FieldValueTypeInvalid",
            Self::UnknownField => "UnknownField",
            Self::BadRequest => "BadRequest",
            Self::Conflict => "Conflict",
            Self::Denied => "Forbidden",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    /// Empty if it is about the request as a whole.
    pub path: Path,
    pub reason: Reason,
    /// What the server asks for. It never quotes the value at `path`.
    pub rule: String,
    /// How the value breaks the rule: "not 0". It is kept apart so that a Secret's can be left out.
    pub found: Option<String>,
    /// What is likely to set it right.
    pub mend: Option<String>,
    /// The name or value that was likely meant. `found` or `mend` says it too.
    pub meant: Option<Box<str>>,
}

impl Problem {
    pub fn new(path: &[Step], reason: Reason, rule: impl Into<String>) -> Self {
        Self {
            path: path.to_vec(),
            reason,
            rule: rule.into(),
            found: None,
            mend: None,
            meant: None,
        }
    }

    pub fn bad_request(rule: impl Into<String>) -> Self {
        Self::new(&[], Reason::BadRequest, rule)
    }

    pub fn required(path: &[Step]) -> Self {
        Self::new(path, Reason::Required, "required, but missing")
    }

    pub fn wrong_type(path: &[Step], node: Node, value: &Value) -> Self {
        merge::Error::wrong_type(path, node, value).into()
    }

    pub fn no_quantity(path: &[Step], value: &Value) -> Self {
        let problem =
            Self::new(path, Reason::TypeInvalid, "must be a quantity, such as 250m or 2Gi");
        problem.found(value).try_instead(quantity::suggestion(value::text(value)))
    }

    /// Adds the value that breaks the rule.
    pub fn found(self, value: &Value) -> Self {
        self.because(format!("not {}", shown(value)))
    }

    pub fn because(self, clause: String) -> Self {
        Self { found: Some(clause), ..self }
    }

    /// A suggestion is made from the value, so it is hidden along with it.
    pub fn try_instead(mut self, suggestion: Option<String>) -> Self {
        if let (Some(found), Some(suggestion)) = (&mut self.found, suggestion) {
            *found += &format!("; did you mean `{suggestion}`?");
            self.meant = Some(suggestion.into());
        }
        self
    }

    pub fn misspells(self, name: &str) -> Self {
        Self { meant: Some(name.into()), ..self.mend(format!("did you mean `{name}`?")) }
    }

    pub fn mend(self, mend: impl Into<String>) -> Self {
        Self { mend: Some(mend.into()), ..self }
    }

    /// Leaves out what would give a Secret away. `root` is the secrecy of the whole object.
    pub fn conceal(&mut self, root: Secrecy) {
        let (shown, here) = fieldpath::discreet(root, &self.path);
        self.path.truncate(shown.len());
        if self.found.take_if(|found| here.hides_text(found)).is_some() {
            self.meant = None;
        }
    }

    /// The rule, the value and the mend, without the path.
    pub fn message(&self) -> String {
        let mut message = self.rule.clone();
        message.extend(self.found.iter().map(|found| format!(", {found}")));
        message.extend(self.mend.iter().map(|mend| format!("; {mend}")));
        message
    }

    /// Fails if there is any problem.
    pub fn refuse(problems: impl IntoIterator<Item: Into<Self>>) -> Result<(), Vec<Self>> {
        let problems: Vec<_> = problems.into_iter().map(Into::into).collect();
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }
}

impl From<merge::Error> for Problem {
    fn from(merge::Error { path, cause }: merge::Error) -> Self {
        let problem = |reason, rule: String| Self::new(&path, reason, rule);
        let bad_request = |rule: &str| problem(Reason::BadRequest, rule.into());
        match cause {
            Cause::WrongType { expected, found } => {
                let mend = match (found, expected.as_str()) {
                    ("a boolean", "string") => Some("quote words such as on, yes and true"),
                    ("a number", "string") => Some("quote it"),
                    ("null", _) => {
                        Some("a map or list also becomes null when its last entry is dropped")
                    }
                    _ => None,
                };
                let rule = format!("expected {expected}, got {found}");
                Self { mend: mend.map(Into::into), ..problem(Reason::TypeInvalid, rule) }
            }
            Cause::Undeclared { nearest } => {
let unknown = problem(Reason::UnknownField, "unknown field".into());
match nearest { Some(name) => unknown.misspells(&name), None => unknown }
}
            Cause::UndefinedType(label) => {
                bad_request(&format!("the schema never defines its type, {label}"))
            }
            Cause::NoIdentity(NoIdentity::NotScalar(found)) => problem(
                Reason::TypeInvalid,
                format!("an item of a set must be a scalar, not {found}"),
            ),
            Cause::NoIdentity(NoIdentity::NotMap(found)) => {
                problem(Reason::TypeInvalid, format!("expected a map, got {found}"))
            }
            Cause::NoIdentity(NoIdentity::LacksKeys(keys)) if keys.len() == 1 => {
 Self::required(&[&path[..], &[Step::field(&keys[0])]].concat())
}
Cause::NoIdentity(NoIdentity::LacksKeys(keys)) => {
                problem(Reason::Required, format!("this item lacks its key, {}", keys.join(" + ")))
            }
            Cause::DuplicateItem(key) => {
                problem(Reason::Duplicate, format!("an earlier item has the same key, {key}"))
            }
            Cause::PatchIsNoMap => bad_request("this kind of patch is a map"),
            Cause::PatchIsNoList => {
                bad_request("a JSON patch is a list of operations, each with `op` and `path`")
            }
            Cause::OrderOfNoList => bad_request("$setElementOrder works only on lists"),
            Cause::OutOfOrder => {
                bad_request("the patch's items are not in the order that $setElementOrder states")
            }
            Cause::UnknownDirective(action) => {
                bad_request("$patch may be replace or delete").found(&action)
            }
            Cause::NoMergeKey(key) => bad_request(&format!("an item lacks the merge key, {key}")),
            Cause::KeyNotRetained => {
                bad_request("$retainKeys must list every key that the patch sets beside it")
            }
            Cause::Operation { number, summary, failure } => {
                bad_request(&format!("operation {number} ({summary}): {failure}"))
            }
            Cause::EscapedTest { number } => bad_request(&format!(
                "operation {number} fails if this JSON is sent as it is: `test` compares text as it is spelled"
            ))
            .mend("write the letters without \\u escapes, as `kubectl patch` does before it sends them"),
        }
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
            [] => write!(f, "{}", self.message()),
            path => write!(f, "{}: {}", fieldpath::show(path), self.message()),
        }
    }
}
