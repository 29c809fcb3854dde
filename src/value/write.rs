//! Writes values as YAML that kubectl reads back unchanged, in the layout that kubectl prints.

use std::fmt::Write;

use super::scalar::{Plain, resolve};
use super::{Value, is_container, is_hollow};

/// Longer keys need YAML's explicit `? key` form.
const MAX_PLAIN_KEY: usize = 1000;

/// A whole YAML document.
pub fn yaml(value: &Value) -> String {
    let mut out = String::new();
    if is_nested(value) {
        block(value, 0, &mut out);
    } else {
        out = inline(value) + "\n";
    }
    out
}

/// Whether the value is a list or map that takes lines of its own.
pub fn is_nested(value: &Value) -> bool {
    is_container(value) && !is_hollow(value)
}

/// Writes a nested value. The caller has already indented its first line.
fn block(value: &Value, indent: usize, out: &mut String) {
    let new_line = |out: &mut String, indent: usize| {
        if out.ends_with('\n') {
            out.push_str(&" ".repeat(indent));
        }
    };
    for item in super::items(value) {
        new_line(out, indent);
        out.push_str("- ");
        if is_nested(item) {
            block(item, indent + 2, out);
        } else {
            leaf(item, indent + 2, out);
        }
    }
    for (name, child) in value.as_object().into_iter().flatten() {
        new_line(out, indent);
        let key = string(name);
        if key.len() > MAX_PLAIN_KEY {
            let _ = write!(out, "? {key}\n{}:", " ".repeat(indent));
        } else {
            let _ = write!(out, "{key}:");
        }
        if is_nested(child) {
            out.push('\n');
            block(child, indent + if child.is_array() { 0 } else { 2 }, out);
        } else {
            out.push(' ');
            leaf(child, indent + 2, out);
        }
    }
}

fn leaf(value: &Value, indent: usize, out: &mut String) {
    let Some((header, lines)) = literal(value) else {
        let _ = writeln!(out, "{}", inline(value));
        return;
    };
    let _ = writeln!(out, "{header}");
    for line in lines {
        let indent = if line.is_empty() { 0 } else { indent };
        let _ = writeln!(out, "{:indent$}{line}", "");
    }
}

/// A string of several lines as a literal block's header and lines, if that form can hold it.
pub fn literal(value: &Value) -> Option<(&'static str, std::str::Lines<'_>)> {
    let text = value.as_str()?;
    let fits = text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.contains(|c| c != '\n' && is_unprintable(c))
        && !text.ends_with("\n\n")
        && text.lines().all(|line| !line.ends_with(' '));
    let header = if text.ends_with('\n') { "|" } else { "|-" };
    fits.then(|| (header, text.lines()))
}

/// The value on one line.
pub fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => string(text),
        other => json(other),
    }
}

/// The value on one line, as people write YAML: `{key: a, values: [b, c]}`.
pub fn flow(value: &Value) -> String {
    let word = |text: &str| match text.contains(['[', ']', '{', '}', ',', '?', ':']) {
        true => json(&text.into()),
        false => string(text),
    };
    match value {
        Value::String(text) => word(text),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", "))
        }
        Value::Object(map) => {
            let entry = |(key, it): (&String, &Value)| format!("{}: {}", word(key), flow(it));
            format!("{{{}}}", map.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        other => json(other),
    }
}

/// A string as a key or a value, quoted only where it has to be.
pub fn string(text: &str) -> String {
    // Nearly all text is like this, and asking serde_yaml takes a hundred times as long.
    let is_name = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-./_".contains(&byte));
    if is_name && resolve(text) == Plain::Text {
        return text.into();
    }
    // Dates and `22:22` are text to kubectl, but not to other YAML 1.1 readers.
    let like_a_time = text.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit())
        && (text.contains(':') || text.matches('-').count() >= 2);
    let misread = resolve(text) != Plain::Text
        || matches!(text, "<<" | "=")
        || like_a_time
        || text.starts_with('\u{a0}');
    let plain = (!misread && !text.contains(is_unprintable))
        .then(|| serde_yaml::to_string(text).ok())
        .flatten()
        .filter(|written| written.trim_end() == text);
    plain.map_or_else(|| json(&text.into()), |_| text.to_owned())
}

/// Compact JSON with no character that a terminal would obey.
pub fn json(value: &Value) -> String {
    escape(value.to_string(), is_unprintable)
}

/// Indented JSON with no character that a terminal would obey.
pub fn pretty_json(value: &Value) -> String {
    escape(format!("{value:#}"), |c| c != '\n' && is_unprintable(c))
}

/// Control characters, and the invisible ones that break lines or reorder text.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Respells the `special` characters of JSON text, which stand only inside strings, as `\uXXXX`.
pub(super) fn escape(json: String, special: impl Fn(char) -> bool) -> String {
    if !json.contains(&special) {
        return json;
    }
    let respell = |c: char| match special(c) {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.to_string(),
    };
    json.chars().map(respell).collect()
}
