//! The constraints of an OpenAPI schema object.

use serde_json::Value;

use super::{entries, items, strings, text};
use crate::schema::model::{Bound, CelRule, Choice, Condition, Count, Literal, Rules};

pub const EMBEDDED: &str = "x-kubernetes-embedded-resource";
pub const PRESERVE_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";

/// `None` if the schema has no constraint.
pub fn read(schema: &Value) -> Option<Box<Rules>> {
    let rules = rules(schema);
    (rules != Rules::default()).then(|| Box::new(rules))
}

/// What a CRD asks of the fields of `metadata`, whose type is not the CRD's to state.
pub fn of_metadata(schema: &Value) -> Option<Box<Rules>> {
    let mut option = condition(schema);
    option.fields.retain(|(_, field)| *field != condition(&Value::Null));
    let is_needed = !option.fields.is_empty();
    let choices = vec![Choice { count: Count::All, options: vec![option] }];
    is_needed.then(|| Box::new(Rules { choices, ..Rules::default() }))
}

fn rules(schema: &Value) -> Rules {
    let mut rules = Rules::default();
    let mut choose = Vec::new();
    for (key, value) in entries(schema) {
        match key.as_str() {
            "format" if rules.format.is_none() => rules.format = text(value),
            "x-kubernetes-int-or-string" if value == true => {
                rules.format = Some("int-or-string".into());
            }
            "enum" => rules.allowed = items(value).cloned().map(Literal).collect(),
            "pattern" => rules.pattern = text(value),
            "x-kubernetes-validations" => rules.cel = items(value).filter_map(cel).collect(),
            PRESERVE_UNKNOWN => rules.preserves_unknown = value == true,
            EMBEDDED => rules.embedded = value == true,
            "allOf" => choose.push((Count::All, items(value).map(condition).collect())),
            "anyOf" => choose.push((Count::AtLeastOne, items(value).map(condition).collect())),
            "oneOf" => choose.push((Count::ExactlyOne, items(value).map(condition).collect())),
            "not" => choose.push((Count::None, vec![condition(value)])),
            _ => {
                if let Some(limit) = value.as_f64() {
                    rules.bounds.extend(bound(key, schema).zip(Some(limit)));
                }
            }
        }
    }
    // Options that state only a type or a reference repeat what the shape already says.
    let nothing = || condition(&Value::Null);
    rules.choices = (choose.into_iter())
        .map(|(count, options)| Choice { count, options })
        .filter(|choice| choice.options.iter().any(|option| *option != nothing()))
        .collect();
    rules
}

fn bound(key: &str, schema: &Value) -> Option<Bound> {
    Some(match key {
        "minimum" if schema["exclusiveMinimum"] == true => Bound::Above,
        "maximum" if schema["exclusiveMaximum"] == true => Bound::Below,
        "minimum" => Bound::AtLeast,
        "maximum" => Bound::AtMost,
        "exclusiveMinimum" => Bound::Above,
        "exclusiveMaximum" => Bound::Below,
        "multipleOf" => Bound::MultipleOf,
        "minLength" => Bound::MinLength,
        "maxLength" => Bound::MaxLength,
        "minItems" => Bound::MinItems,
        "maxItems" => Bound::MaxItems,
        "minProperties" => Bound::MinKeys,
        "maxProperties" => Bound::MaxKeys,
        _ => return None,
    })
}

fn cel(validation: &Value) -> Option<CelRule> {
    Some(CelRule {
        rule: text(&validation["rule"])?,
        message: text(&validation["message"]),
        message_expression: text(&validation["messageExpression"]),
        reason: text(&validation["reason"]),
        field_path: text(&validation["fieldPath"]),
        optional_old_self: validation["optionalOldSelf"] == true,
    })
}

fn condition(schema: &Value) -> Condition {
    let field = |(name, field): (&String, &Value)| (name.clone(), condition(field));
    Condition {
        required: strings(&schema["required"]),
        rules: rules(schema),
        fields: entries(&schema["properties"]).map(field).collect(),
        item: schema.get("items").map(|item| Box::new(condition(item))),
    }
}
