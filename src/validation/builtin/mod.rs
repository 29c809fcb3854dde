//! The rules of the built-in types, one file for each family. They were learnt by asking a real
//! server, and `tests/live/differential` holds them to one.

mod access;
mod admission;
mod autoscaling;
mod batch;
mod cluster;
mod config;
mod container;
mod crd;
mod devices;
mod flow_control;
mod metadata;
mod networking;
mod places;
mod pod;
mod resources;
mod scheduling;
mod security;
mod service;
mod storage;
mod volume;
mod workloads;

use std::sync::LazyLock;

use foldhash::HashMap;
pub use metadata::{of_embedded, of_object, selects};
pub use places::{Checks, checks_at};
pub use resources::requested;

use super::rule::{Names, Rule};
use crate::schema::{Node, measured};
use crate::value::{self, Value};

/// What every table needs.
mod prelude {
    pub(super) use super::{Table, int, unambiguous};
    pub(super) use crate::validation::rule::rows::*;
    pub(super) use crate::validation::syntax::*;
    pub(super) use crate::value::{self, Value};
}

/// Types, by the last three parts of their names, and the rules that they share.
type Table = &'static [(Names, &'static [Rule])];

const TABLES: [Table; 20] = [
    access::TABLE,
    admission::TABLE,
    autoscaling::TABLE,
    batch::TABLE,
    cluster::TABLE,
    config::TABLE,
    container::TABLE,
    crd::TABLE,
    devices::TABLE,
    flow_control::TABLE,
    metadata::TABLE,
    networking::TABLE,
    pod::TABLE,
    resources::TABLE,
    scheduling::TABLE,
    security::TABLE,
    service::TABLE,
    storage::TABLE,
    volume::TABLE,
    workloads::TABLE,
];

/// For a field with addresses or ranges. One that the live object has may stay.
const fn unambiguous(field: &'static str) -> Rule {
    let says = "may have no leading zeros, no IPv4 inside IPv6, and no bits after a prefix";
    super::rule::rows::holds(field, says, |it| {
        let is_kept = |text: &Value| {
            it.owner.subject.old.is_some_and(|old| old.to_string().contains(&text.to_string()))
        };
        let is_odd = |text: &&Value| super::syntax::is_ambiguous(value::text(text).trim());
        super::rule::values_at(it.value, "").into_iter().filter(is_odd).all(is_kept)
    })
    .since(36)
}

static BY_TYPE: LazyLock<HashMap<&str, Vec<&[Rule]>>> = LazyLock::new(|| {
    let mut by_type: HashMap<_, Vec<_>> = HashMap::default();
    for &(types, rules) in TABLES.into_iter().flatten() {
        for &ty in types {
            by_type.entry(ty).or_default().push(rules);
        }
    }
    by_type
});

/// `core.v1.Pod`, of `io.k8s.api.core.v1.Pod`.
fn key(node: Node<'_>) -> Option<&str> {
    let name = node.name().filter(|name| name.starts_with("io.k8s."))?;
    Some(&name[name.rmatch_indices('.').nth(2)?.0 + 1..])
}

pub fn of_type(node: Node) -> &'static [&'static [Rule]] {
    key(node).and_then(|key| BY_TYPE.get(key)).map_or(&[], Vec::as_slice)
}

/// Whether the tables cover this kind's type and all that it reaches.
pub fn covers(root: Node) -> bool {
    measured::covers(root)
}

/// Whether `""` in this field is a value, and no way to leave it unset.
pub fn keeps_zero(owner: Node, field: &str) -> bool {
    measured::field(owner, field).is_some_and(|it| it.keeps_zero)
}

/// The pairs of fields that this struct holds and may not.
pub fn clashes<'v>(node: Node, object: &'v Value) -> Vec<[&'v str; 2]> {
    of_type(node).iter().copied().flatten().filter_map(|rule| rule.clash(object)).collect()
}

/// 0 if it is unset.
fn int(value: &Value) -> i64 {
    value.as_i64().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::validation::rule::{Check, Members, When};

    #[test]
    fn every_rule_names_types_and_fields_that_exist() {
        let schemas = [Some("1.34"), None].map(|it| crate::source::load(it, &[]).unwrap());
        let nodes =
            schemas.iter().flat_map(|schema| schema.named_types().map(|(id, _)| schema.node(id)));
        let nodes: HashMap<_, _> = nodes.filter_map(|node| Some((key(node)?, node))).collect();
        let mut faults = Vec::new();
        for &(types, rules) in TABLES.into_iter().flatten() {
            faults.extend(
                types.iter().filter(|ty| !nodes.contains_key(*ty)).map(|it| it.to_string()),
            );
            let exists = |path: &str| {
                let mut owners = types.iter().filter_map(|ty| nodes.get(ty));
                let names = || path.split('.').filter(|name| !name.is_empty());
                owners
                    .any(|&it| names().try_fold(it, |at, name| at.element().field(name)).is_some())
            };
            for rule in rules {
                let mut paths = vec![rule.field.to_owned()];
                paths.extend(rule.blames.map(String::from));
                match rule.check {
                    Check::Unique(below) | Check::Immutable(below) => {
                        paths.extend(below.iter().map(|it| format!("{}.{it}", rule.field)));
                    }
                    Check::OneOf {
                        members: Members::These(names) | Members::AllBut(names),
                        ..
                    } => {
                        paths.extend(names.iter().map(|it| it.to_string()));
                    }
                    Check::Refers(targets) => paths.extend(targets.iter().map(|it| it.to_string())),
                    _ => {}
                }
                for when in rule.when {
                    use When::*;
                    if let Is(path, _)
                    | IsNot(path, _)
                    | Set(path)
                    | Unset(path)
                    | Was(path, _)
                    | WasNot(path, _)
                    | WasSet(path)
                    | WasUnset(path) = *when
                    {
                        paths.push(path.into());
                    }
                }
                faults.extend(
                    paths.iter().filter(|it| !exists(it)).map(|it| format!("{types:?} {it}")),
                );
            }
        }
        assert_eq!(faults, [""; 0]);
    }
}
