//! Strategic merge patch. It reads a field's patch strategy and merge key, never its list type.

use foldhash::HashSet;

use super::order::MergeKey;
use super::{DELETE_FROM, PATCH, RETAIN_KEYS, SET_ORDER, is_directive};
use crate::fieldpath::{Path, Step, within};
use crate::merge::{Cause, Error};
use crate::schema::{ListRule, Node};
use crate::value::{self, Object, Value};

/// What a merge does with the nulls and directives of the patch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Directives {
    Obey,
    /// The "live" side is a patch too, and the result is both patches in one.
    Keep,
}

pub fn strategic_patch(root: Node, live: &Value, patch: &Value) -> Result<Value, Error> {
    let (Value::Object(live), Value::Object(patch)) = (live, patch) else {
        return Err(Error::new(&[], Cause::PatchIsNoMap));
    };
    let patched = Directives::Obey.maps(root, live.clone(), patch, &mut Path::new())?;
    Ok(patched.into())
}

pub(super) fn merge_key(list: Node<'_>) -> MergeKey<'_> {
    MergeKey(list.patch_rule().keys().first().map(String::as_str))
}

impl Directives {
    pub(super) fn maps(
        self,
        node: Node,
        mut live: Object,
        patch: &Object,
        path: &mut Path,
    ) -> Result<Object, Error> {
        match patch.get(PATCH) {
            None => {}
            Some(action) if action == "delete" => return Ok(Object::new()),
            Some(action) if action == "replace" => {
                let mut rest = patch.clone();
                rest.shift_remove(PATCH);
                return Ok(rest);
            }
            Some(action) => return Err(unknown_action(action, path)),
        }
        if self == Self::Obey {
            retain_keys(&mut live, patch, path)?;
        }
        for (key, value) in patch {
            if let Some(name) = key.strip_prefix(SET_ORDER) {
                within(path, Step::field(name), |path| {
                    self.ordered(node, &mut live, name, patch.get(name), value, path)
                })?;
            } else if !is_directive(key) && !patch.contains_key(&format!("{SET_ORDER}{key}")) {
                within(path, Step::field(key), |path| {
                    self.entry(node, &mut live, key, value, path)
                })?;
            }
        }
        for (key, value) in patch.iter().filter(|(key, _)| is_directive(key)) {
            let list = key.strip_prefix(DELETE_FROM).and_then(|name| live.get_mut(name));
            match (self, list) {
                (Self::Keep, _) => drop(live.insert(key.clone(), value.clone())),
                (Self::Obey, Some(Value::Array(list))) => {
                    let deleted: HashSet<_> = value::items(value).iter().collect();
                    list.retain(|item| !deleted.contains(item));
                }
                (Self::Obey, _) => {}
            }
        }
        Ok(live)
    }

    fn entry(
        self,
        parent: Node,
        live: &mut Object,
        key: &str,
        patch: &Value,
        path: &mut Path,
    ) -> Result<(), Error> {
        let merged = match (live.get_mut(key).map(Value::take), patch) {
            (Some(Value::Object(live)), Value::Object(changes)) => {
                let node = declared(parent, key, path)?;
                Some(match node.patch_strategy() {
                    Some(strategy) if strategy.replace => patch.clone(),
                    _ => self.maps(node, live, changes, path)?.into(),
                })
            }
            (Some(Value::Array(live)), Value::Array(patch)) => {
                Some(self.lists(declared(parent, key, path)?, live, patch, path)?.into())
            }
            _ if self == Self::Keep => Some(patch.clone()),
            (_, Value::Null) => None,
            _ => without_directives(patch),
        };
        match merged {
            Some(merged) => live.insert(key.into(), merged),
            None => live.swap_remove(key),
        };
        Ok(())
    }

    /// Merges a list for which the patch has `$setElementOrder`.
    fn ordered(
        self,
        parent: Node,
        live: &mut Object,
        name: &str,
        patch: Option<&Value>,
        order: &Value,
        path: &mut Path,
    ) -> Result<(), Error> {
        let list = declared(parent, name, path)?;
        let key = merge_key(list);
        let sides = [Some(order), patch, live.get(name)];
        if !sides.into_iter().flatten().all(Value::is_array) {
            return Err(Error::new(path, Cause::OrderOfNoList));
        }
        let [order, items, before] = sides.map(|side| side.map_or(&[][..], value::items));
        require_keys(key, order, path)?;
        require_keys(key, items, path)?;
        if !key.follows(items, order) {
            return Err(Error::new(path, Cause::OutOfOrder));
        }
        // The server edits the live list in place, so new items that fill the gaps of deleted
        // ones count as its end.
        let (deleted, stated): (Vec<_>, Vec<_>) =
            items.iter().cloned().partition(|item| item[PATCH] == "delete");
        let deleted = key.positions(&deleted);
        let mut reference = before.to_vec();
        reference.retain(|item| !deleted.contains_key(key.of(item)));
        let kept = key.positions(&reference);
        let added = stated.into_iter().filter(|item| !kept.contains_key(key.of(item)));
        reference.extend(added.take(before.len() - reference.len()));

        let order = order.to_vec();
        if let Some(patch) = patch {
            self.entry(parent, live, name, patch, path)?;
        }
        if let Some(Value::Array(merged)) = live.get_mut(name) {
            *merged = key.arrange(std::mem::take(merged), &order, &reference);
        }
        Ok(())
    }

    fn lists(
        self,
        list: Node,
        mut live: Vec<Value>,
        patch: &[Value],
        path: &mut Path,
    ) -> Result<Vec<Value>, Error> {
        let key = merge_key(list);
        let (Some(item_node), false) = (list.item(), list.patch_rule() == ListRule::Atomic) else {
            return Ok(patch.to_vec());
        };
        if key.0.is_none() {
            let mut seen = HashSet::default();
            let united = live.iter().chain(patch).filter(|item| seen.insert(*item));
            return Ok(key.arrange(united.cloned().collect(), patch, &live));
        }
        require_keys(key, patch, path)?;
        let (special, stated): (Vec<_>, Vec<_>) =
            patch.iter().cloned().partition(|item| item.get(PATCH).is_some());
        let mut actions = special.iter().map(|item| &item[PATCH]);
        if let Some(action) = actions.find(|action| *action != "delete" && *action != "replace") {
            return Err(unknown_action(action, path));
        }
        if special.iter().any(|item| item[PATCH] == "replace") {
            return Ok(stated);
        }
        let deleted = key.positions(&special);
        live.retain(|item| !deleted.contains_key(key.of(item)));

        let mut merged = live.clone();
        let mut positions = key.positions(&live);
        for item in &stated {
            let index = *positions.entry(key.of(item).clone()).or_insert(merged.len());
            match (merged.get_mut(index), item) {
                (Some(Value::Object(twin)), Value::Object(changes)) => {
                    *twin = within(path, Step::Index(index), |path| {
                        self.maps(item_node, std::mem::take(twin), changes, path)
                    })?;
                }
                _ => merged.push(item.clone()),
            }
        }
        Ok(key.arrange(merged, &stated, &live))
    }
}

fn declared<'s>(parent: Node<'s>, key: &str, path: &[Step]) -> Result<Node<'s>, Error> {
    (parent.child(key)).ok_or_else(|| Error::undeclared(parent, key, path))
}

fn unknown_action(action: &Value, path: &[Step]) -> Error {
    Error::new(path, Cause::UnknownDirective(action.clone()))
}

fn require_keys(key: MergeKey, items: &[Value], path: &[Step]) -> Result<(), Error> {
    let Some(name) = key.0 else { return Ok(()) };
    let needs_key = |item: &&Value| item.get(PATCH).is_none_or(|action| action == "delete");
    match items.iter().filter(needs_key).all(|item| item.get(name).is_some()) {
        true => Ok(()),
        false => Err(Error::new(path, Cause::NoMergeKey(name.into()))),
    }
}

fn retain_keys(live: &mut Object, patch: &Object, path: &[Step]) -> Result<(), Error> {
    let Some(kept) = patch.get(RETAIN_KEYS) else {
        return Ok(());
    };
    let names: HashSet<_> = value::items(kept).iter().filter_map(Value::as_str).collect();
    let is_kept = |key: &String| names.contains(key.as_str());
    let mut stated = patch.iter().filter(|(key, value)| !value.is_null() && !is_directive(key));
    if !kept.is_array() || !stated.all(|(key, _)| is_kept(key)) {
        return Err(Error::new(path, Cause::KeyNotRetained));
    }
    live.retain(|key, _| is_kept(key));
    Ok(())
}

/// A value that is new to the object, without its null fields and the maps that carry `$patch`.
fn without_directives(value: &Value) -> Option<Value> {
    match value {
        Value::Object(map) if map.contains_key(PATCH) => None,
        Value::Object(map) => {
            let stated = map.iter().filter(|(_, value)| !value.is_null());
            let kept = stated.filter_map(|(key, value)| Some((key, without_directives(value)?)));
            Some(kept.collect())
        }
        Value::Array(items) => Some(items.iter().filter_map(without_directives).collect()),
        _ => Some(value.clone()),
    }
}
