//! The walk. A custom resource answers to its schema, and a built-in type to its rules.

use foldhash::{HashMap, HashSet};

use super::findings::{Collector, Findings};
use super::rule::{Owner, Rule};
use super::shape::has_type;
use super::value_rules::{ValueRules, not_allowed};
use super::{Problem, Reason, Subject, builtin};
use crate::fieldpath::{self, Step};
use crate::merge::typed::{identified, identity};
use crate::merge::{self, Cause};
use crate::schema::{ListRule, Node};
use crate::value::{self, Value};

pub fn walk(subject: Subject) -> Findings {
    let Subject { root, kind, new, old, .. } = subject;
    let mut walk = Walk {
        subject,
        found: Collector::default(),
        patterns: ValueRules::default(),
        skipped: HashSet::default(),
        repeats: Vec::new(),
    };
    let has_rules = kind.is_some_and(|kind| !kind.custom) && builtin::covers(root);
    if kind.is_some() {
        walk.enforce(
            builtin::of_object(root, kind.is_some_and(|kind| kind.custom)),
            root,
            new,
            old,
        );
    }
    match (has_rules, kind) {
        (true, _) if subject.writes_status => walk.found.not_checked("the rules for a status"),
        (true, _) => walk.go_value(root, new, old),
        (false, Some(kind)) if !kind.custom => {
            walk.found.not_checked(&format!("the server's own rules for {}", kind.name));
            walk.schema_value(root, new, old);
        }
        (false, _) => walk.schema_value(root, new, old),
    }
    // Once a stored object repeats a key anywhere, the server stops looking for repeats in it.
    if !walk.repeats.is_empty() && !old.is_some_and(|old| has_repeats(root, old)) {
        for (item, key) in std::mem::take(&mut walk.repeats) {
            walk.found.refuse(item, merge::Error::new(&[], Cause::DuplicateItem(key)).into());
        }
    }
    walk.found.finish(new)
}

struct Walk<'v> {
    subject: Subject<'v>,
    found: Collector<'v>,
    patterns: ValueRules,
    /// Values that a rule above them exempts from those of their own type.
    skipped: HashSet<*const Value>,
    /// Items of a custom resource that repeat a key.
    repeats: Vec<(&'v Value, Step)>,
}

impl<'v> Walk<'v> {
    fn enforce(&mut self, rules: &[Rule], node: Node<'v>, new: &'v Value, old: Option<&'v Value>) {
        let owner = Owner { subject: self.subject, node, new, old };
        for rule in rules {
            rule.enforce(&owner, &mut self.found, &mut self.skipped);
        }
    }

    /// A value of a Go type, which decoding has already given the right shape.
    fn go_value(&mut self, node: Node<'v>, new: &'v Value, old: Option<&'v Value>) {
        if self.skipped.contains(&std::ptr::from_ref(new)) {
            return;
        }
        match new {
            Value::Object(map) => {
                for rules in builtin::of_type(node) {
                    self.enforce(rules, node, new, old);
                }
                let is_root = std::ptr::eq(new, self.subject.new);
                for (key, child) in map {
                    let is_ignored = is_root && key == "status";
                    // A missing value is for `required` to find.
                    let is_unset = *child == "" && !builtin::keeps_zero(node, key);
                    if let Some(inner) = node.child(key).filter(|_| !is_ignored && !is_unset) {
                        self.go_value(inner, child, old.and_then(|old| old.get(key)));
                    }
                }
            }
            Value::Array(items) => {
                let Some(inner) = node.item() else { return };
                for (index, item) in items.iter().enumerate() {
                    self.go_value(inner, item, old.and_then(|old| old.get(index)));
                }
            }
            Value::String(_) => {
                if let Some(problem) = not_allowed(node.rules(), new) {
                    self.found.refuse(new, problem);
                }
            }
            _ => {}
        }
    }

    /// A value that is as it was passes even if it breaks a rule, as on the server.
    fn schema_value(&mut self, node: Node<'v>, new: &'v Value, old: Option<&'v Value>) {
        if old == Some(new) || node.is_missing() {
            return;
        }
        if !node.rules().cel.is_empty() {
            self.found.not_checked("CEL rules");
        }
        let is_custom = self.subject.kind.is_some_and(|kind| kind.custom);
        if !is_custom && value::is_zero(new) && !new.is_object() {
            return;
        }
        if is_custom && !has_type(node, new) {
            return self.found.refuse(new, Problem::wrong_type(&[], node, new));
        }
        for problem in self.patterns.broken(node.rules(), new) {
            self.found.refuse(new, problem);
        }
        match new {
            Value::Object(_) => self.schema_map(node, new, old),
            Value::Array(_) if node.is_list() => self.schema_list(node, new, old),
            _ => {}
        }
    }

    fn schema_map(&mut self, node: Node<'v>, map: &'v Value, old: Option<&'v Value>) {
        let is_root = std::ptr::eq(map, self.subject.new);
        for field in node.map().into_iter().flat_map(|it| &it.fields) {
            if field.required && map.get(&field.name).is_none() {
                self.found.refuse(map, Problem::required(&fieldpath::fields(&[&field.name])));
            }
        }
        for (key, child) in value::entries(map) {
            let is_metadata = key == "metadata" && (is_root || node.rules().embedded);
            if let Some(inner) = node.field(key).or(node.map_value()).filter(|_| !is_metadata) {
                self.schema_value(inner, child, old.and_then(|old| old.get(key)));
            }
        }
    }

    fn schema_list(&mut self, list: Node<'v>, new: &'v Value, old: Option<&'v Value>) {
        let Some(inner) = list.item() else { return };
        let old = old.filter(|_| !list.keys().is_empty());
        let twins: HashMap<_, _> = old.into_iter().flat_map(|it| identified(list, it)).collect();
        let is_atomic = list.apply_rule() == Some(ListRule::Atomic);
        let mut seen = HashSet::default();
        for item in value::items(new) {
            let key = if is_atomic { None } else { identity(list, item).ok() };
            self.schema_value(inner, item, key.as_ref().and_then(|key| twins.get(key).copied()));
            if let Some(key) = key
                && !seen.insert(key.clone())
            {
                self.repeats.push((item, key));
            }
        }
    }
}

fn has_repeats(node: Node, value: &Value) -> bool {
    let errors = merge::typed::validate(node, value, merge::typed::Duplicates::Refused);
    errors.into_iter().any(|error| Problem::from(error).reason == Reason::Duplicate)
}
