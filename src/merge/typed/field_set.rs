//! The set of paths that a value states, and the operations on sets that need the schema.

use super::{Form, below, form, identified};
use crate::fieldpath::{FieldSet, Step};
use crate::schema::model::OtherKeys;
use crate::schema::{ListRule, Node};
use crate::value::{Object, Value};

/// What an applier of `value` owns.
pub fn field_set(node: Node, value: &Value) -> FieldSet {
    let mut set = FieldSet::default();
    let inside =
        |node: Option<Node>, value| node.map_or_else(FieldSet::leaf, |it| field_set(it, value));
    match form(node, value) {
        Form::Leaf => set.member = true,
        Form::Map => {
            for (key, value) in value.as_object().into_iter().flatten() {
                let mut child = inside(node.child(key), value);
                let is_blank = value.is_null() || value.as_object().is_some_and(Object::is_empty);
                child.member |= is_blank || node.field(key).is_none();
                set.set_child(Step::field(key), child);
            }
        }
        Form::List => {
            for (step, item) in identified(node, value) {
                // Items that share an identity are owned together, as one leaf.
                let mut child = match set.child(&step) {
                    Some(_) => FieldSet::leaf(),
                    None => inside(node.item(), item),
                };
                child.member = true;
                set.set_child(step, child);
            }
        }
    }
    set
}

/// The set, plus each ancestor of its paths that is a declared field.
pub fn with_declared_ancestors(node: Node, set: &FieldSet) -> FieldSet {
    let mut wider = FieldSet::default();
    wider.member = set.member;
    for (step, child) in set.children() {
        let mut child = match below(node, step) {
            Some(below) => with_declared_ancestors(below, child),
            None => child.clone(),
        };
        child.member |= step.name().is_some_and(|name| node.field(name).is_some());
        wider.set_child(step.clone(), child);
    }
    wider
}

/// Collapses paths below something that the schema has since made atomic into that one path.
pub fn reconcile(node: Node, set: &FieldSet) -> FieldSet {
    let is_free_form = (node.map())
        .is_some_and(|map| map.fields.is_empty() && matches!(map.other_keys, OtherKeys::Tolerated));
    if is_free_form || !set.has_children() {
        return set.clone();
    }
    if node.is_atomic_map() || node.is_list() && node.apply_rule() == Some(ListRule::Atomic) {
        return FieldSet::leaf();
    }
    let mut reconciled = FieldSet::default();
    reconciled.member = set.member;
    for (step, child) in set.children() {
        let child = below(node, step).map_or_else(|| child.clone(), |it| reconcile(it, child));
        reconciled.set_child(step.clone(), child);
    }
    reconciled
}
