//! Fields whose feature gate is off by default.

use std::collections::HashSet;

use crate::schema::{Node, measured};
use crate::value::Value;

/// Drops them, as the server does, except those that the live object already uses.
pub fn drop_disabled(root: Node, object: &mut Value, live: &Value) {
    let mut in_use = HashSet::new();
    retain(root, &mut live.clone(), &mut |field| {
        in_use.insert(field);
        true
    });
    retain(root, object, &mut |field| in_use.contains(&field));
}

fn retain<'s>(node: Node<'s>, value: &mut Value, keep: &mut impl FnMut((&'s str, String)) -> bool) {
    match (value, node.item()) {
        (Value::Array(items), Some(item)) => items.iter_mut().for_each(|it| retain(item, it, keep)),
        (Value::Object(map), _) => {
            let ty = node.name().unwrap_or_default();
            let rows = measured::rows(ty);
            map.retain(|key, value| {
                node.field(key).into_iter().for_each(|child| retain(child, value, keep));
                !measured::among(rows, key).is_some_and(|it| it.dropped) || keep((ty, key.clone()))
            });
        }
        _ => {}
    }
}
