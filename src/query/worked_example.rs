//! A worked example for one list: two managers write to it.

use serde_json::json;

use super::describe::Facts;
use super::{placeholder, snippet};
use crate::fieldpath;
use crate::preview::story::{Story, Turn};
use crate::preview::{Mode, Subresource};
use crate::schema::{ListRule, Node, Place, Schema};
use crate::server::Server;
use crate::value::{self, Value};

/// `None` if there is no list at the place.
pub fn worked_example(schema: &Schema, place: &Place) -> Option<Story> {
    let facts = Facts::at(schema, writable(schema, place)?);
    let layers: Vec<_> = facts.node.layers().collect();
    let depth = layers.iter().position(|layer| layer.is_list())?;
    let (list, root) = (layers[depth], Place::root(facts.place.root));
    let rules = facts.rules_of(list)?;

    let item = |variant| {
        let mut item = placeholder::element(&facts, variant);
        show_something(&facts, &mut item, variant);
        placeholder::wrap(layers.get(depth + 1).copied().unwrap_or(list), item)
    };
    let (first, second, mut third) = (item(0), item(1), item(2));
    // The trap of a list with several keys is an item that shares just one of them.
    if let [lead, _, ..] = list.keys() {
        let shared = rules.patch.and_then(|rule| rule.keys().first()).unwrap_or(lead);
        value::copy_key(&first, &mut third, shared);
        list.keys()
            .iter()
            .filter(|key| *key != shared)
            .for_each(|key| value::copy_key(&second, &mut third, key));
    }
    let mut firsts = vec![first, second];
    firsts.dedup();
    // A type with two values in all has no third.
    if firsts.len() > 1 && firsts.iter().any(|item| is_same(list, item, &third)) {
        third = firsts.pop()?;
    }
    let manifest = |items: Vec<Value>| {
        let around = layers[..depth].iter().rev();
        let value = around.fold(items.into(), |inner: Value, _| json!({"key": inner}));
        let body = snippet::nest(schema, facts.place.clone(), value);
        // With its kind, a `PodList` would be read as the objects in it.
        match schema.stored_kind(root.root) {
            Some(_) => snippet::with_header(schema, &root, body),
            None => body,
        }
    };

    let resource = schema.kind_of(root.root).and_then(|kind| kind.resource.as_ref());
    let in_status = resource.is_some_and(|it| it.has_status)
        && facts.place.fields.first().is_some_and(|it| it == "status");
    let turn = |says: String, by: &str, change| Turn {
        says,
        by: Some(by.into()),
        mode: Mode::ServerSide,
        force: false,
        migrate: false,
        subresource: in_status.then_some(Subresource::Status),
        change,
    };
    let name = facts.name();
    let mut steps = Vec::new();
    if in_status {
        let bare = snippet::with_header(schema, &root, json!({}));
        steps.push(Turn {
            subresource: None,
            ..turn("team-a creates the object.".into(), "team-a", bare)
        });
    }
    steps.push(turn(format!("team-a applies `{name}`."), "team-a", manifest(firsts)));
    let outlook = match rules.apply {
        _ if facts.atomic_ancestor().is_some() => {
            "It stands inside something atomic, which has one owner"
        }
        ListRule::Atomic => "The list is atomic, so it has one owner",
        ListRule::Set => "The list is a set, so each value has its own owner",
        ListRule::Keyed(_) => "The list has keys, so each item has its own owner",
    };
    let says = format!("team-b states one item of its own in `{name}`. {outlook}.");
    steps.push(turn(says, "team-b", manifest(vec![third])));
    Some(Story {
        title: schema.path(place),
        summary: String::new(),
        played: steps.len() - 1,
        steps,
        ty: Some(root.root),
        is_made_up: true,
    })
}

/// A list that no write can change, as one in managedFields, is shown from the type that holds it.
fn writable(schema: &Schema, place: &Place) -> Option<Place> {
    let is_in_fixed_spec = place.fields.first().is_some_and(|it| it == "spec")
        && Server::new(schema)
            .endpoint(place.root)
            .ignored()
            .contains(&fieldpath::fields(&["spec"]));
    if !is_in_fixed_spec && !place.fields.starts_with(&["metadata".into(), "managedFields".into()])
    {
        return Some(place.clone());
    }
    let (owner, field) = schema.field_at(place)?;
    Some(Place::root(owner.element().id).child(&field.name))
}

/// Gives an item that requires nothing one field by which to tell it from the others.
fn show_something(facts: &Facts, item: &mut Value, variant: usize) {
    if !item.is_object() || has_scalar(item) {
        return;
    }
    let has_one_value = |it: &Facts| {
        it.node.scalar().is_some() && placeholder::element(it, 0) == placeholder::element(it, 1)
    };
    let mut children: Vec<_> = facts.children().filter(|it| !it.is_endless()).collect();
    children.sort_by_key(|it| {
        (
            !it.node.fields().is_empty(),
            has_one_value(it),
            it.node.label() != "string",
            it.node.allowed().count(),
        )
    });
    match children.first() {
        Some(child) => {
            let mut inner = placeholder::element(child, variant);
            show_something(child, &mut inner, variant);
            item[child.name()] = placeholder::wrap(child.node, inner);
        }
        None if facts.node.element().child("key").is_some() => item["key"] = (variant + 1).into(),
        None => {}
    }
}

fn has_scalar(value: &Value) -> bool {
    !value::is_container(value) || value::children(value).any(has_scalar)
}

fn is_same(list: Node, left: &Value, right: &Value) -> bool {
    match list.keys() {
        [] => left == right,
        keys => keys.iter().all(|key| left[key] == right[key]),
    }
}
