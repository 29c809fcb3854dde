//! Checks one value against its enum, bounds, pattern, format and choices.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;

use super::{Problem, Reason};
use crate::schema::model::{Bound, Choice, Condition, Count, Rules};
use crate::schema::nearest;
use crate::value::{self, Value, write};

/// Holds the patterns that it has compiled. One that this regex dialect lacks always matches.
#[derive(Default)]
pub struct ValueRules(HashMap<String, Option<Regex>>);

impl ValueRules {
    /// Each rule that the value breaks.
    pub fn broken(&mut self, rules: &Rules, value: &Value) -> Vec<Problem> {
        let invalid = |rule: String| Problem::new(&[], Reason::Invalid, rule);
        let with_value = |rule| match value::is_container(value) {
            true => invalid(rule),
            false => invalid(rule).found(value),
        };
        let mut broken = Vec::from_iter(not_allowed(rules, value));
        let exceeded = rules.bounds.iter().filter(|&&(bound, limit)| !within(bound, limit, value));
        broken.extend(
            exceeded.map(|&(bound, limit)| with_value(format!("must be {}", bound.phrase(limit)))),
        );
        if let Some((pattern, text)) = rules.pattern.as_ref().zip(value.as_str()) {
            let regex = (self.0.entry(pattern.clone())).or_insert_with(|| Regex::new(pattern).ok());
            if regex.as_ref().is_some_and(|regex| !regex.is_match(text)) {
                broken.push(with_value(format!("must match {pattern}")));
            }
        }
        if let Some(format) = rules.format.as_deref().filter(|it| !has_format(it, value)) {
            broken.push(if format == "byte" {
                invalid("must be base64".into())
            } else {
                with_value(format!("must have the format {format}"))
            });
        }
        for choice in rules.choices.iter().filter(|_| !value.is_null()) {
            if !self.satisfies(choice, value) {
                broken.push(invalid(format!("must satisfy {}", choice.phrase())));
            }
        }
        broken
    }

    fn satisfies(&mut self, choice: &Choice, value: &Value) -> bool {
        let met = choice.options.iter().filter(|it| self.meets(it, value)).count();
        match choice.count {
            Count::All => met == choice.options.len(),
            Count::AtLeastOne => met >= 1,
            Count::ExactlyOne => met == 1,
            Count::None => met == 0,
        }
    }

    fn meets(&mut self, condition: &Condition, value: &Value) -> bool {
        let has = |name: &String| !value.is_object() || value.get(name).is_some();
        let fields = condition.fields.iter();
        let fields = fields.filter_map(|(name, inner)| Some((inner, value.get(name)?)));
        let items = (condition.item.as_deref().into_iter())
            .flat_map(|inner| value::items(value).iter().map(move |item| (inner, item)));
        condition.required.iter().all(has)
            && self.broken(&condition.rules, value).is_empty()
            && fields.chain(items).all(|(inner, value)| self.meets(inner, value))
    }
}

/// The problem of a value that its type's enum lacks.
pub fn not_allowed(rules: &Rules, value: &Value) -> Option<Problem> {
    if rules.allowed.is_empty() || rules.allowed.iter().any(|it| it.0 == *value) {
        return None;
    }
    let allowed: Vec<_> = rules.allowed.iter().map(|it| write::inline(&it.0)).collect();
    let rule = format!("must be one of {}", allowed.join(", "));
    let names = rules.allowed.iter().filter_map(|it| it.0.as_str());
    let close = nearest(value::text(value), names).first().map(|it| it.to_string());
    Some(Problem::new(&[], Reason::NotSupported, rule).found(value).try_instead(close))
}

/// A bound says nothing about values of another type.
fn within(bound: Bound, limit: f64, value: &Value) -> bool {
    let size = match bound {
        Bound::MinLength | Bound::MaxLength => value.as_str().map(|it| it.chars().count() as f64),
        Bound::MinItems | Bound::MaxItems => value.as_array().map(|it| it.len() as f64),
        Bound::MinKeys | Bound::MaxKeys => value.as_object().map(|it| it.len() as f64),
        _ => value.as_f64(),
    };
    size.is_none_or(|size| match bound {
        Bound::AtLeast | Bound::MinLength | Bound::MinItems | Bound::MinKeys => size >= limit,
        Bound::AtMost | Bound::MaxLength | Bound::MaxItems | Bound::MaxKeys => size <= limit,
        Bound::Above => size > limit,
        Bound::Below => size < limit,
        Bound::MultipleOf => (size / limit - (size / limit).round()).abs() < 1e-9,
    })
}

/// Formats that are not listed here pass.
fn has_format(format: &str, value: &Value) -> bool {
    match (format, value) {
        ("int32", Value::Number(number)) => {
            (number.as_i64()).is_none_or(|it| i32::try_from(it).is_ok())
        }
        ("byte", Value::String(text)) => BASE64_STANDARD.decode(text).is_ok(),
        ("date", Value::String(text)) => {
            text.len() == 10 && text.parse::<jiff::civil::Date>().is_ok()
        }
        ("date-time" | "datetime", Value::String(text)) => text.parse::<jiff::Timestamp>().is_ok(),
        ("ipv4", Value::String(text)) => text.parse::<Ipv4Addr>().is_ok(),
        ("ipv6", Value::String(text)) => text.parse::<Ipv6Addr>().is_ok(),
        ("cidr", Value::String(text)) => text.split_once('/').is_some_and(|(address, bits)| {
            let most = |address: IpAddr| if address.is_ipv4() { 32 } else { 128 };
            (address.parse().ok().zip(bits.parse::<u8>().ok()))
                .is_some_and(|(it, bits)| bits <= most(it))
        }),
        ("uuid", Value::String(text)) => {
            let digits = text.replace('-', "");
            digits.len() == 32 && digits.chars().all(|c| c.is_ascii_hexdigit())
        }
        _ => true,
    }
}
