//! JSON patch (RFC 6902) and JSON merge patch (RFC 7386).

use json_patch::{AddOperation, CopyOperation, MoveOperation, PatchOperation, ReplaceOperation};

use crate::merge::{Cause, Error};
use crate::value::{self, MAX_COPIED_BYTES, MAX_DEPTH, Object, Value, entries};

pub fn merge_patch(live: &Value, patch: &Value) -> Value {
    let mut patched = live.clone();
    json_patch::merge(&mut patched, patch);
    patched
}

pub fn json_patch(live: &Value, patch: &Value) -> Result<Value, Error> {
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
        let operation = serde_json::from_value(written.clone());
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
