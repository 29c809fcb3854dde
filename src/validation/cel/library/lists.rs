//! Lists, sets, and what the macros of `rewrite` are made of.

use std::cmp::Ordering;
use std::collections::HashMap;

use cel::objects::OptionalValue;
use cel::{ExecutionError, Value};

use super::{Outcome, error, opaque, optional, run};

pub const NAMES: &str = "isSorted sum min max first last unwrapOpt optional.unwrap sets.contains \
                         sets.equivalent sets.intersects @pairs @union @items @sortByKey";

pub fn call(name: &str, arguments: &[Value]) -> Option<Outcome> {
    use Value::{List, Map};
    let index = |found: Option<usize>| Value::Int(found.map_or(-1, |it| it as i64));
    Some(Ok(match (name, arguments) {
        ("isSorted", [List(items)]) => items.is_sorted().into(),
        ("sum", [List(items)]) => {
            let Some((first, rest)) = items.split_first() else { return Some(Ok(Value::Int(0))) };
            return Some(rest.iter().try_fold(first.clone(), |sum, item| sum + item.clone()));
        }
        ("min" | "max", [List(items)]) => {
            let items = items.iter();
            let found = if name == "min" {
                items.min_by(|a, b| order(a, b))
            } else {
                items.max_by(|a, b| order(a, b))
            };
            return Some(
                found.cloned().ok_or_else(|| error(&format!("an empty list has no {name}"))),
            );
        }
        ("indexOf", [List(items), item]) => index(items.iter().position(|it| it == item)),
        ("lastIndexOf", [List(items), item]) => index(items.iter().rposition(|it| it == item)),
        ("first", [List(items)]) => optional(items.first().cloned()),
        ("last", [List(items)]) => optional(items.last().cloned()),
        ("unwrapOpt" | "optional.unwrap", [List(items)]) => values(items).into(),
        ("@items", [_]) => values(arguments).into(),
        ("sets.contains" | "sets.equivalent" | "sets.intersects", [List(one), List(other)]) => {
            return Some(compare_sets(name, one, other).map(Value::Bool));
        }
        ("@pairs", [List(items)]) => {
            let pair = |(index, item): (i64, &Value)| vec![index.into(), item.clone()];
            (0..).zip(items.iter()).map(pair).collect::<Vec<_>>().into()
        }
        ("@pairs", [Map(map)]) => {
            let mut entries = Vec::from_iter(map.map.iter());
            entries.sort_by_key(|(key, _)| *key);
            entries
                .into_iter()
                .map(|(key, value)| vec![key.into(), value.clone()])
                .collect::<Vec<_>>()
                .into()
        }
        ("@union", [List(maps)]) => {
            let mut union = HashMap::new();
            for map in maps.iter() {
                let Map(map) = map else { return None };
                for (key, value) in map.map.iter() {
                    if union.insert(key.clone(), value.clone()).is_some() {
                        return Some(Err(error("it gives a map one key twice")));
                    }
                }
            }
            union.into()
        }
        ("@sortByKey", [List(pairs)]) => {
            let mut keyed = Vec::new();
            for pair in pairs.iter() {
                let List(pair) = pair else { return None };
                keyed.push((&pair[0], &pair[1]));
            }
            // Sorting needs a total order.
            keyed.iter().try_for_each(|it| it.0.partial_cmp(keyed[0].0).map(drop))?;
            keyed.sort_by(|one, other| order(one.0, other.0));
            keyed.into_iter().map(|(_, item)| item.clone()).collect::<Vec<_>>().into()
        }
        _ => return None,
    }))
}

fn order(one: &Value, other: &Value) -> Ordering {
    one.partial_cmp(other).unwrap_or(Ordering::Equal)
}

/// The values of those optionals that have one.
fn values(optionals: &[Value]) -> Vec<Value> {
    optionals.iter().filter_map(|it| opaque::<OptionalValue>(it)?.value().cloned()).collect()
}

fn compare_sets(name: &str, one: &[Value], other: &[Value]) -> Result<bool, ExecutionError> {
    run::check_size(one.len().saturating_mul(other.len()))?;
    let contains = |all: &[Value], some: &[Value]| some.iter().all(|it| all.contains(it));
    Ok(match name {
        "sets.contains" => contains(one, other),
        "sets.equivalent" => contains(one, other) && contains(other, one),
        _ => one.iter().any(|it| other.contains(it)),
    })
}
