//! Where the server's result is not the preview's.

use std::collections::BTreeSet;

use serde_json::json;

use super::live::SERVER_SET;
use crate::fieldpath::{self, FieldSet, Ordered, Path, Step};
use crate::merge::managed::{Manager, Managers};
use crate::merge::typed::{Form, below, form, identified};
use crate::preview::pairing::Target;
use crate::schema::{Node, Schema};
use crate::value::{self, Value};

#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub path: Path,
    /// `None` where that side has nothing.
    pub preview: Option<Value>,
    pub server: Option<Value>,
    /// The values are a Secret's, and are shown only on request.
    pub is_secret: bool,
}

pub fn differences(
    schema: &Schema,
    target: &Target,
    preview: &Value,
    server: &Value,
) -> Vec<Difference> {
    let root = schema.node(target.root);
    let [ours, theirs] = [preview, server].map(|object| {
        let mut object = object.clone();
        SERVER_SET.iter().for_each(|key| drop(value::take(&mut object, &["metadata", key])));
        object
    });
    let mut found = Vec::new();
    walk(Some(root), [Some(&ours), Some(&theirs)], &mut Path::new(), &mut found);
    for difference in &mut found {
        let (shown, secrecy) = fieldpath::discreet(target.secrecy(), &difference.path);
        let mut values = difference.preview.iter().chain(&difference.server);
        difference.is_secret = values.any(|it| secrecy.hides(it));
        difference.path.truncate(shown.len());
    }
    let owners = |it: &Value| Managers::decode(root, &it["metadata"]["managedFields"]);
    found.extend(ownership([preview, server].map(|it| owners(it).unwrap_or_default())));
    found
}

fn walk(
    node: Option<Node>,
    sides: [Option<&Value>; 2],
    path: &mut Path,
    found: &mut Vec<Difference>,
) {
    let children = match sides {
        [ours, theirs] if ours == theirs => return,
        // Before 1.34, a server writes `creationTimestamp: null` into every template.
        [None, Some(Value::Null)] if path.last() == Some(&Step::field("creationTimestamp")) => {
            return;
        }
        [Some(ours), Some(theirs)] => children(node, ours, theirs),
        _ => None,
    };
    let Some(children) = children else {
        let [preview, server] = sides.map(|side| side.cloned());
        return found.push(Difference { path: path.clone(), preview, server, is_secret: false });
    };
    for (step, sides) in children {
        let child = node.and_then(|node| below(node, &step));
        fieldpath::within(path, step, |path| walk(child, sides, path, found));
    }
}

type Children<'v> = Vec<(Step, [Option<&'v Value>; 2])>;

/// The two values' parts, paired. `None` if they can only be compared whole.
fn children<'v>(node: Option<Node>, ours: &'v Value, theirs: &'v Value) -> Option<Children<'v>> {
    match (ours, theirs) {
        (Value::Object(left), Value::Object(right)) => {
            let keys: BTreeSet<_> = left.keys().chain(right.keys()).collect();
            Some(keys.iter().map(|&it| (Step::field(it), [left.get(it), right.get(it)])).collect())
        }
        (Value::Array(left), Value::Array(right)) => {
            let list = node.filter(|&node| form(node, ours) == Form::List);
            let by_index = left.iter().zip(right).enumerate();
            let by_index = by_index.map(|(at, (a, b))| (Step::Index(at), [Some(a), Some(b)]));
            match list {
                Some(list) => by_identity(identified(list, ours), identified(list, theirs)),
                None => (left.len() == right.len()).then(|| by_index.collect()),
            }
        }
        _ => None,
    }
}

/// `None` if the items that both have stand in another order.
fn by_identity<'v>(
    ours: Vec<(Step, &'v Value)>,
    mut theirs: Vec<(Step, &'v Value)>,
) -> Option<Children<'v>> {
    let (mut pairs, mut last) = (Vec::new(), 0);
    for (step, item) in ours {
        let index = theirs.iter().position(|(other, _)| *other == step);
        if index.is_some_and(|index| index < last) {
            return None;
        }
        last = index.unwrap_or(last);
        pairs.push((step, [Some(item), index.map(|index| theirs.remove(index).1)]));
    }
    pairs.extend(theirs.into_iter().map(|(step, item)| (step, [None, Some(item)])));
    Some(pairs)
}

/// For each manager, the fields that only one side gives it.
fn ownership(sides: [Managers; 2]) -> Vec<Difference> {
    let [ours, theirs] = &sides;
    let only_theirs = theirs.entries().iter().filter(|it| ours.fields_of(&it.manager).is_none());
    let difference = |manager: &Manager| {
        let only = |here: &Managers, there: &Managers| {
            let mut fields = here.fields_of(manager)?.clone();
            fields.subtract(there.fields_of(manager).unwrap_or(&FieldSet::default()));
            let paths: Vec<_> = fields.paths().iter().map(|it| fieldpath::show(it)).collect();
            (!paths.is_empty()).then(|| json!(paths))
        };
        let mut path = fieldpath::fields(&["metadata", "managedFields"]);
        path.push(Step::Key([("manager".into(), Ordered(json!(manager.name)))].into()));
        let (preview, server) = (only(ours, theirs), only(theirs, ours));
        (preview != server).then_some(Difference { path, preview, server, is_secret: false })
    };
    ours.entries().iter().chain(only_theirs).filter_map(|it| difference(&it.manager)).collect()
}
