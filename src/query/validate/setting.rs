//! What happens to a file before a server sees it, and which of its problems that may end.

use crate::fieldpath::{self, Step};
use crate::merge::patch::is_directive;
use crate::schema::{Schema, TypeId};
use crate::validation::{Problem, Reason, checks_at, value_problem};
use crate::value::{self, Value};

#[derive(Debug, Clone, Default)]
pub struct Setting {
    /// Nobody named the file, so its documents need not be objects.
    pub is_found: bool,
    /// It is a patch, or half-written: only what it states is judged.
    pub is_partial: bool,
    /// The text of what kustomize lays over it.
    pub overlays: String,
    /// Flux fills in `${NAME}`.
    pub has_variables: bool,
}

fn is_encrypted(value: &Value) -> bool {
    value::text(value).starts_with("ENC[")
}

/// Takes SOPS' own record out of an object, and says that it had one.
pub fn take_sops(object: &mut Value) -> Option<Problem> {
    object.get("sops")?.get("mac")?;
    value::take(object, &["sops"]);
    let rule = "encrypted with SOPS, so its encrypted values are not checked; decrypt it before it is applied";
    Some(Problem::new(&fieldpath::fields(&["sops"]), Reason::BadRequest, rule))
}

impl Setting {
    /// Whether the server will see another value in place of this one.
    pub(super) fn is_unknown(&self, value: &Value) -> bool {
        is_encrypted(value) || self.has_variables && value::text(value).contains("${")
    }

    fn holds_unknown(&self, value: &Value) -> bool {
        self.is_unknown(value) || value::children(value).any(|it| self.holds_unknown(it))
    }

    pub(super) fn excuses(
        &self,
        schema: &Schema,
        root: TypeId,
        object: &Value,
        problem: &Problem,
    ) -> bool {
        let value = fieldpath::get(object, &problem.path).unwrap_or(&Value::Null);
        let name = problem.path.iter().rev().find_map(Step::name).unwrap_or_default();
        match problem.reason {
            Reason::UnknownField => return self.is_partial && is_directive(name),
            _ if self.is_unknown(value) => return true,
            Reason::TypeInvalid => return self.is_partial && value.is_null(),
            _ => {}
        }
        let is_wrong_by_itself = || {
            let place = schema.place_of(root, &problem.path);
            !value.is_null()
                && !value::is_container(value)
                && (value_problem(schema.node_at(&place).element(), value).is_some()
                    || !checks_at(schema, &place).admits(value))
        };
        let mentions = |word: &str| {
            self.overlays.split(|c: char| !c.is_alphanumeric() && c != '-').any(|it| it == word)
        };
        let is_supplied = || match problem.reason {
            Reason::NotFound => mentions(value::text(value)),
            _ if problem.path.iter().any(|it| it.name() == Some("labels")) => mentions("selector"),
            _ => (value.is_null() || name == "selector") && mentions(name),
        };
        // A rule may compare the value with one that is unknown.
        let parent = problem.path.split_last().and_then(|(_, above)| fieldpath::get(object, above));
        let is_doubtful = self.is_partial
            || !self.overlays.is_empty() && is_supplied()
            || problem.reason != Reason::Required
                && self.holds_unknown(if value::is_container(value) {
                    value
                } else {
                    parent.unwrap_or(value)
                });
        is_doubtful
            && !is_wrong_by_itself()
            && !(problem.rule.starts_with("each key") || problem.rule.starts_with("deprecated"))
    }
}
