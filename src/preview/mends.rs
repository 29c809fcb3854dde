//! kubectl commands that mend one line of a live object. Each is a JSON patch that first tests what
//! it counts on, so that it fails if the object's lists have moved since.

use serde_json::json;

use super::command::resource;
use super::pairing::Target;
use crate::fieldpath::{self, FieldSet, Step};
use crate::merge::managed::{Entry, Managers, Operation};
use crate::merge::owned_path;
use crate::merge::typed::{below, identity};
use crate::schema::{Node, Schema};
use crate::shell::Destination;
use crate::value::{self, Value, write};

const ENTRIES: &str = "/metadata/managedFields";
/// Holds a field that its only owner is about to drop, until another manager changes it.
const HOLDER: &str = "handover";

pub struct Mend {
    /// What it does, as an order.
    pub deed: String,
    pub command: String,
}

/// `path` may name list items in any way. `sender` is the manager that applies the change.
pub fn mends(
    schema: &Schema,
    target: &Target,
    live: &Value,
    path: &[Step],
    sender: Option<&str>,
    destination: &Destination,
) -> Vec<Mend> {
    let root = schema.node(target.root);
    let Some(indexed) = by_index(root, live, path).filter(|it| !it.is_empty()) else {
        return Vec::new();
    };
    let mut patches = removals(root, live, &indexed);
    let managers = Managers::decode(root, &live["metadata"]["managedFields"]).unwrap_or_default();
    let owned = owned_path(root, live, &indexed).map(|(path, _)| path).unwrap_or_default();
    let entries = managers.entries();
    let owners: Vec<_> =
        (0..entries.len()).filter(|&it| entries[it].fields.contains(&owned)).collect();
    if let Some(sender) = sender.filter(|_| !owners.is_empty()) {
        let is_alone = owners.iter().all(|&it| is_applied_by(&entries[it], sender));
        let heir = if is_alone { HOLDER } else { sender };
        let deed = match is_alone {
            true => format!("hand it over, so that {sender} can drop it"),
            false => format!("hand it over to {sender}"),
        };
        patches.push((deed, hand_over(live, entries, &owners, &owned, heir)));
    }
    for &index in &owners {
        let Entry { manager, .. } = &entries[index];
        // An empty list would count as no change.
        let drop = match entries.len() {
            1 => json!({"op": "replace", "path": ENTRIES, "value": [{}]}),
            _ => json!({"op": "remove", "path": format!("{ENTRIES}/{index}")}),
        };
        patches.push((
            format!("drop the manager {manager}"),
            [tests_of_entry(live, index), vec![drop]].concat(),
        ));
    }
    let mend = |(deed, operations): (String, Vec<Value>)| {
        let verb = ["patch", &resource(target), "--type", "json"];
        let command = destination
            .within(target.namespace.as_deref())
            .kubectl(&verb, &["-p", &write::json(&operations.into())]);
        Mend { deed, command }
    };
    patches.into_iter().map(mend).collect()
}

fn by_index(root: Node, object: &Value, path: &[Step]) -> Option<Vec<Step>> {
    let (mut node, mut at, mut indexed) = (root, object, Vec::new());
    for step in path {
        let step = match step {
            Step::Field(_) | Step::Index(_) => step.clone(),
            _ => Step::Index(
                value::items(at)
                    .iter()
                    .position(|it| identity(node, it).is_ok_and(|it| it == *step))?,
            ),
        };
        (node, at) = (below(node, &step)?, fieldpath::get(at, std::slice::from_ref(&step))?);
        indexed.push(step);
    }
    Some(indexed)
}

fn escaped(name: &str) -> String {
    format!("/{}", name.replace('~', "~0").replace('/', "~1"))
}

fn pointer(indexed: &[Step]) -> String {
    fieldpath::names(indexed).iter().map(|name| escaped(name)).collect()
}

/// Of the field, unless it identifies its item; and of the item that it stands in.
fn removals(root: Node, live: &Value, indexed: &[Step]) -> Vec<(String, Vec<Value>)> {
    let list_at = |depth: usize| indexed[..depth].iter().try_fold(root, below);
    let removal = |end: usize| {
        let mut operations = Vec::new();
        for depth in (0..end).filter(|&depth| matches!(indexed[depth], Step::Index(_))) {
            let (path, item) = (
                pointer(&indexed[..=depth]),
                fieldpath::get(live, &indexed[..=depth]).unwrap_or(&Value::Null),
            );
            let keys = list_at(depth).map_or(&[][..], Node::keys);
            if keys.is_empty() {
                operations.push(json!({"op": "test", "path": path, "value": item}));
            }
            for key in keys.iter().filter(|key| item.get(key).is_some()) {
                operations.push(
                    json!({"op": "test", "path": path.clone() + &escaped(key), "value": item[key]}),
                );
            }
        }
        operations.push(json!({"op": "remove", "path": pointer(&indexed[..end])}));
        operations
    };
    let item = indexed.iter().rposition(|it| matches!(it, Step::Index(_)));
    let mut patches = Vec::new();
    if let Some(name) = indexed.last().and_then(Step::name) {
        let is_key = item.is_some_and(|at| {
            at + 2 == indexed.len()
                && list_at(at).is_some_and(|it| it.keys().iter().any(|key| key == name))
        });
        let names = fieldpath::names(indexed).join(".");
        let is_identity = ["apiVersion", "kind", "metadata", "metadata.name", "metadata.namespace"]
            .contains(&names.as_str());
        // Only its own subresource can change a status.
        if !is_key && !is_identity && indexed[0].name() != Some("status") {
            patches.push((format!("remove `{name}`"), removal(indexed.len())));
        }
    }
    if let Some(at) = item.filter(|_| indexed[0].name() != Some("status")) {
        let list = indexed[..at].iter().rev().find_map(Step::name).unwrap_or_default();
        patches.push((format!("remove this item of `{list}`"), removal(at + 1)));
    }
    patches
}

fn is_applied_by(entry: &Entry, name: &str) -> bool {
    entry.manager.name == name
        && entry.manager.operation == Operation::Apply
        && entry.manager.subresource.is_empty()
}

fn tests_of_entry(live: &Value, index: usize) -> Vec<Value> {
    let entry = &live["metadata"]["managedFields"][index];
    let stated =
        ["manager", "operation", "subresource"].into_iter().filter(|key| entry.get(key).is_some());
    stated.map(|key| json!({"op": "test", "path": format!("{ENTRIES}/{index}/{key}"), "value": entry[key]})).collect()
}

/// Moves the path from the entries of its `owners` to that of `heir`. No value changes.
fn hand_over(
    live: &Value,
    entries: &[Entry],
    owners: &[usize],
    path: &[Step],
    heir: &str,
) -> Vec<Value> {
    let mut moved = FieldSet::default();
    moved.insert(path);
    let heirs = entries.iter().position(|it| is_applied_by(it, heir));
    let mut touched: Vec<_> = owners.iter().copied().chain(heirs).collect();
    touched.sort_unstable();
    touched.dedup();
    let mut operations: Vec<_> =
        touched.iter().flat_map(|&index| tests_of_entry(live, index)).collect();
    if heirs.is_none() {
        let entry = json!({
            "manager": heir,
            "operation": "Apply",
            "apiVersion": live["apiVersion"],
            "fieldsType": "FieldsV1",
            "fieldsV1": moved.to_fields_v1(),
        });
        operations.push(json!({"op": "add", "path": format!("{ENTRIES}/-"), "value": entry}));
    }
    // From the last, so that an entry that goes moves none that is still to come.
    for &index in touched.iter().rev() {
        let mut fields = entries[index].fields.clone();
        if Some(index) == heirs {
            fields.add(&moved)
        } else {
            fields.subtract(&moved)
        }
        if fields.is_empty() {
            operations.push(json!({"op": "remove", "path": format!("{ENTRIES}/{index}")}));
        } else {
            let (before, at) = (
                &live["metadata"]["managedFields"][index]["fieldsV1"],
                format!("{ENTRIES}/{index}/fieldsV1"),
            );
            differences(before, &fields.to_fields_v1(), &at, &mut operations);
        }
    }
    operations
}

/// The operations that make one tree of maps the other.
fn differences(before: &Value, after: &Value, at: &str, operations: &mut Vec<Value>) {
    for (key, _) in value::entries(before).filter(|(key, _)| after.get(key).is_none()) {
        operations.push(json!({"op": "remove", "path": format!("{at}{}", escaped(key))}));
    }
    for (key, new) in value::entries(after) {
        let at = format!("{at}{}", escaped(key));
        match before.get(key) {
            Some(old) => differences(old, new, &at, operations),
            None => operations.push(json!({"op": "add", "path": at, "value": new})),
        }
    }
}
