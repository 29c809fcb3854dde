//! What a plain YAML scalar means to kubectl, which follows YAML 1.1: `yes` is true, `0644` is 420.

use base64::prelude::{BASE64_STANDARD, Engine};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Plain {
    Null,
    Bool(bool),
    Int(i64),
    /// An integer that only fits 64 bits without a sign. It is a float as a value, and no key.
    Unsigned(u64),
    Float(f64),
    Text,
}

pub fn resolve(text: &str) -> Plain {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Plain::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Plain::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Plain::Bool(false)
        }
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Plain::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Plain::Float(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => Plain::Float(f64::NAN),
        _ if text.starts_with('.') => float(text).unwrap_or(Plain::Text),
        _ if text.starts_with(|c: char| c.is_ascii_digit() || c == '+' || c == '-') => {
            let digits = text.replace('_', "");
            (integer(&digits).or_else(|| float(&digits))).unwrap_or(Plain::Text)
        }
        _ => Plain::Text,
    }
}

fn integer(text: &str) -> Option<Plain> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    if digits.starts_with('+') {
        return None;
    }
    let size = u64::from_str_radix(digits, radix).ok()?;
    let sign = if text.starts_with('-') { -1 } else { 1 };
    match i64::try_from(sign * i128::from(size)) {
        Ok(integer) => Some(Plain::Int(integer)),
        Err(_) => (unsigned == text).then_some(Plain::Unsigned(size)),
    }
}

fn float(text: &str) -> Option<Plain> {
    // Rust also reads `inf` and `nan`, and overflows to infinity: all of these are text here.
    let float: f64 = text.parse().ok()?;
    float.is_finite().then_some(Plain::Float(float))
}

/// Applies an explicit tag. `!!binary` decodes `text` in place; unknown tags mean text.
pub fn resolve_tagged(tag: &str, text: &mut String) -> Result<Plain, String> {
    let name = tag.strip_prefix("tag:yaml.org,2002:").unwrap_or_default();
    match (name, resolve(text)) {
        ("binary", _) => {
            let packed: String = text.split_whitespace().collect();
            let bytes = BASE64_STANDARD.decode(packed);
            let bytes = bytes.map_err(|_| "this !!binary value is not base64")?;
            *text = String::from_utf8_lossy(&bytes).into_owned();
            Ok(Plain::Text)
        }
        ("null", plain @ Plain::Null)
        | ("bool", plain @ Plain::Bool(_))
        | ("int" | "float", plain @ (Plain::Int(_) | Plain::Unsigned(_)))
        | ("float", plain @ Plain::Float(_)) => Ok(plain),
        ("null" | "bool" | "int" | "float", _) => Err(format!("this value is not a !!{name}")),
        _ => Ok(Plain::Text),
    }
}

/// The string that a scalar becomes when it is a map's key.
pub fn key(plain: Plain, text: String) -> Result<String, String> {
    match plain {
        Plain::Text => Ok(text),
        Plain::Bool(flag) => Ok(flag.to_string()),
        Plain::Int(integer) => Ok(integer.to_string()),
        Plain::Float(float) if float.is_finite() => Ok(float_key(float as f32)),
        Plain::Float(_) => Ok(text.trim_start_matches('+').to_lowercase()),
        Plain::Null | Plain::Unsigned(_) => Err("this cannot be a key; quote it".into()),
    }
}

/// Go's shortest `%g` of a 32-bit float.
fn float_key(float: f32) -> String {
    let scientific = format!("{float:e}");
    let parts = scientific.split_once('e');
    match parts.and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) if !(-4..6).contains(&power) => format!("{digits}e{power:+03}"),
        _ => float.to_string(),
    }
}
