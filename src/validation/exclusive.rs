//! Fields that exclude each other. A merge can bring two together that neither side had together.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::{Problem, Reason};
use crate::fieldpath::{Path, Step, within};
use crate::schema::Node;
use crate::value::{self, Value};

#[derive(Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Rule {
    OneOf { one_of: Vec<String> },
    AllBut { all_but: Vec<String> },
    While { field: String, r#while: String, is: Vec<String> },
}

static RULES: LazyLock<HashMap<String, Vec<Rule>>> = LazyLock::new(|| {
    let table = include_str!(concat!(env!("OUT_DIR"), "/exclusive.json"));
    serde_json::from_str(table).expect("the table is part of the build")
});

/// The pairs of fields that this struct holds and may not.
pub fn clashes<'v>(node: Node, object: &'v Value) -> Vec<[&'v str; 2]> {
    let rules = node.name().and_then(|name| RULES.get(name));
    let first_two = |is_member: &dyn Fn(&String) -> bool| {
        let set = value::entries(object).filter(|(key, value)| is_member(key) && !value.is_null());
        let mut keys = set.map(|(key, _)| key.as_str());
        Some([keys.next()?, keys.next()?])
    };
    let clash = |rule: &Rule| match rule {
        Rule::OneOf { one_of } => first_two(&|key| one_of.contains(key)),
        Rule::AllBut { all_but } => first_two(&|key| !all_but.contains(key)),
        Rule::While { r#while, is, .. } if is.iter().any(|it| object[r#while] == **it) => None,
        Rule::While { field, r#while, .. } => first_two(&|key| key == field || key == r#while),
    };
    rules.into_iter().flatten().filter_map(clash).collect()
}

/// Every clash in an object, each blamed on the field that merely stayed from `old`.
pub fn check(root: Node, object: &Value, old: &Value) -> Vec<Problem> {
    fn walk(node: Node, new: &Value, old: &Value, path: &mut Path, found: &mut Vec<Problem>) {
        for [first, second] in clashes(node, new) {
            let [stale, fresh] =
                if new[first] == old[first] { [first, second] } else { [second, first] };
            let rule = format!("may not be set together with `{fresh}`");
            found.push(within(path, Step::field(stale), |it| {
                Problem::new(it, Reason::Forbidden, rule)
            }));
        }
        for (key, value) in value::entries(new) {
            if let Some(child) = node.child(key) {
                within(path, Step::field(key), |path| walk(child, value, &old[key], path, found));
            }
        }
        for (index, item) in value::items(new).iter().enumerate() {
            if let Some(child) = node.item() {
                within(path, Step::Index(index), |path| {
                    walk(child, item, &old[index], path, found)
                });
            }
        }
    }
    let mut found = Vec::new();
    walk(root, object, old, &mut Path::new(), &mut found);
    found
}
