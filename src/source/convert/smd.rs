//! structured-merge-diff schemas, in the old dialect (`struct:`, `untyped: {}`) and the current
//! one (`map:` with `fields`, `__untyped_atomic_`).

use serde_json::Value;

use super::{Builder, Flaw, items, strings, text};
use crate::schema::model::{
    Field, List, Literal, Map, Mixed, OtherKeys, Scalar, Shape, Slot, Type, TypeId, Union,
};

const RELATIONSHIP: &str = "elementRelationship";

pub fn recognises(document: &Value) -> bool {
    document["types"].is_array() && document.get("kind").is_none()
}

/// The two types that every converted schema repeats, and that our graph has built in.
fn predefined(name: &str) -> Option<TypeId> {
    match name {
        "__untyped_atomic_" => Some(TypeId::OPAQUE),
        "__untyped_deduced_" => Some(TypeId::DEDUCED),
        _ => None,
    }
}

pub fn add(builder: &mut Builder, document: &Value) -> Result<(), Flaw> {
    for (index, definition) in items(&document["types"]).enumerate() {
        let within = |flaw: Flaw| flaw.under(&["types", &index.to_string()]);
        let name = text(&definition["name"]);
        let name = name.ok_or_else(|| within(Flaw::new("this type has no name")))?;
        if predefined(&name).is_none() {
            let shape = shape(builder, definition).map_err(within)?;
            builder.define(&name, Type::unnamed(shape));
        }
    }
    builder.derive_kinds();
    Ok(())
}

fn shape(builder: &mut Builder, atom: &Value) -> Result<Shape, Flaw> {
    if let Some(untyped) = atom.get("untyped") {
        let separable = untyped[RELATIONSHIP] == "separable" || untyped[RELATIONSHIP] == "guess";
        let ty = if separable { TypeId::DEDUCED } else { TypeId::OPAQUE };
        return Ok(builder.graph[ty].shape.clone());
    }
    let scalar = atom.get("scalar").map(scalar).transpose()?;
    let list = atom.get("list").map(|body| list(builder, body));
    let list = list.transpose().map_err(|flaw| flaw.under(&["list"]))?;
    let mut keys = ["map", "struct"].into_iter();
    let map = keys
        .find(|key| atom.get(key).is_some())
        .map(|key| map(builder, &atom[key], key == "struct").map_err(|flaw| flaw.under(&[key])));
    match (scalar, list, map.transpose()?) {
        (Some(scalar), None, None) => Ok(Shape::Scalar(scalar)),
        (None, Some(list), None) => Ok(Shape::List(list)),
        (None, None, Some(map)) => Ok(Shape::Map(map)),
        (None, None, None) => Err(Flaw::new(
            "a type needs one of scalar, list, map, struct, untyped or namedType here; \
             check the indentation",
        )),
        (scalar, list, map) => Ok(Shape::Mixed(Box::new(Mixed { scalar, list, map }))),
    }
}

fn scalar(name: &Value) -> Result<Scalar, Flaw> {
    match name.as_str() {
        Some("string") => Ok(Scalar::String),
        Some("numeric") => Ok(Scalar::Number),
        Some("boolean") => Ok(Scalar::Boolean),
        Some("untyped") => Ok(Scalar::Any),
        _ => {
            let cause = format!("scalar {name} is not string, numeric, boolean or untyped");
            Err(Flaw::at("scalar", cause))
        }
    }
}

fn atomic(holder: &Value) -> Result<Option<bool>, Flaw> {
    match &holder[RELATIONSHIP] {
        Value::Null => Ok(None),
        name if name == "atomic" => Ok(Some(true)),
        name if name == "associative" || name == "separable" || name == "granular" => {
            Ok(Some(false))
        }
        name => {
            let cause =
                format!("{RELATIONSHIP} {name} is not atomic, associative, separable or granular");
            Err(Flaw::at(RELATIONSHIP, cause))
        }
    }
}

/// The type that `holder` states under `key`.
fn slot(builder: &mut Builder, holder: &Value, key: &str) -> Result<Slot, Flaw> {
    let Some(stated) = holder.get(key) else {
        return Err(Flaw::new(format!("`{key}` is missing; check the indentation")));
    };
    let within = |flaw: Flaw| flaw.under(&[key]);
    let ty = match stated["namedType"].as_str() {
        Some(name) => predefined(name).unwrap_or_else(|| builder.named(name)),
        None => {
            let shape = shape(builder, stated).map_err(within)?;
            builder.inline(shape)
        }
    };
    Ok(Slot { atomic: atomic(stated).map_err(within)?, ..Slot::of(ty) })
}

fn list(builder: &mut Builder, body: &Value) -> Result<List, Flaw> {
    Ok(List {
        item: slot(builder, body, "elementType")?,
        atomic: atomic(body)?.unwrap_or(true),
        keys: strings(&body["keys"]),
    })
}

fn map(builder: &mut Builder, body: &Value, is_struct: bool) -> Result<Map, Flaw> {
    let mut fields = Vec::new();
    for (index, field) in items(&body["fields"]).enumerate() {
        let within = |flaw: Flaw| flaw.under(&["fields", &index.to_string()]);
        let name = text(&field["name"]);
        let name = name.ok_or_else(|| within(Flaw::new("this field has no name")))?;
        let slot = Slot {
            default: (field.get("default")).map(|value| Box::new(Literal(value.clone()))),
            ..slot(builder, field, "type").map_err(within)?
        };
        let required = false;
        fields.push(Field { name, required, slot });
    }
    fields.sort_by(|left, right| left.name.cmp(&right.name));
    let other_keys = if is_struct || body.get("elementType").is_none() {
        OtherKeys::Rejected
    } else {
        match slot(builder, body, "elementType")? {
            slot if slot.ty == TypeId::DEDUCED && slot.atomic.is_none() => OtherKeys::Tolerated,
            slot => OtherKeys::Declared(slot),
        }
    };
    let union = |union: &Value| Union {
        discriminator: text(&union["discriminator"]),
        fields: (items(&union["fields"]).filter_map(|field| text(&field["fieldName"]))).collect(),
    };
    Ok(Map {
        fields,
        other_keys,
        atomic: atomic(body)?.unwrap_or(false),
        unions: items(&body["unions"]).map(union).collect(),
    })
}
