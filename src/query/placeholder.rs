//! Made-up values of the right type, which obey the rules of their field.

use serde_json::json;

use super::describe::Facts;
use crate::schema::model::{Bound, Scalar};
use crate::schema::{Node, short_name};
use crate::validation::{sample_of, value_problem};
use crate::value::{Object, Value};

/// It stands for the object's name.
pub const NAME: &str = "example";
const WORDS: [&str; 4] = [NAME, "second", "third", "fourth"];
/// Between them, they fit nearly every syntax. WORD and N differ by variant.
const TEXTS: [&str; 11] = [
    "WORD",
    "example.com/WORD",
    "WORD.example.com",
    "/WORD",
    "N",
    "Nm",
    "N0%",
    "192.0.2.N",
    "10.N.0.0/16",
    "https://WORD.example.com",
    "cpu",
];
const NUMBERS: [i64; 7] = [1, 2, 0, 10, 100, 3600, 30080];

/// A value for the field: its default, its example, or else one that holds only what is required.
/// Different `variant`s give different values, as far as the type has that many.
pub fn field(facts: &Facts, variant: usize) -> Value {
    let default = || facts.default().map(|it| it.value).filter(|it| !it.is_object());
    let example = || facts.example().filter(|_| facts.node.fields().is_empty());
    match variant {
        0 if let Some(usual) = default().or_else(example) => usual.clone(),
        _ => wrap(facts.node, element(facts, variant)),
    }
}

/// The values to choose from, if the field has only a few.
pub fn choices(facts: &Facts) -> Vec<Value> {
    let mut choices: Vec<_> = facts.node.allowed().cloned().collect();
    if facts.node.element().scalar() == Some(Scalar::Boolean) {
        choices = vec![true.into(), false.into()];
    } else if choices.is_empty() {
        choices.extend(facts.checks().allowed.iter().map(|&it| Value::from(it)));
    }
    choices
}

/// Scalars that the field's element can hold, as far as the field alone decides.
pub fn alternatives(facts: &Facts, variant: usize) -> Vec<Value> {
    let (node, mut values) = (facts.node.element(), choices(facts));
    if values.is_empty() {
        values.extend(NUMBERS.map(Value::from));
        let (word, number) = (WORDS[variant % WORDS.len()], (variant + 1).to_string());
        values.extend(TEXTS.map(|it| Value::from(it.replace("WORD", word).replace('N', &number))));
        values.extend(node.rules().pattern.as_deref().and_then(sample_of).map(Value::from));
    }
    let checks = facts.checks();
    values.retain(|it| value_problem(node, it).is_none() && checks.admits(it));
    values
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
        let plain = scalar(node, facts.name(), default, variant);
        if value_problem(node, &plain).is_none() && facts.checks().admits(&plain) {
            return plain;
        }
        let others = alternatives(facts, variant);
        let is_choice = !choices(facts).is_empty() || others.iter().all(Value::is_number);
        return others
            .get(if is_choice { variant % others.len().max(1) } else { 0 })
            .cloned()
            .unwrap_or(plain);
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
