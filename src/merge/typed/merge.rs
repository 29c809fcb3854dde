//! The two-way merge. It removes nothing that the config merely omits.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::{Form, form, identified};
use crate::fieldpath::Step;
use crate::schema::Node;
use crate::value::{self, Value};

pub fn merge(node: Node, live: &Value, config: &Value) -> Value {
    match (form(node, config), live) {
        (Form::Map, Value::Object(live)) if !live.is_empty() => {
            let stated = |key: &String| Some((node.child(key)?, config.get(key)?));
            let merged = live.iter().map(|(key, live)| match stated(key) {
                Some((child, config)) => (key.clone(), merge(child, live, config)),
                None => (key.clone(), live.clone()),
            });
            let added = (config.as_object().into_iter().flatten())
                .filter(|(key, _)| !live.contains_key(*key))
                .map(|(key, value)| (key.clone(), value.clone()));
            Value::Object(merged.chain(added).collect())
        }
        (Form::List, Value::Array(_)) if !value::is_hollow(live) => merge_lists(node, live, config),
        _ => config.clone(),
    }
}

/// Items that both sides have take the config's order. The rest stay beside their neighbours.
fn merge_lists(list: Node, live: &Value, config: &Value) -> Value {
    let (live, config) = (identified(list, live), identified(list, config));
    // An identity that the live list repeats has no twin: the config's item replaces them all.
    let mut twins: HashMap<&Step, Option<&Value>> = HashMap::default();
    for (step, item) in &live {
        (twins.entry(step).and_modify(|twin| *twin = None)).or_insert(Some(item));
    }
    let stated: HashSet<_> = config.iter().map(|(step, _)| step).collect();
    let shared = config.iter().map(|(step, _)| step);
    let mut shared: VecDeque<_> = shared.filter(|step| twins.contains_key(step)).collect();

    let mut merged = Vec::new();
    let mut emitted = HashSet::default();
    let (mut live, mut config) = (live.iter().peekable(), config.iter().peekable());
    loop {
        if let Some(&(step, item)) = live.peek() {
            if !stated.contains(step) {
                merged.push((*item).clone());
                live.next();
                continue;
            }
            let next = config.peek().map(|(step, _)| step);
            if next.is_none() || shared.front().is_some_and(|&head| head != step) {
                live.next();
                continue;
            }
            if next == Some(step) || emitted.contains(step) {
                live.next();
            }
        }
        let Some((step, item)) = config.next() else {
            return merged.into();
        };
        merged.push(match (twins.get(step), list.item()) {
            (Some(Some(twin)), Some(node)) => merge(node, twin, item),
            _ => (*item).clone(),
        });
        emitted.insert(step);
        shared.pop_front_if(|head| *head == step);
    }
}
