//! JSON patch (RFC 6902) and JSON merge patch (RFC 7386).

use json_patch::{AddOperation, CopyOperation, MoveOperation, PatchOperation, ReplaceOperation};

use crate::merge::{Cause, Error};
use crate::value::{self, MAX_COPIED_BYTES, MAX_DEPTH, Object, Value, entries};

pub fn merge_patch(live: &Value, patch: &Value) -> Value {
    let mut patched = live.clone();
    merge(&mut patched, patch);
    patched
}

/// The server goes further than the RFC: it also drops the nulls of maps inside a new list.
fn merge(target: &mut Value, patch: &Value) {
    match (&mut *target, patch) {
        (Value::Object(map), Value::Object(patch)) => {
            for (key, value) in patch {
                match value {
                    Value::Null => drop(map.shift_remove(key)),
                    _ => merge(map.entry(key).or_insert(Value::Null), value),
                }
            }
        }
        (Value::Object(_), _) => *target = patch.clone(),
        _ => {
            *target = patch.clone();
            prune_nulls(target);
        }
    }
}

/// Drops the nulls of maps, at any depth. A list keeps its own.
pub fn prune_nulls(value: &mut Value) {
    match value {
        Value::Object(map) => map.retain(|_, child| {
            prune_nulls(child);
            !child.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(prune_nulls),
        _ => {}
    }
}

/// `is_escaped` says that the patch's text spells all but ASCII with escapes. The server's `test`
/// compares text as it is spelled.
pub fn json_patch(live: &Value, patch: &Value, is_escaped: bool) -> Result<Value, Error> {
    let Value::Array(operations) = patch else {
        return Err(Error::new(&[], Cause::PatchIsNoList));
    };
    let (mut patched, mut copied) = (live.clone(), 0);
    for (index, written) in operations.iter().enumerate() {
        let failed = |failure: String| {
            let [op, path] = ["op", "path"].map(|key| value::text(&written[key]));
            let summary = format!("{op} {path}");
            Error::new(&[], Cause::Operation { number: index + 1, summary, failure })
        };
        if is_escaped && written["op"] == "test" && !written["value"].to_string().is_ascii() {
            return Err(Error::new(&[], Cause::EscapedTest { number: index + 1 }));
        }
        let operation = serde_json::from_value(standard(written, &patched));
        let is_key = |path: &json_patch::jsonptr::Pointer| {
            let parent = path.parent().and_then(|it| patched.pointer(it.as_str()));
            parent.is_some_and(Value::is_object)
        };
        let operation = match operation.map_err(|error| failed(error.to_string()))? {
            // The server lets `replace` add a key, and lets a missing key equal null.
            PatchOperation::Replace(replace) if is_key(&replace.path) => {
                let (path, value) = (replace.path, replace.value);
                PatchOperation::Add(AddOperation { path, value })
            }
            PatchOperation::Test(test)
                if test.value.is_null()
                    && is_key(&test.path)
                    && patched.pointer(test.path.as_str()).is_none() =>
            {
                continue;
            }
            operation => operation,
        };
        check_limits(&patched, &operation, &mut copied).map_err(failed)?;
        json_patch::patch(&mut patched, &[operation])
            .map_err(|error| failed(error.kind.to_string()))?;
    }
    Ok(patched)
}

/// An operation as the RFC would have it. The server also takes a negative index, which counts from
/// the end, zeros before an index, and no `value` for null.
fn standard(operation: &Value, object: &Value) -> Value {
    let mut operation = operation.clone();
    let inserts = ["add", "copy", "move"].contains(&value::text(&operation["op"]));
    let Value::Object(map) = &mut operation else { return operation };
    map.entry("value").or_insert(Value::Null);
    for (key, inserts) in [("path", inserts), ("from", false)] {
        if let Some(Value::String(pointer)) = map.get_mut(key) {
            *pointer = with_plain_indices(pointer, object, inserts);
        }
    }
    operation
}

fn with_plain_indices(pointer: &str, object: &Value, inserts: bool) -> String {
    let mut tokens = pointer.split('/').peekable();
    let mut plain = tokens.next().unwrap_or_default().to_owned();
    while let Some(token) = tokens.next() {
        let index = match (object.pointer(&plain), token.parse::<i64>()) {
            (Some(Value::Array(items)), Ok(index @ ..0)) => {
                let places = items.len() + usize::from(inserts && tokens.peek().is_none());
                places.checked_sub(index.unsigned_abs() as usize).map(|it| it.to_string())
            }
            (Some(Value::Array(_)), Ok(index)) => Some(index.to_string()),
            _ => None,
        };
        plain = format!("{plain}/{}", index.as_deref().unwrap_or(token));
    }
    plain
}

/// A few operations can double an object, or its depth, again and again.
fn check_limits(
    object: &Value,
    operation: &PatchOperation,
    copied: &mut usize,
) -> Result<(), String> {
    let value = match operation {
        PatchOperation::Add(AddOperation { value, .. })
        | PatchOperation::Replace(ReplaceOperation { value, .. }) => Some(value),
        PatchOperation::Copy(CopyOperation { from, .. })
        | PatchOperation::Move(MoveOperation { from, .. }) => {
            let value = object.pointer(from.as_str());
            *copied += value.map_or(0, value::weight);
            value
        }
        PatchOperation::Remove(_) | PatchOperation::Test(_) => None,
    };
    if *copied > MAX_COPIED_BYTES {
        return Err(format!("copies and moves pass the limit of {} MB", MAX_COPIED_BYTES >> 20));
    }
    if value.is_some_and(|it| operation.path().count() + value::height(it) > MAX_DEPTH) {
        return Err(format!("the result nests deeper than the limit of {MAX_DEPTH} levels"));
    }
    Ok(())
}

/// What client-side apply sends for a custom resource: the keys that left the file since `last`,
/// and the values in which it differs from `live`.
pub fn three_way_merge_patch(last: &Value, new: &Value, live: &Value) -> Value {
    let mut patch = changes(live, new);
    overlay(&mut patch, deletions(last, new));
    patch.into()
}

fn changes(old: &Value, new: &Value) -> Object {
    let change = |(key, new): (&String, &Value)| {
        let old = old.get(key);
        let change = match new {
            _ if new.is_null() || old == Some(new) => return None,
            Value::Object(map) if map.is_empty() && old.is_some_and(Value::is_object) => {
                return None;
            }
            Value::Object(map) if !map.is_empty() => {
                let inner = changes(old.unwrap_or(&Value::Null), new);
                (!inner.is_empty()).then(|| inner.into())?
            }
            _ => new.clone(),
        };
        Some((key.clone(), change))
    };
    entries(new).filter_map(change).collect()
}

fn deletions(old: &Value, new: &Value) -> Object {
    let dropped = entries(old).filter(|(key, _)| new.get(key).is_none());
    let dropped = dropped.map(|(key, _)| (key.clone(), Value::Null));
    let nested = entries(new).filter_map(|(key, new)| match new {
        _ if old.get(key) == Some(new) => None,
        Value::Null => Some((key.clone(), Value::Null)),
        Value::Object(_) => {
            let inner = deletions(&old[key], new);
            (!inner.is_empty()).then(|| (key.clone(), inner.into()))
        }
        _ => None,
    });
    dropped.chain(nested).collect()
}

/// Unlike a merge patch, this keeps nulls.
fn overlay(base: &mut Object, top: Object) {
    for (key, value) in top {
        match (base.get_mut(&key), value) {
            (Some(Value::Object(base)), Value::Object(top)) => overlay(base, top),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}
