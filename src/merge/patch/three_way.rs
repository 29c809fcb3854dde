//! The strategic merge patch that client-side apply computes for a built-in kind.

use foldhash::HashMap;
use serde_json::json;

use super::order::MergeKey;
use super::strategic::{Directives, merge_key};
use super::{DELETE_FROM, PATCH, RETAIN_KEYS, SET_ORDER};
use crate::fieldpath::Path;
use crate::merge::Error;
use crate::schema::{ListRule, Node};
use crate::value::{self, Object, Value, entries};

/// What left the file since `last`, overlaid with where the file differs from `live`.
pub fn three_way_strategic_patch(
    root: Node,
    last: &Value,
    new: &Value,
    live: &Value,
) -> Result<Value, Error> {
    let deletions = Half::Deletions.maps(root, last, new, false);
    let changes = Half::Changes.maps(root, live, new, false);
    let patch = Directives::Keep.maps(root, deletions, &changes, &mut Path::new())?;
    Ok(patch.into())
}

/// The half of a two-way diff that is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Half {
    Deletions,
    Changes,
}

impl Half {
    fn maps(self, node: Node, old: &Value, new: &Value, retains_keys: bool) -> Object {
        let mut patch = Object::new();
        for (key, new) in entries(new) {
            let strategy = node.child(key).and_then(Node::patch_strategy);
            let replaces = strategy.is_some_and(|strategy| strategy.replace);
            let retains_keys = strategy.is_some_and(|strategy| strategy.retain_keys);
            match (node.child(key), old.get(key), new) {
                (Some(child), Some(old @ Value::Object(_)), Value::Object(_)) if !replaces => {
                    let inner = self.maps(child, old, new, retains_keys);
                    patch.extend((!inner.is_empty()).then(|| (key.clone(), inner.into())));
                }
                (Some(list), Some(Value::Array(old)), Value::Array(new))
                    if list.patch_rule() != ListRule::Atomic && !old.is_empty() =>
                {
                    let parts = self.lists(list, old, new, retains_keys).into_iter();
                    let parts = parts.filter(|(_, items)| !items.is_empty());
                    patch.extend(
                        parts.map(|(prefix, items)| (format!("{prefix}{key}"), items.into())),
                    );
                }
                (_, old, _) if self == Self::Changes && old != Some(new) => {
                    patch.insert(key.clone(), new.clone());
                }
                _ => {}
            }
        }
        let mut dropped = entries(old).filter(|(key, _)| new.get(key).is_none());
        if self == Self::Deletions {
            patch.extend(dropped.by_ref().map(|(key, _)| (key.clone(), Value::Null)));
        }
        if retains_keys && (!patch.is_empty() || dropped.any(|(_, value)| !value.is_null())) {
            let stated = entries(new).filter(|(_, value)| !value.is_null());
            let mut kept: Vec<_> = stated.map(|(key, _)| key.as_str()).collect();
            kept.sort_unstable();
            patch.extend((!kept.is_empty()).then(|| (RETAIN_KEYS.into(), kept.into())));
        }
        patch
    }

    /// The patch's entries for one merge list, each with the prefix of its key.
    fn lists(
        self,
        list: Node,
        old: &[Value],
        new: &[Value],
        retains_keys: bool,
    ) -> [(&'static str, Vec<Value>); 3] {
        let key = merge_key(list);
        let (pairs, missing) = pair(key, old, new);
        let missing = missing.into_iter().filter(|_| self == Self::Deletions);
        let stub = |item: &Value| match key.0 {
            Some(name) => json!({ name: item[name] }),
            None => item.clone(),
        };
        let changed = pairs.into_iter().filter_map(|(old, new)| match (old, list.item()) {
            (None, _) => (self == Self::Changes).then(|| new.clone()),
            (Some(old), Some(node)) if key.0.is_some() => {
                let mut inner = self.maps(node, old, new, retains_keys);
                (!inner.is_empty()).then(|| {
                    inner.append(value::as_map(&mut stub(new)));
                    inner.into()
                })
            }
            _ => None,
        });
        let mut items: Vec<Value> = changed.collect();
        let positions = key.positions(new);
        items.sort_by_key(|item| positions.get(key.of(item)));
        let mut deleted = Vec::new();
        match key.0 {
            Some(name) => {
                items.extend(missing.map(|it| json!({ name: it[name], PATCH: "delete" })))
            }
            None => deleted.extend(missing.cloned()),
        }
        let same_order = old.iter().map(|it| key.of(it)).eq(new.iter().map(|it| key.of(it)));
        let says_something = !items.is_empty() || !deleted.is_empty();
        let orders = says_something || self == Self::Changes && !same_order;
        let order = new.iter().filter(|_| orders).map(stub).collect();
        [("", items), (DELETE_FROM, deleted), (SET_ORDER, order)]
    }
}

type Pair<'v> = (Option<&'v Value>, &'v Value);

/// Each new item with its old twin, and the old items that have none. kubectl's sort reverses
/// items that share a key, so those pair up from the last: this is why a repeated key goes wrong.
fn pair<'v>(key: MergeKey, old: &'v [Value], new: &'v [Value]) -> (Vec<Pair<'v>>, Vec<&'v Value>) {
    let mut runs: HashMap<&Value, Vec<&Value>> = HashMap::default();
    for item in old {
        runs.entry(key.of(item)).or_default().push(item);
    }
    let mut twin = |item: &'v Value| runs.get_mut(key.of(item))?.pop();
    let pairs = new.iter().rev().map(|item| (twin(item), item)).collect();
    (pairs, old.iter().filter_map(twin).collect())
}
