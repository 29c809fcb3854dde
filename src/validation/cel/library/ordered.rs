//! Quantities and semantic versions, which share their ways to compare.

use std::cmp::Ordering;
use std::sync::Arc;

use cel::Value;
use cel::objects::Opaque;

use super::{Outcome, error, opaque};
use crate::value::quantity::{NANOS, amount};

pub const NAMES: &str = "quantity isQuantity sign isInteger asInteger asApproximateFloat add sub semver \
                         isSemver major minor patch isLessThan isGreaterThan compareTo";

pub const QUANTITY: &str = "kubernetes.Quantity";
pub const SEMVER: &str = "kubernetes.Semver";

#[derive(Debug, Clone, Copy, Eq)]
struct Quantity {
    nanos: i128,
    /// The server goes by the spelling: to it, `1000m` and `1.5Gi` are no integers.
    is_spelled_whole: bool,
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.nanos == other.nanos
    }
}

impl Opaque for Quantity {
    fn runtime_type_name(&self) -> &str {
        QUANTITY
    }
}

impl Quantity {
    fn parse(text: &str) -> Option<Self> {
        let nanos = amount(&text.into()).filter(|_| text.trim() == text)?;
        let suffix = text.trim_start_matches(|c: char| c.is_ascii_digit() || "+-.".contains(c));
        let decimals = text[..text.len() - suffix.len()].split_once('.').map_or(0, |it| it.1.len());
        let last_digit =
            amount(&format!("1{suffix}").into())? / 10_i128.saturating_pow(decimals as u32);
        let is_spelled_whole = last_digit >= NANOS && (decimals == 0 || !suffix.ends_with('i'));
        Some(Self { nanos, is_spelled_whole })
    }

    /// Of a quantity, or of an integer.
    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Int(whole) => {
                Some(Self { nanos: i128::from(*whole) * NANOS, is_spelled_whole: true })
            }
            _ => opaque(value).copied(),
        }
    }

    fn integer(self) -> Option<i64> {
        i64::try_from(self.nanos / NANOS).ok().filter(|_| self.is_spelled_whole)
    }
}

/// Without its build, which no comparison minds.
#[derive(Debug, PartialEq, Eq)]
struct Version(semver::Version);

impl Opaque for Version {
    fn runtime_type_name(&self) -> &str {
        SEMVER
    }
}

impl Version {
    /// With `normalizes`, `v1.02` is 1.2.0.
    fn parse(text: &str, normalizes: bool) -> Option<Self> {
        let mut text = text.to_owned();
        if normalizes {
            let parts: Vec<_> =
                text.strip_prefix('v').unwrap_or(&text).splitn(3, '.').map(unpadded).collect();
            let missing = 3 - parts.len();
            text = parts.join(".") + &".0".repeat(missing);
            if missing > 0 && text.contains(['+', '-']) {
                return None;
            }
        }
        Some(Self(semver::Version { build: semver::BuildMetadata::EMPTY, ..text.parse().ok()? }))
    }
}

fn unpadded(mut part: &str) -> &str {
    while let [b'0', b'0'..=b'9', ..] = part.as_bytes() {
        part = &part[1..];
    }
    part
}

pub fn call(name: &str, arguments: &[Value]) -> Option<Outcome> {
    Some(Ok(match (name, arguments) {
        ("isQuantity", [Value::String(text)]) => Quantity::parse(text).is_some().into(),
        ("quantity", [Value::String(text)]) => {
            return Some(made(Quantity::parse(text), "quantity"));
        }
        ("isSemver" | "semver", [Value::String(text), option @ ..]) => {
            let version = Version::parse(text, option == [Value::Bool(true)]);
            if name == "semver" {
                return Some(made(version, "semantic version"));
            }
            version.is_some().into()
        }
        ("isLessThan", [one, other]) => compare(one, other)?.is_lt().into(),
        ("isGreaterThan", [one, other]) => compare(one, other)?.is_gt().into(),
        ("compareTo", [one, other]) => Value::Int(compare(one, other)? as i64),
        ("add" | "sub", [one, other]) => {
            let (one, other) = (opaque::<Quantity>(one)?, Quantity::of(other)?);
            let nanos =
                one.nanos.saturating_add(if name == "add" { other.nanos } else { -other.nanos });
            let is_spelled_whole = one.is_spelled_whole && other.is_spelled_whole;
            Value::Opaque(Arc::new(Quantity { nanos: nanos.max(-i128::MAX), is_spelled_whole }))
        }
        ("sign", [it]) => Value::Int(opaque::<Quantity>(it)?.nanos.signum() as i64),
        ("isInteger", [it]) => opaque::<Quantity>(it)?.integer().is_some().into(),
        ("asInteger", [it]) => {
            let integer = opaque::<Quantity>(it)?.integer().map(Value::Int);
            return Some(integer.ok_or_else(|| error("a quantity is not written as an integer")));
        }
        ("asApproximateFloat", [it]) => {
            Value::Float(opaque::<Quantity>(it)?.nanos as f64 / NANOS as f64)
        }
        ("major", [it]) => Value::Int(opaque::<Version>(it)?.0.major as i64),
        ("minor", [it]) => Value::Int(opaque::<Version>(it)?.0.minor as i64),
        ("patch", [it]) => Value::Int(opaque::<Version>(it)?.0.patch as i64),
        _ => return None,
    }))
}

fn made(parsed: Option<impl Opaque>, what: &str) -> Outcome {
    Ok(Value::Opaque(Arc::new(parsed.ok_or_else(|| error(&format!("a text is no {what}")))?)))
}

fn compare(one: &Value, other: &Value) -> Option<Ordering> {
    match opaque::<Quantity>(one) {
        Some(one) => Some(one.nanos.cmp(&opaque::<Quantity>(other)?.nanos)),
        None => Some(opaque::<Version>(one)?.0.cmp(&opaque::<Version>(other)?.0)),
    }
}
