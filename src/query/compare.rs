//! What differs between two sources, or between two versions of a kind.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::describe::{Facts, ListRules};
use crate::schema::{ListRule, Node, Place, Schema, TypeId, path, short_name};
use crate::value::{self, MAX_DEPTH, write};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Added,
    Removed,
    Changed,
}

impl Change {
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Difference {
    pub change: Change,
    /// The full name of the nearest named type.
    pub ty: String,
    /// The path from that type. `None` for the type as a whole.
    pub field: Option<String>,
    pub detail: String,
    /// In the old source for what was removed, and otherwise in the new one.
    pub place: Place,
    /// The types that came or went with it.
    pub brings: Vec<String>,
    /// It is a type that another difference brings.
    pub is_folded: bool,
}

impl Difference {
    pub(super) fn at(change: Change, facts: &Facts, detail: String) -> Self {
        let (trail, names) = (facts.schema.trail(&facts.place), &facts.place.fields);
        let owners = trail.iter().enumerate().take(names.len().max(1)).rev();
        let mut owners = owners.filter_map(|(depth, node)| {
            Some((depth, node.name().filter(|_| depth == 0).or(node.element().name())?))
        });
        let (depth, ty) = owners.next().unwrap_or_default();
        let field: Vec<_> = names[depth..].iter().map(|name| path::escape(name)).collect();
        let field = (!field.is_empty()).then(|| field.join("."));
        let place = facts.place.clone();
        Self { change, ty: ty.into(), field, detail, place, brings: Vec::new(), is_folded: false }
    }
}

/// Every named type against its namesake.
pub fn everything(old: &Schema, new: &Schema) -> Vec<Difference> {
    let mut types: BTreeMap<&str, [Option<Facts>; 2]> = BTreeMap::new();
    for (side, schema) in [old, new].into_iter().enumerate() {
        for (ty, name) in schema.named_types() {
            types.entry(name).or_default()[side] = Some(Facts::at(schema, Place::root(ty)));
        }
    }
    let mut walk = Walk { follows_names: false, ..Walk::default() };
    types.values().for_each(|[old, new]| walk.pair(old.as_ref(), new.as_ref()));
    fold(&mut walk.found, old, Change::Removed);
    fold(&mut walk.found, new, Change::Added);
    walk.found
}

/// Puts each type that came or went under the first field or kind that did so too, and reaches it.
fn fold(differences: &mut [Difference], schema: &Schema, change: Change) {
    let is_part =
        |it: &Difference| it.field.is_none() && schema.stored_kind(it.place.root).is_none();
    let ours = || (0..differences.len()).filter(|&index| differences[index].change == change);
    let (parts, mut holders): (Vec<_>, Vec<_>) =
        ours().partition(|&index| is_part(&differences[index]));
    let mut parts: HashMap<_, _> =
        parts.into_iter().map(|index| (differences[index].place.root, index)).collect();
    if change == Change::Added {
        holders.extend(
            (0..differences.len()).filter(|&index| differences[index].detail.starts_with("type:")),
        );
    }
    for holder in holders {
        let Difference { place, field, .. } = &differences[holder];
        let list = schema.kind_of(place.root).filter(|_| field.is_none());
        let list =
            list.and_then(|kind| schema.kind(&kind.api_version(), &format!("{}List", kind.name)));
        let start = schema.node_at(place);
        let mut pending = Vec::from_iter(list.map(|it| schema.node(it.ty)));
        match field {
            Some(_) => pending.push(start),
            None => pending.extend(start.fields().iter().map(|it| start.at(&it.slot))),
        }
        while let Some(node) = pending.pop() {
            let Some(part) = node.definition().and_then(|ty| parts.remove(&ty)) else { continue };
            differences[part].is_folded = true;
            let name = short_name(&differences[part].ty).to_owned();
            differences[holder].brings.push(name);
            pending.extend(node.fields().iter().map(|it| node.at(&it.slot)));
        }
        differences[holder].brings.sort();
    }
}

/// Two places and all that they reach, whatever their types are called.
pub fn places(old: Option<&Facts>, new: Option<&Facts>) -> Vec<Difference> {
    let mut walk = Walk { follows_names: true, ..Walk::default() };
    walk.pair(old, new);
    walk.found
}

#[derive(Default)]
struct Walk {
    follows_names: bool,
    seen: HashSet<(TypeId, TypeId)>,
    found: Vec<Difference>,
}

impl Walk {
    fn pair(&mut self, old: Option<&Facts>, new: Option<&Facts>) {
        let (old, new) = match (old, new) {
            (Some(old), Some(new)) => (old, new),
            (None, Some(new)) => return self.report(Change::Added, new, summary(new)),
            (Some(old), None) => return self.report(Change::Removed, old, summary(old)),
            (None, None) => return,
        };
        for detail in changes(old, new) {
            self.report(Change::Changed, new, detail);
        }
        let elements = (old.node.element(), new.node.element());
        // A named type is compared once, under its own name.
        let has_own_turn =
            new.field.is_some() && elements.0.name().is_some() && elements.1.name().is_some();
        if has_own_turn && !self.follows_names || !self.seen.insert((elements.0.id, elements.1.id))
        {
            return;
        }
        if new.place.fields.len() >= MAX_DEPTH {
            let detail = format!("not compared: it is deeper than the limit of {MAX_DEPTH} levels");
            return self.report(Change::Changed, new, detail);
        }
        let mut fields: BTreeMap<&str, [Option<Facts>; 2]> = BTreeMap::new();
        for (side, facts) in [old, new].into_iter().enumerate() {
            for child in facts.children() {
                let name = child.name();
                fields.entry(name).or_default()[side] = Some(child);
            }
        }
        fields.values().for_each(|[old, new]| self.pair(old.as_ref(), new.as_ref()));
    }

    fn report(&mut self, change: Change, facts: &Facts, detail: String) {
        self.found.push(Difference::at(change, facts, detail));
    }
}

fn summary(facts: &Facts) -> String {
    match (facts.field, facts.schema.api_version(facts.place.root)) {
        (Some(_), _) if facts.is_required() => format!("{}, required", facts.node.label()),
        (Some(_), _) => facts.node.label(),
        (None, Some(version)) => format!("a kind of {version}"),
        (None, None) => "a type".into(),
    }
}

pub(super) fn changes(old: &Facts, new: &Facts) -> Vec<String> {
    // A structured-merge-diff schema has no say on these, so their absence is no change.
    let both_say = old.schema.graph().has_patch_rules && new.schema.graph().has_patch_rules;
    let mut changes = Vec::new();
    let mut differ = |what: &str, [old, new]: [String; 2]| {
        changes.extend((old != new).then(|| format!("{what}: {old} → {new}")));
    };
    if new.field.is_some() {
        let label = |it: &Facts| {
            if both_say { it.node.label() } else { it.node.label().replace("integer", "number") }
        };
        differ("type", [old, new].map(label));
    }
    for (before, after) in old.node.layers().zip(new.node.layers()) {
        if let Some(rules) =
            old.rules_of(before).zip(new.rules_of(after)).map(<[ListRules; 2]>::from)
        {
            differ("merge rule of server-side apply", rules.map(|it| rule(it.apply)));
            if let [Some(old), Some(new)] = rules.map(|it| it.patch) {
                differ("merge rule of a patch", [old, new].map(rule));
            }
        } else if before.is_map() && after.is_map() {
            differ("merge rule of server-side apply", [before, after].map(map_rule));
        }
    }
    if !both_say {
        return changes;
    }
    let default = |it: &Facts| {
        let stated = it
            .node
            .default()
            .filter(|value| it.schema.is_custom(it.place.root) || !value::is_zero(value));
        stated.map_or("none".into(), write::inline)
    };
    differ("default", [old, new].map(default));
    if old.is_required() != new.is_required() {
        changes.push(if new.is_required() { "now required" } else { "no longer required" }.into());
    }
    let [before, after] =
        [old, new].map(|it| it.node.allowed().map(write::inline).collect::<BTreeSet<_>>());
    let list = |values: BTreeSet<String>| Vec::from_iter(values).join(", ");
    match (before.is_empty(), after.is_empty()) {
        (true, false) => changes.push(format!("enum: now limited to {}", list(after))),
        (false, true) => changes.push("enum: no longer limited".into()),
        _ => {
            let parts = [("gains", &after - &before), ("loses", &before - &after)].into_iter();
            changes.extend(
                parts
                    .filter(|(_, it)| !it.is_empty())
                    .map(|(verb, it)| format!("enum: {verb} {}", list(it))),
            );
        }
    }
    changes
}

fn rule(rule: ListRule) -> String {
    let mut keys = rule.keys().to_vec();
    keys.sort();
    if keys.is_empty() { rule.name().into() } else { format!("by {}", keys.join(" + ")) }
}

fn map_rule(node: Node) -> String {
    if node.is_atomic_map() { "atomic" } else { "granular" }.into()
}
