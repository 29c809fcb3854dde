//! The verdict on a manifest by itself. A server stops at the first stage that fails; this goes on,
//! so that every problem is reported at once.

use foldhash::HashMap;

use super::{Decoded, Endpoint};
use crate::fieldpath;
use crate::merge::typed::{self, Duplicates, below};
use crate::schema::Node;
use crate::schema::model::Scalar;
use crate::validation::{Findings, Problem, Reason};
use crate::value::{self, Value};

impl Endpoint<'_> {
    /// What the server would say to the manifest as a new object.
    pub fn review(self, manifest: &Value) -> Findings {
        self.review_change(manifest, None)
    }

    /// `manifest` is the whole object, as it would be after the change.
    pub fn review_change(self, manifest: &Value, live: Option<&Value>) -> Findings {
        let misfits = typed::validate(self.root, manifest, Duplicates::Refused);
        let mut problems: Vec<_> = misfits.into_iter().map(Problem::from).collect();
        let mut object = salvage(self.root, manifest, &problems);
        let mut decoded = Decoded::default();
        if problems.is_empty() && self.kind.is_some_and(|kind| !kind.custom) {
            // Its shape has just been checked.
            self.through_go_types(&mut object, true, &mut decoded);
        } else {
            decoded = self.decode(&mut object);
        }
        for later in [decoded.unknown, decoded.problems] {
            problems.extend(without_follow_ups(&problems, later));
        }
        let mut findings = self.judge(&mut object, live).findings;
        for overflow in decoded.overflows {
            match findings.problems.iter().any(|it| it.path == overflow.path) {
                true => problems.push(overflow),
                false => findings
                    .warnings
                    .push(overflow.mend("an apply cuts it, and any other write is refused")),
            }
        }
        findings.warnings = without_follow_ups(&problems, findings.warnings);
        problems.extend(without_follow_ups(&problems, findings.problems));
        Findings { problems, ..findings }
    }
}

/// The object with each value of the wrong type replaced by what was likely meant, or by null.
fn salvage(root: Node, object: &Value, problems: &[Problem]) -> Value {
    let mut object = object.clone();
    for problem in problems.iter().filter(|it| it.reason == Reason::TypeInvalid) {
        let node = problem.path.iter().try_fold(root, below);
        let value = fieldpath::get_mut(&mut object, &problem.path);
        if let (Some(node), Some(value)) = (node, value) {
            *value = likely_meant(node, value);
        }
    }
    object
}

fn likely_meant(node: Node, value: &Value) -> Value {
    match node.scalar() {
        _ if value::is_container(value) => Value::Null,
        Some(Scalar::String) => value.to_string().into(),
        Some(Scalar::Integer) => value::text(value).parse::<i64>().ok().into(),
        Some(Scalar::Boolean) => value::text(value).parse::<bool>().ok().into(),
        _ => Value::Null,
    }
}

/// The problems of `later` that are not just one of `known` again.
pub fn without_follow_ups(known: &[Problem], mut later: Vec<Problem>) -> Vec<Problem> {
    let known: HashMap<_, _> = known.iter().map(|it| (it.path.as_slice(), it.reason)).collect();
    later.retain(|problem| {
        let explains = |length: usize| match known.get(&problem.path[..length]) {
            Some(Reason::TypeInvalid | Reason::UnknownField) => true,
            // An item that lacks or repeats its key.
            Some(&reason) => reason == problem.reason && length + 1 >= problem.path.len(),
            None => false,
        };
        !(0..=problem.path.len()).any(explains)
    });
    later
}
