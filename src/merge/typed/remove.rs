//! Removes a set of paths from a value.

use super::{Form, below, form, identified};
use crate::fieldpath::{FieldSet, Step};
use crate::schema::Node;
use crate::value::{self, Value};

/// The value without each path of `set` and what is below it. A container that this empties
/// becomes null, as on the server.
pub fn remove(node: Node, value: &Value, set: &FieldSet) -> Value {
    let rest = |step: &Step, value: &Value| match (set.child(step), below(node, step)) {
        (Some(set), _) if set.member => None,
        (Some(set), Some(node)) => Some(remove(node, value, set)),
        _ => Some(value.clone()),
    };
    let left: Value = match (form(node, value), value) {
        (Form::Map, Value::Object(map)) => (map.iter())
            .filter_map(|(key, value)| Some((key, rest(&Step::field(key), value)?)))
            .collect(),
        (Form::List, _) => {
            (identified(node, value).iter()).filter_map(|(step, item)| rest(step, item)).collect()
        }
        _ => return value.clone(),
    };
    if value::is_hollow(&left) { Value::Null } else { left }
}
