//! The set of paths that a value states, and the operations on sets that need the schema.

use super::{Form, below, form, identified};
use crate::fieldpath::{FieldSet, Step};
use crate::schema::model::OtherKeys;
use crate::schema::{ListRule, Node};
use crate::value::{self, Object, Value};

/// What an applier of `value` owns.
pub fn field_set(node: Node, value: &Value) -> FieldSet {
    let inside =
        |node: Option<Node>, value| node.map_or_else(FieldSet::leaf, |it| field_set(it, value));
    match form(node, value) {
        Form::Leaf => FieldSet::leaf(),
        Form::Map => {
            let children = value::entries(value).map(|(key, value)| {
                let mut child = inside(node.child(key), value);
                let is_blank = value.is_null() || value.as_object().is_some_and(Object::is_empty);
                child.member |= is_blank || node.field(key).is_none();
                (Step::field(key), child)
            });
            FieldSet::new(false, children)
        }
        Form::List => {
            let mut items = identified(node, value);
            items.sort_by(|left, right| left.0.cmp(&right.0));
            let children = items.chunk_by(|left, right| left.0 == right.0).map(|run| {
                // Items that share an identity are owned together, as one leaf.
                let mut child = inside(node.item().filter(|_| run.len() == 1), run[0].1);
                child.member = true;
                (run[0].0.clone(), child)
            });
            FieldSet::new(false, children)
        }
    }
}

/// The set, plus each ancestor of its paths that is a declared field.
pub fn with_declared_ancestors(node: Node, set: &FieldSet) -> FieldSet {
    let children = set.children().map(|(step, child)| {
        let mut child = match below(node, step) {
            Some(below) => with_declared_ancestors(below, child),
            None => child.clone(),
        };
        child.member |= step.name().is_some_and(|name| node.field(name).is_some());
        (step.clone(), child)
    });
    FieldSet::new(set.member, children)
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
    let children = set.children().map(|(step, child)| {
        (step.clone(), below(node, step).map_or_else(|| child.clone(), |it| reconcile(it, child)))
    });
    FieldSet::new(set.member, children)
}
