//! The JSON-like value: reading it as kubectl does, and writing it so that kubectl reads it back.

mod events;
mod folder;
mod input;
mod lenient;
mod masking;
mod outline;
mod pieces;
pub mod quantity;
mod reading;
mod scalar;
pub mod secret;
#[cfg(test)]
mod tests;
pub mod write;
mod yaml;

use std::cmp::Ordering;

pub use events::is_parser_panic;
pub use folder::{Exclusions, files_in, files_in_repository};
pub use input::{Document, Input, Position, ReadError};
pub use outline::Outline;
pub use pieces::Piece;
pub use serde_json::Value;
pub use yaml::Aliases;

/// How deep values, and paths into a schema, may nest. Every walk over them recurses.
pub const MAX_DEPTH: usize = 256;
/// How much the aliases of a file, or the copies of a JSON patch, may add, in bytes of memory.
pub const MAX_COPIED_BYTES: usize = 128 << 20;
/// How many values one document may hold. The server takes no request that comes near it.
pub const MAX_VALUES: usize = 1_000_000;
/// What one value is taken to cost in memory, apart from its text.
const NODE_BYTES: usize = 128;

/// A JSON object. It keeps its keys in the order in which they came.
pub type Object = serde_json::Map<String, Value>;

/// A float as it stands after a trip through Go's JSON, where `1.0` comes back as the integer 1.
fn number(float: f64) -> Value {
    const INTEGER_LIMIT: f64 = i64::MAX as f64;
    if float.fract() == 0.0 && float.abs() < INTEGER_LIMIT {
        Value::from(float as i64)
    } else {
        Value::from(float)
    }
}

/// The value's JSON type with its article, for messages.
pub fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
    }
}

/// As `value[key]`. Looking through a small map is quicker than hashing the key.
pub fn at<'v>(value: &'v Value, key: &str) -> &'v Value {
    match value {
        Value::Object(map) if map.len() <= 16 => {
            map.iter().find(|it| it.0 == key).map_or(&Value::Null, |it| it.1)
        }
        _ => &value[key],
    }
}

pub fn is_container(value: &Value) -> bool {
    value.is_array() || value.is_object()
}

/// Whether the value is null, `[]` or `{}`.
pub fn is_hollow(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Array(items) => items.is_empty(),
        Value::Object(map) => map.is_empty(),
        _ => false,
    }
}

/// Whether the value is what Go gives a field that nobody set.
pub fn is_zero(value: &Value) -> bool {
    is_hollow(value) || *value == "" || *value == 0 || *value == false
}

/// The items of a list, or the values of a map.
pub fn children(value: &Value) -> impl Iterator<Item = &Value> {
    items(value).iter().chain(entries(value).map(|(_, child)| child))
}

/// How many levels there are below the value.
pub fn height(value: &Value) -> usize {
    children(value).map(|child| 1 + height(child)).max().unwrap_or(0)
}

/// How many values there are in the value, itself included.
pub fn count(value: &Value) -> usize {
    1 + children(value).map(count).sum::<usize>()
}

/// Roughly what the value takes in memory, in bytes.
pub fn weight(value: &Value) -> usize {
    let keys: usize = entries(value).map(|(key, _)| key.len()).sum();
    NODE_BYTES + text(value).len() + keys + children(value).map(weight).sum::<usize>()
}

/// The order that FieldsV1 uses: numbers, strings, booleans, lists, maps, null.
pub fn compare(left: &Value, right: &Value) -> Ordering {
    fn rank(value: &Value) -> u8 {
        match value {
            Value::Number(_) => 0,
            Value::String(_) => 1,
            Value::Bool(_) => 2,
            Value::Array(_) => 3,
            Value::Object(_) => 4,
            Value::Null => 5,
        }
    }
    match (left, right) {
        (Value::String(left), Value::String(right)) => left.cmp(right),
        (Value::Bool(left), Value::Bool(right)) => left.cmp(right),
        (Value::Number(left), Value::Number(right)) => match (left.as_i64(), right.as_i64()) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => (left.as_f64().partial_cmp(&right.as_f64())).unwrap_or(Ordering::Equal),
        },
        _ => (rank(left).cmp(&rank(right))).then_with(|| go_json(left).cmp(&go_json(right))),
    }
}

/// Compact JSON as Go writes it: keys sorted, and HTML's special characters escaped.
pub fn go_json(value: &Value) -> String {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    let special = |c| matches!(c, '<' | '>' | '&' | '\u{2028}' | '\u{2029}');
    write::escape(sorted.to_string(), special)
}

/// The map under `key`, made if `parent` has none. `parent` becomes a map if it is not one.
pub fn map_at<'v>(parent: &'v mut Value, key: &str) -> &'v mut Object {
    as_map(as_map(parent).entry(key).or_insert(Value::Null))
}

/// The value as a map. Anything else is replaced by an empty one.
pub fn as_map(value: &mut Value) -> &mut Object {
    if !value.is_object() {
        *value = Value::Object(Object::new());
    }
    value.as_object_mut().expect("it was just made a map")
}

/// Removes the value at a path of map keys, keeping the order of its siblings.
pub fn take(value: &mut Value, path: &[&str]) -> Option<Value> {
    let (last, parents) = path.split_last()?;
    let parent = parents.iter().try_fold(value, |at, key| at.get_mut(key))?;
    parent.as_object_mut()?.shift_remove(*last)
}

/// The items of a list, and nothing for any other value.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The text of a string, and `""` for any other value.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The items of the list under `key`, and nothing if there is none.
pub fn items_mut<'v>(
    parent: &'v mut Value,
    key: &str,
) -> impl Iterator<Item = &'v mut Value> + use<'v> {
    let list = parent.get_mut(key).and_then(Value::as_array_mut);
    list.into_iter().flatten()
}

/// Makes `to` hold under `key` what `from` holds there, be that nothing.
pub fn copy_key(from: &Value, to: &mut Value, key: &str) {
    match from.get(key) {
        Some(value) => as_map(to).insert(key.into(), value.clone()),
        None => as_map(to).shift_remove(key),
    };
}

/// The entries of a map, and nothing for any other value.
pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
