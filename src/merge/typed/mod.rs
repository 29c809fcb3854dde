//! structured-merge-diff's operations on values that have a schema, one tree walk a file.

mod compare;
mod field_set;
mod merge;
mod remove;
mod validate;

pub use compare::{Comparison, compare};
pub use field_set::{field_set, reconcile, with_declared_ancestors};
pub use merge::merge;
pub use remove::remove;
pub use validate::{Duplicates, validate};

use super::NoIdentity;
use crate::fieldpath::{Ordered, Path, Step};
use crate::schema::{ListRule, Node};
use crate::value::{self, Value};

/// How a value takes part in a merge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A scalar, an atomic list or an atomic map: it has one owner set, and is replaced whole.
    Leaf,
    /// A map or struct whose keys merge one by one.
    Map,
    /// A set or a keyed list.
    List,
}

pub fn form(node: Node, value: &Value) -> Form {
    let as_map = node.map().is_some() && (value.is_object() || value.is_null());
    let as_list = node.list().is_some() && (value.is_array() || value.is_null());
    if as_map && !node.is_atomic_map() {
        Form::Map
    } else if !as_map && as_list && node.apply_rule() != Some(ListRule::Atomic) {
        Form::List
    } else {
        Form::Leaf
    }
}

/// What identifies an item in a set or keyed list. A missing key takes its default.
pub fn identity(list: Node, item: &Value) -> Result<Step, NoIdentity> {
    let keys = list.keys();
    if keys.is_empty() {
        if item.is_null() || value::is_container(item) {
            return Err(NoIdentity::NotScalar(value::type_name(item)));
        }
        return Ok(Step::Value(Ordered(item.clone()).into()));
    }
    let key = |name: &String| {
        let value = item.get(name).or_else(|| list.item()?.field(name)?.default())?;
        Some((name.into(), Ordered(value.clone())))
    };
    if let [only] = keys
        && item.is_object()
        && let Some(found) = key(only)
    {
        return Ok(Step::Key([found].into()));
    }
    let mut found: Vec<_> = keys.iter().filter_map(key).collect();
    found.sort();
    if !item.is_object() {
        Err(NoIdentity::NotMap(value::type_name(item)))
    } else if found.is_empty() {
        Err(NoIdentity::LacksKeys(keys.to_vec()))
    } else {
        Ok(Step::Key(found.into()))
    }
}

/// The items of a set or keyed list with their identities. One that has none, which validation
/// would have refused, goes by its index.
pub fn identified<'v>(list: Node, value: &'v Value) -> Vec<(Step, &'v Value)> {
    let step = |index, item| identity(list, item).unwrap_or(Step::Index(index));
    let items = value::items(value).iter().enumerate();
    items.map(|(index, item)| (step(index, item), item)).collect()
}

/// A path that names items by index, with those of sets and keyed lists named by their identity.
pub fn keyed_path(root: Node, object: &Value, indexed: &[Step]) -> Path {
    let (mut node, mut value, mut path) = (root, object, indexed.to_vec());
    for step in &mut path {
        let inner = match *step {
            Step::Index(index) => &value[index],
            _ => &value[step.name().unwrap_or_default()],
        };
        if form(node, value) == Form::List
            && let Ok(identity) = identity(node, inner)
        {
            *step = identity;
        }
        let Some(inner_node) = below(node, step) else { break };
        (node, value) = (inner_node, inner);
    }
    path
}

/// The node one step below `node`.
pub fn below<'s>(node: Node<'s>, step: &Step) -> Option<Node<'s>> {
    match step {
        Step::Field(name) => node.child(name),
        _ => node.item(),
    }
}
