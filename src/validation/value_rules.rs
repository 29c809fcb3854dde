//! Checks one value against its enum, bounds, pattern, format and choices.

use super::{Problem, Reason, choice, format, pattern};
use crate::schema::model::{Bound, Choice, Condition, Rules};
use crate::schema::nearest;
use crate::value::{self, Value, write};

/// Each rule that the value breaks. What needs an [`unusable_pattern`] is not among them.
pub fn broken(rules: &Rules, value: &Value) -> Vec<Problem> {
    let problem = |reason, rule: String| match value::is_container(value) {
        true => Problem::new(&[], reason, rule),
        false => Problem::new(&[], reason, rule).found(value),
    };
    let mut broken = Vec::from_iter(not_allowed(rules, value));
    for &(bound, limit) in rules.bounds.iter().filter(|it| !within(it.0, it.1, value)) {
        let reason = match bound {
            Bound::MaxLength => Reason::TooLong,
            Bound::MaxItems | Bound::MaxKeys => Reason::TooMany,
            _ => Reason::Invalid,
        };
        let verb = if value::is_container(value) { "have" } else { "be" };
        broken.push(problem(reason, format!("must {verb} {}", bound.phrase(limit))));
    }
    if let Value::String(text) = value {
        if let Some(pattern) = &rules.pattern
            && pattern::compile(pattern).as_ref().as_ref().is_ok_and(|it| !it.is_match(text))
        {
            broken.push(problem(Reason::Invalid, format!("must match {pattern}")));
        }
        if let Some(format) =
            rules.format.as_deref().and_then(format::named).filter(|it| !it.holds(text))
        {
            let problem = problem(Reason::TypeInvalid, format!("must be {}", format.says));
            // Bytes are for no one to read, and often secret.
            let is_bytes = rules.format.as_deref() == Some("byte");
            broken.push(if is_bytes { Problem { found: None, ..problem } } else { problem });
        }
    }
    for choice in rules.choices.iter().filter(|it| !value.is_null() && unusable_in(it).is_none()) {
        broken.extend(choice::unmet(choice, value));
    }
    broken
}

/// A pattern among the rules that cannot be compiled.
pub fn unusable_pattern(rules: &Rules) -> Option<&str> {
    let own = rules.pattern.as_deref().filter(|it| pattern::compile(it).is_err());
    own.or_else(|| rules.choices.iter().find_map(unusable_in))
}

fn unusable_in(choice: &Choice) -> Option<&str> {
    fn in_condition(condition: &Condition) -> Option<&str> {
        let mut inner = condition.fields.iter().map(|it| &it.1).chain(condition.item.as_deref());
        unusable_pattern(&condition.rules).or_else(|| inner.find_map(in_condition))
    }
    choice.options.iter().find_map(in_condition)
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
        Bound::MultipleOf => match value.as_i64() {
            Some(whole) if limit.fract() == 0.0 => {
                whole.checked_rem(limit as i64).is_none_or(|it| it == 0)
            }
            _ => (size / limit - (size / limit).round()).abs() <= 1e-9 * (size / limit).abs(),
        },
    })
}
