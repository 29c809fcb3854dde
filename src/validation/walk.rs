//! The walk. A custom resource answers to its schema, and a built-in type to its rules.

use foldhash::{HashMap, HashSet};

use super::cel_rules::{self, Site};
use super::findings::{Collector, Findings};
use super::rule::{Owner, Rule};
use super::shape::has_type;
use super::value_rules::{broken, not_allowed, unusable_pattern};
use super::{Problem, Reason, Subject, builtin, choice, crd};
use crate::fieldpath::{self, Step};
use crate::merge::typed::{identified, identity};
use crate::merge::{self, Cause};
use crate::schema::model::CelRule;
use crate::schema::{ListRule, Node};
use crate::value::{self, Value};

const KUBERNETES_FORMATS_SINCE: u32 = 35;

pub fn walk(subject: Subject) -> Findings {
    let Subject { root, kind, new, old, .. } = subject;
    let mut walk = Walk::new(subject, kind.is_some_and(|kind| kind.custom));
    if kind.is_some() {
        walk.enforce(builtin::of_object(root, walk.is_custom), root, new, old);
    }
    match kind.filter(|_| !walk.is_custom) {
        None => walk.schema_value(root, new, old, false),
        Some(_) if subject.writes_status => walk.found.not_checked("the rules for a status"),
        Some(_) if builtin::covers(root) => walk.go_value(root, new, old),
        Some(_) if root.name() == Some(crd::TYPE) => {
            walk.enforce(builtin::of_type(root).iter().copied().flatten(), root, new, old);
            crd::check(subject, &mut walk.found);
        }
        Some(kind) => {
            walk.found.not_checked(&format!("the server's own rules for {}", kind.name));
            walk.schema_value(root, new, old, false);
        }
    }
    // Once a stored object repeats a key anywhere, the server stops looking for repeats in it.
    if !walk.repeats.is_empty() && !old.is_some_and(|old| has_repeats(root, old)) {
        for (item, key) in std::mem::take(&mut walk.repeats) {
            walk.found.refuse(item, merge::Error::new(&[], Cause::DuplicateItem(key)).into());
        }
    }
    walk.finish()
}

/// The verdict on a default in a CRD's schema.
pub fn walk_default(node: Node, default: &Value, release: u32) -> Findings {
    let subject =
        Subject { root: node, kind: None, release, new: default, old: None, writes_status: false };
    let mut walk = Walk::new(subject, true);
    walk.schema_value(node, default, None, false);
    walk.finish()
}

struct Walk<'v> {
    subject: Subject<'v>,
    found: Collector<'v>,
    /// Whether a CRD's schema is all that there is to the value.
    is_custom: bool,
    /// The values with CEL rules, which are run last.
    sites: Vec<Site<'v>>,
    /// Values that a rule above them exempts from those of their own type.
    skipped: HashSet<*const Value>,
    /// Items of a custom resource that repeat a key.
    repeats: Vec<(&'v Value, Step)>,
}

impl<'v> Walk<'v> {
    fn new(subject: Subject<'v>, is_custom: bool) -> Self {
        let (found, skipped) = (Collector::default(), HashSet::default());
        Self { subject, found, is_custom, sites: Vec::new(), skipped, repeats: Vec::new() }
    }

    fn finish(mut self) -> Findings {
        use Reason::{NotSupported, Required, TooLong, TooMany, TypeInvalid};
        // Rules count on the schema, so the server too holds them back until it is met.
        if !self.sites.is_empty()
            && self.found.has(&[NotSupported, Required, TooLong, TooMany, TypeInvalid])
        {
            self.found.not_checked("CEL rules, until the object fits its schema");
        } else {
            cel_rules::enforce(&self.sites, self.subject.new, &mut self.found);
        }
        self.found.finish(self.subject.new)
    }

    fn enforce(
        &mut self,
        rules: impl IntoIterator<Item = &'static Rule>,
        node: Node<'v>,
        new: &'v Value,
        old: Option<&'v Value>,
    ) {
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
                    self.enforce(*rules, node, new, old);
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

    /// A value that is as it was passes even if it breaks a rule, as on the server. An item of a
    /// list without keys has no old value, and `is_spared` if the whole list is as it was.
    fn schema_value(
        &mut self,
        node: Node<'v>,
        new: &'v Value,
        old: Option<&'v Value>,
        is_spared: bool,
    ) {
        let is_unchanged = is_spared || old.is_some_and(|old| is_same(node, new, old));
        if node.is_missing() || !self.is_custom && value::is_zero(new) && !new.is_object() {
            return;
        }
        if self.is_custom && !has_type(node, new) {
            if !is_unchanged {
                self.found.refuse(new, Problem::wrong_type(&[], node, new));
            }
            return;
        }
        self.note_rules(&node.rules().cel, node, new, old, is_unchanged);
        if !is_unchanged {
            for problem in broken(node.rules(), new) {
                self.found.refuse(new, problem);
            }
            if let Some(format) = node.format().filter(|it| {
                it.starts_with("k8s-") && self.subject.release >= KUBERNETES_FORMATS_SINCE
            }) {
                self.found.not_checked(&format!("the format {format}"));
            }
            if let Some(pattern) = unusable_pattern(node.rules()) {
                self.found
                    .not_checked(&format!("the pattern `{pattern}`, since it cannot be compiled"));
            }
        }
        match new {
            Value::Object(_) => self.schema_map(node, new, old, is_unchanged),
            Value::Array(_) if node.is_list() => self.schema_list(node, new, old, is_unchanged),
            _ => {}
        }
    }

    fn note_rules(
        &mut self,
        rules: &'v [CelRule],
        node: Node<'v>,
        new: &'v Value,
        old: Option<&'v Value>,
        is_unchanged: bool,
    ) {
        if !rules.is_empty() && !new.is_null() {
            self.sites.push(Site { rules, node, new, old, is_unchanged });
        }
    }

    fn schema_map(
        &mut self,
        node: Node<'v>,
        map: &'v Value,
        old: Option<&'v Value>,
        is_unchanged: bool,
    ) {
        let is_root = std::ptr::eq(map, self.subject.new) && self.subject.kind.is_some();
        for field in node.map().into_iter().flat_map(|it| &it.fields) {
            if field.required && !is_unchanged && map.get(&field.name).is_none() {
                self.found.refuse(map, Problem::required(&fieldpath::fields(&[&field.name])));
            }
        }
        if node.rules().embedded && !is_root {
            self.enforce(builtin::of_embedded(), node, map, None);
        }
        for (key, child) in value::entries(map) {
            let Some(inner) = node.field(key).or(node.map_value()) else { continue };
            let old = old.and_then(|old| old.get(key));
            match key == "metadata" && (is_root || node.rules().embedded) {
                true => self.metadata(inner, child, old),
                false => self.schema_value(inner, child, old, is_unchanged),
            }
        }
    }

    /// What a CRD asks of an object's name, or of an embedded object's metadata.
    fn metadata(&mut self, node: Node<'v>, new: &'v Value, old: Option<&'v Value>) {
        let conditions = node.rules().choices.iter().flat_map(|it| &it.options);
        for (name, condition) in conditions.flat_map(|it| &it.fields) {
            let Some((field, value)) = node.field(name).zip(new.get(name)) else { continue };
            let old = old.and_then(|old| old.get(name));
            self.note_rules(&condition.rules.cel, field, value, old, old == Some(value));
            for problem in
                choice::failures(condition, value).into_iter().filter(|_| old != Some(value))
            {
                self.found.refuse(value, problem);
            }
        }
    }

    fn schema_list(
        &mut self,
        list: Node<'v>,
        new: &'v Value,
        old: Option<&'v Value>,
        is_unchanged: bool,
    ) {
        let Some(inner) = list.item() else { return };
        let twins = twins(list, old);
        let is_atomic = list.apply_rule() == Some(ListRule::Atomic);
        let mut seen = HashSet::default();
        for item in value::items(new) {
            let key = if is_atomic { None } else { identity(list, item).ok() };
            self.schema_value(
                inner,
                item,
                key.as_ref().and_then(|key| twins.get(key).copied()),
                is_unchanged,
            );
            if let Some(key) = key
                && !seen.insert(key.clone())
            {
                self.repeats.push((item, key));
            }
        }
    }
}

/// The old items by their keys. Only a list with keys has any.
fn twins<'v>(list: Node, old: Option<&'v Value>) -> HashMap<Step, &'v Value> {
    old.filter(|_| !list.keys().is_empty())
        .into_iter()
        .flat_map(|it| identified(list, it))
        .collect()
}

/// Equality, but for the order of lists with keys.
fn is_same(node: Node, new: &Value, old: &Value) -> bool {
    let is_same_below = |inner: Option<Node>, new: &Value, old: Option<&Value>| {
        old.is_some_and(|old| inner.map_or_else(|| new == old, |inner| is_same(inner, new, old)))
    };
    match (new, old) {
        (Value::Object(ours), Value::Object(theirs)) if ours.len() == theirs.len() => {
            ours.iter().all(|(key, it)| is_same_below(node.child(key), it, theirs.get(key)))
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() && new != old => {
            let twins = twins(node, Some(old));
            identified(node, new)
                .into_iter()
                .all(|(key, it)| is_same_below(node.item(), it, twins.get(&key).copied()))
        }
        _ => new == old,
    }
}

fn has_repeats(node: Node, value: &Value) -> bool {
    let errors = merge::typed::validate(node, value, merge::typed::Duplicates::Refused);
    errors.into_iter().any(|error| Problem::from(error).reason == Reason::Duplicate)
}
