//! Made-up values of the right type.

use serde_json::json;

use super::describe::Facts;
use crate::schema::model::{Bound, Scalar};
use crate::schema::{Node, short_name};
use crate::value::{Object, Value};

const WORDS: [&str; 4] = ["example", "second", "third", "fourth"];

/// A value for the field: its default, or else one that holds only what is required.
/// Different `variant`s give different values, as far as the type has that many.
pub fn field(facts: &Facts, variant: usize) -> Value {
    match facts.default() {
        Some(default) if variant == 0 && !default.value.is_object() => default.value.clone(),
        _ => wrap(facts.node, element(facts, variant)),
    }
}

/// Puts an element into the lists and maps that the node has around it.
pub fn wrap(node: Node, element: Value) -> Value {
    let layers: Vec<_> = node.layers().collect();
    let around = layers[..layers.len() - 1].iter().rev();
    around.fold(
        element,
        |inner, layer| if layer.is_list() { json!([inner]) } else { json!({"key": inner}) },
    )
}

/// One element of the field, with its keys and required fields.
pub fn element(facts: &Facts, variant: usize) -> Value {
    let node = facts.node.element();
    if !node.is_map() && node.fields().is_empty() {
        let default = facts.default().map(|it| it.value);
        return scalar(node, facts.name(), default, variant);
    }
    if facts.is_endless() {
        return Object::new().into();
    }
    let mut wanted: Vec<_> =
        facts.children().filter(|it| it.is_key() || it.is_required()).collect();
    wanted.sort_by_key(|child| !child.is_key());
    wanted.iter().map(|child| (child.name(), field(child, variant))).collect()
}

fn scalar(node: Node, name: &str, default: Option<&Value>, variant: usize) -> Value {
    let mut allowed: Vec<_> = node.allowed().collect();
    allowed.sort_by_key(|it| Some(*it) != default);
    if !allowed.is_empty() {
        return allowed[variant % allowed.len()].clone();
    }
    let number = variant + 1;
    let text = match (node.format(), short_name(node.known_as().unwrap_or_default())) {
        (_, "Quantity") => number.to_string(),
        (_, "MicroTime") => format!("2030-01-0{number}T00:00:00.000000Z"),
        (Some("date-time"), _) | (_, "Time") => format!("2030-01-0{number}T00:00:00Z"),
        (Some("date"), _) => format!("2030-01-0{number}"),
        (Some("duration"), _) => format!("{number}m"),
        (Some("byte"), _) => ["b25l", "dHdv", "c2l4"][variant % 3].into(),
        (Some("ipv4"), _) => format!("192.0.2.{number}"),
        (Some("ipv6"), _) => format!("2001:db8::{number}"),
        (Some("cidr"), _) => format!("10.{number}.0.0/16"),
        (Some("uuid"), _) => format!("00000000-0000-4000-8000-00000000000{number}"),
        (Some("uri"), _) => format!("https://example.com/{number}"),
        (Some("int-or-string"), _) | (_, "IntOrString") => return integer(node, name, variant),
        _ => match node.scalar() {
            Some(Scalar::Integer | Scalar::Number) => return integer(node, name, variant),
            Some(Scalar::Boolean) => return variant.is_multiple_of(2).into(),
            Some(Scalar::Any) if node.map().is_some() && variant == 0 => return json!({}),
            None if node.is_list() => return json!([]),
            _ => WORDS[variant % WORDS.len()].into(),
        },
    };
    text.into()
}

fn integer(node: Node, name: &str, variant: usize) -> Value {
    let usual = if name.to_lowercase().ends_with("port") { 8080 } else { 1 };
    let mut number = usual + variant as i64;
    for &(bound, limit) in &node.rules().bounds {
        number = match bound {
            Bound::AtLeast => number.max((limit.ceil() as i64).saturating_add(variant as i64)),
            Bound::Above => number.max((limit.floor() as i64).saturating_add(1 + variant as i64)),
            Bound::AtMost => number.min(limit.floor() as i64),
            Bound::Below => number.min((limit.ceil() as i64).saturating_sub(1)),
            _ => number,
        };
    }
    number.into()
}
