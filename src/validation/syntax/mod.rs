//! The forms that text has to take in built-in types.

mod address;
mod schedule;
pub mod time;
pub mod uri;

pub use address::*;
pub use schedule::{SCHEDULE, TIME_ZONE};

pub struct Syntax {
    /// Completes "must be …".
    pub says: &'static str,
    test: fn(&str) -> bool,
}

impl Syntax {
    pub const fn new(says: &'static str, test: fn(&str) -> bool) -> Self {
        Self { says, test }
    }

    pub fn holds(&self, text: &str) -> bool {
        (self.test)(text)
    }

    /// The text with a usual slip mended, if that makes it fit.
    pub fn suggestion(&self, text: &str) -> Option<String> {
        let trimmed = text.trim();
        let dashed = |text: &str, odd: &[char]| text.replace(odd, "-").trim_matches('-').to_owned();
        let lower = trimmed.to_lowercase();
        let candidates = [
            tidied(trimmed).unwrap_or_default(),
            trimmed.to_owned(),
            lower.clone(),
            trimmed.trim_start_matches('/').to_owned(),
            dashed(trimmed, &[' ', '+', ':', '/']),
            dashed(&lower, &['_', ' ']),
            dashed(&lower, &['_', ' ', '.']),
            format!("/{trimmed}"),
            if ip(trimmed).is_some() { format!("{trimmed}/32") } else { format!("{trimmed}%") },
        ];
        candidates.into_iter().find(|it| !trimmed.is_empty() && !it.is_empty() && self.holds(it))
    }
}

/// Whether the text starts and ends with an `edge` byte, and has only those and `inner` ones.
fn is_word(text: &str, edge: fn(&u8) -> bool, inner: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(edge)
        && bytes.last().is_some_and(edge)
        && bytes.iter().all(|byte| edge(byte) || inner.contains(byte))
}

fn is_lower(byte: &u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit()
}

pub fn is_label(text: &str) -> bool {
    text.len() <= 63 && is_word(text, is_lower, b"-")
}

pub fn is_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(|part| is_word(part, is_lower, b"-"))
}

fn is_label_word(text: &str) -> bool {
    text.len() <= 63 && is_word(text, u8::is_ascii_alphanumeric, b"-_.")
}

pub fn is_qualified(text: &str) -> bool {
    match text.split_once('/') {
        Some((prefix, name)) => is_subdomain(prefix) && is_label_word(name),
        None => is_label_word(text),
    }
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

pub fn has_backstep(path: &str) -> bool {
    path.split('/').any(|part| part == "..")
}

/// The number of a text such as `25%`.
pub fn percentage(text: &str) -> Option<u64> {
    let digits =
        text.strip_suffix('%').filter(|it| it.bytes().all(|byte| byte.is_ascii_digit()))?;
    digits.parse().ok()
}

pub const DNS_LABEL: &Syntax =
    &Syntax::new("a DNS label (up to 63 of a-z, 0-9 and inner dashes)", is_label);
pub const LETTER_LABEL: &Syntax = &Syntax::new(
    "a DNS label that starts with a letter (up to 63 of a-z, 0-9 and inner dashes)",
    |text| is_label(text) && text.starts_with(|c: char| c.is_ascii_lowercase()),
);
pub const DNS_SUBDOMAIN: &Syntax =
    &Syntax::new("a DNS subdomain (up to 253 of a-z, 0-9, inner dashes and dots)", is_subdomain);
pub const HOST_PATTERN: &Syntax = &Syntax::new("a DNS name, which may start with `*.`", |text| {
    text.len() <= 253 && is_subdomain(text.strip_prefix("*.").unwrap_or(text))
});
pub const FULL_DOMAIN: &Syntax = &Syntax::new("a DNS name of at least three parts", |text| {
    is_subdomain(text) && text.split('.').count() >= 3
});
pub const PATH_SEGMENT: &Syntax =
    &Syntax::new("a name with no / or %, other than . and ..", |text| {
        !text.contains(['/', '%']) && text != "." && text != ".."
    });
pub const QUALIFIED_NAME: &Syntax = &Syntax::new(
    "a qualified name (an optional `domain/`, then up to 63 letters, digits and inner - _ .)",
    is_qualified,
);
pub const ANY_CASE_QUALIFIED_NAME: &Syntax =
    &Syntax::new(QUALIFIED_NAME.says, |text| is_qualified(&text.to_lowercase()));
pub const PREFIXED_NAME: &Syntax =
    &Syntax::new("a name with a domain, as example.com/name", |text| {
        text.contains('/') && is_qualified(text)
    });
pub const ANY_CASE_PREFIXED_NAME: &Syntax =
    &Syntax::new(PREFIXED_NAME.says, |text| PREFIXED_NAME.holds(&text.to_lowercase()));
pub const DOMAIN_PATH: &Syntax = &Syntax::new("a domain and a path, as example.com/name", |text| {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/-._~%!$&'()*+,;=:".contains(c);
    text.split_once('/').is_some_and(|(host, path)| {
        is_subdomain(host) && !path.is_empty() && path.chars().all(is_plain)
    })
});
pub const LABEL_VALUE: &Syntax =
    &Syntax::new("a label value (empty, or up to 63 letters, digits and inner - _ .)", |text| {
        text.is_empty() || is_label_word(text)
    });
pub const DATA_KEY: &Syntax =
    &Syntax::new("a file name (up to 253 letters, digits and - _ .)", |text| {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
        (1..=253).contains(&text.len())
            && text.bytes().all(is_plain)
            && text != "."
            && !text.starts_with("..")
    });
pub const PORT_NAME: &Syntax = &Syntax::new(
    "a port name (up to 15 of a-z, 0-9 and single inner dashes, with a letter)",
    |text| {
        text.len() <= 15
            && is_label(text)
            && !text.contains("--")
            && text.contains(|c: char| c.is_ascii_lowercase())
    },
);
pub const DRIVER_NAME: &Syntax = &Syntax::new("a DNS name of at most 63 characters", |text| {
    text.len() <= 63 && is_subdomain(&text.to_lowercase())
});
pub const PERCENTAGE: &Syntax =
    &Syntax::new("a number, or a percentage such as 25%", |text| percentage(text).is_some());
pub const SHARE: &Syntax = &Syntax::new("a number, or a percentage of at most 100%", |text| {
    percentage(text).is_some_and(|it| it <= 100)
});
pub const RELATIVE_PATH: &Syntax = &Syntax::new("a relative path with no `..`", |text| {
    !text.starts_with('/') && !has_backstep(text)
});
pub const FILE_PATH: &Syntax =
    &Syntax::new(RELATIVE_PATH.says, |text| RELATIVE_PATH.holds(text) && !text.starts_with(".."));
pub const FORWARD_PATH: &Syntax = &Syntax::new("a path with no `..`", |text| !has_backstep(text));
pub const ABSOLUTE_PATH: &Syntax = &Syntax::new("an absolute path", |text| text.starts_with('/'));
pub const TRIMMED: &Syntax =
    &Syntax::new("text with no space around it", |text| text.trim() == text);
pub const NOT_EMPTY: &Syntax = &Syntax::new("some text", |text| !text.is_empty());
pub const GROUP_VERSION: &Syntax = &Syntax::new("a version, or group/version", |text| {
    text.matches('/').count() <= 1 && !text.ends_with('/')
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_usual_slip_gets_a_suggestion_that_fits() {
        assert_eq!(DNS_LABEL.suggestion("My_App.v2").as_deref(), Some("my-app-v2"));
        assert_eq!(LABEL_VALUE.suggestion("1.2+build").as_deref(), Some("1.2-build"));
        assert_eq!(CIDR.suggestion("10.0.0.1").as_deref(), Some("10.0.0.1/32"));
        assert_eq!(PORT_NAME.suggestion("a-name-that-is-too-long"), None);
    }
}
