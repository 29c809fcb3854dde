//! A custom resource's `x-kubernetes-validations`.

use std::borrow::Cow;

use super::cel::{self, Budget, Failure, Operand, Scope, operand};
use super::findings::{Collector, Severity};
use super::{Problem, Reason};
use crate::fieldpath::{Path, Step};
use crate::schema::Node;
use crate::schema::model::CelRule;
use crate::value::{self, Value};

/// A value that has rules.
pub struct Site<'v> {
    pub rules: &'v [CelRule],
    pub node: Node<'v>,
    pub new: &'v Value,
    pub old: Option<&'v Value>,
    /// It is as it was, or lies in a list that is.
    pub is_unchanged: bool,
}

/// The object with a name like the one that the server would make from its `generateName`.
pub fn with_generated_name(object: &Value) -> Cow<'_, Value> {
    let mut object = Cow::Borrowed(object);
    let [name, prefix] = ["name", "generateName"].map(|key| value::text(&object["metadata"][key]));
    if name.is_empty() && !prefix.is_empty() {
        let name = format!("{}xxxxx", &prefix[..prefix.floor_char_boundary(58)]);
        object.to_mut()["metadata"]["name"] = name.into();
    }
    object
}

pub fn enforce<'v>(sites: &[Site<'v>], root: &Value, found: &mut Collector<'v>) {
    let mut budget = Budget::default();
    for site in sites {
        let new = if std::ptr::eq(site.new, root) {
            with_generated_name(root)
        } else {
            Cow::Borrowed(site.new)
        };
        let mut scope = Scope::new();
        scope.set("self", operand(Some(site.node), &new));
        for rule in site.rules {
            site.enforce(rule, &mut scope, &mut budget, found);
        }
    }
}

impl<'v> Site<'v> {
    fn enforce(
        &self,
        rule: &CelRule,
        scope: &mut Scope,
        budget: &mut Budget,
        found: &mut Collector<'v>,
    ) {
        let is_transition = cel::uses_old_self(&rule.rule);
        if is_transition || rule.message_expression.is_some() {
            let old =
                self.old.filter(|old| !old.is_null()).map(|old| operand(Some(self.node), old));
            match old {
                _ if rule.optional_old_self => scope.set("oldSelf", Operand::optional(old)),
                Some(old) => scope.set("oldSelf", old),
                None if is_transition => return,
                None => {}
            }
        }
        let shown = || format!("`{}`", cel::one_line(&rule.rule));
        let stated = || rule.message.as_deref().map(cel::one_line);
        match scope.holds(&rule.rule, budget) {
            Ok(true) => {}
            Ok(false) => {
                let computed =
                    rule.message_expression.as_ref().and_then(|it| scope.message(it, budget));
                let message =
                    computed.or_else(stated).unwrap_or_else(|| format!("must satisfy {}", shown()));
                let path = rule.field_path.as_deref().and_then(field_path).unwrap_or_default();
                let problem = Problem::new(&path, reason(rule), message);
                match self.is_unchanged && !is_transition {
                    true => found.add(
                        self.new,
                        Severity::Warning,
                        problem.mend("it passes only because it is as it was"),
                    ),
                    false => found.refuse(self.new, problem),
                }
            }
            Err(Failure::Error(cause)) => {
                let name = stated().map_or_else(shown, |message| format!("\"{message}\""));
                let problem = Problem::new(
                    &[],
                    Reason::Invalid,
                    format!("the rule {name} cannot be evaluated"),
                );
                found.refuse(self.new, problem.because(format!("since {cause}")));
            }
            Err(Failure::Unchecked(cause)) => {
                found.not_checked(&format!("the rule {}, since {cause}", shown()))
            }
        }
    }
}

/// Those that a rule may give.
pub const REASONS: [Reason; 4] =
    [Reason::Invalid, Reason::Forbidden, Reason::Required, Reason::Duplicate];

fn reason(rule: &CelRule) -> Reason {
    REASONS
        .into_iter()
        .find(|it| Some(it.name()) == rule.reason.as_deref())
        .unwrap_or(Reason::Invalid)
}

/// Reads `.spec.labels['app.example/tier']`.
pub fn field_path(mut text: &str) -> Option<Path> {
    let mut path = Path::new();
    while !text.is_empty() {
        let (name, rest) = match text.strip_prefix("['") {
            Some(quoted) => quoted.split_once("']")?,
            None => {
                let plain = text.strip_prefix('.')?;
                plain.split_at(plain.find(['.', '[']).unwrap_or(plain.len()))
            }
        };
        path.push(Step::field(&name.replace(r"\'", "'").replace(r"\\", r"\")));
        text = rest;
    }
    Some(path)
}
