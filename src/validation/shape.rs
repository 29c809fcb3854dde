//! Whether values have the types that the schema gives them, and advice where they have not.

use super::value_rules::broken;
use super::{Problem, Reason};
use crate::fieldpath::Step;
use crate::merge::typed::{self, Duplicates, below};
use crate::schema::model::Scalar;
use crate::schema::{Node, Place, Schema, TypeId, nearest};
use crate::value::Value;
use crate::value::quantity::{self, Precision};

pub fn has_type(node: Node, value: &Value) -> bool {
    match node.scalar() {
        _ if value.is_null() && node.is_nullable() => true,
        _ if node.is_int_or_string() => value.is_i64() || value.is_string(),
        _ if node.is_map() => value.is_object(),
        _ if node.is_list() => value.is_array(),
        Some(Scalar::String) => value.is_string(),
        Some(Scalar::Integer) => value.is_i64(),
        Some(Scalar::Number) => value.is_number(),
        Some(Scalar::Boolean) => value.is_boolean(),
        Some(Scalar::Any) | None => true,
    }
}

/// The values that no Go struct could be filled from.
pub fn misshapen(node: Node, value: &Value) -> Vec<Problem> {
    let errors = typed::validate(node, value, Duplicates::Allowed).into_iter();
    errors.filter(|error| error.is_wrong_type()).map(Problem::from).collect()
}

/// Why a single value does not fit a type, if it does not.
pub fn value_problem(node: Node, value: &Value) -> Option<Problem> {
    if node.label() == "Quantity" {
        let is_quantity = quantity::canonical(&quantity::text(value), Precision::Nano).is_some();
        return (!is_quantity).then(|| Problem::no_quantity(&[], value));
    }
    if !has_type(node, value) {
        return Some(Problem::wrong_type(&[], node, value));
    }
    let is_too_large = value.as_i64().is_some_and(|it| i32::try_from(it).is_err());
    if is_too_large && node.format() == Some("int32") {
        return Some(Problem::new(&[], Reason::Invalid, "must fit in 32 bits").found(value));
    }
    broken(node.rules(), value).into_iter().next()
}

/// The problem of the key at `path`, with the name that was meant or the place where it belongs.
pub fn unknown_field(schema: &Schema, root: TypeId, path: &[Step]) -> Problem {
    let problem = Problem::new(path, Reason::UnknownField, "unknown field");
    let Some((Step::Field(key), above)) = path.split_last() else { return problem };
    let (mut node, mut place) = (schema.node(root), Place::root(root));
    for step in above {
        place.fields.extend(step.name().filter(|it| node.field(it).is_some()).map(String::from));
        let Some(inner) = below(node, step) else { return problem };
        node = inner;
    }
    let close = nearest(key, node.fields().iter().map(|field| field.name.as_str()));
    let is_slip = |name: &str| strsim::osa_distance(&name.to_lowercase(), &key.to_lowercase()) <= 1;
    match (close.first(), schema.exists_at(&place, key).first()) {
        (Some(name), elsewhere) if elsewhere.is_none() || is_slip(name) => problem.misspells(name),
        (_, Some(place)) => problem.mend(format!("it exists at {}", schema.path(place))),
        _ => problem,
    }
}
