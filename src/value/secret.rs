//! What is a Secret, and which of its parts are shown only on request.
//!
//! People open a Secret's file when something is wrong with it, so a value may stand anywhere. Only
//! what is known to be harmless is shown, and only while it has the shape that it should.

use super::{Value, entries, text};

/// What stands in place of anything that is hidden.
pub const MASK: &str = "••••••";

/// Any tool may keep a copy of the object in an annotation, so those are not here.
const HARMLESS_METADATA: [&str; 14] = [
    "name",
    "generateName",
    "namespace",
    "labels",
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "selfLink",
    "finalizers",
    "ownerReferences",
    "managedFields",
];

/// Whether this is the kind, or a slip of the finger away from it. A CRD's group has a dot.
fn is_kind(group: &str, kind: &str) -> bool {
    !group.contains('.') && strsim::osa_distance(&kind.to_lowercase(), "secret") <= 1
}

fn is_secret(object: &Value) -> bool {
    let group = text(&object["apiVersion"]).split_once('/').map_or("", |(group, _)| group);
    match object["kind"].as_str() {
        Some(kind) => is_kind(group, kind),
        // The key `kind` may be what is misspelt.
        None => entries(object)
            .any(|(key, value)| value == "Secret" || key.eq_ignore_ascii_case("stringData")),
    }
}

/// For a document that cannot be read.
pub(super) fn may_be_secret(document: &str) -> bool {
    let names_it = |line: &str| line.contains("kind") && line.contains("secret");
    document.to_lowercase().lines().any(|line| names_it(line) || line.contains("stringdata"))
}

/// Where a value stands with regard to Secrets. A walk starts with `of`, and goes on with `below`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Secrecy {
    #[default]
    Outside,
    /// A Secret itself, or a JSON patch for one.
    Root,
    Metadata,
    /// One step of a JSON patch.
    Operation,
    Harmless,
    /// The keys here are names, and their values are hidden: `data`, or any field that is unknown.
    Entries,
    /// All of it is hidden, and the keys inside it too.
    Hidden,
}

impl Secrecy {
    pub fn of(object: &Value) -> Self {
        if is_secret(object) { Self::Root } else { Self::Outside }
    }

    pub fn of_kind(group: &str, kind: &str) -> Self {
        if is_kind(group, kind) { Self::Root } else { Self::Outside }
    }

    /// That of the value under a key, or with `None` of a list's item.
    pub fn below(self, key: Option<&str>) -> Self {
        match (self, key) {
            (Self::Outside, _) => Self::Outside,
            _ if key.is_some_and(|key| self.hides_key(key)) => Self::Hidden,
            (Self::Root, None) => Self::Operation,
            (Self::Root, Some("metadata")) => Self::Metadata,
            (Self::Root, Some("apiVersion" | "kind" | "type" | "immutable"))
            | (Self::Operation, Some("op" | "path" | "from")) => Self::Harmless,
            (Self::Metadata, Some(key)) if HARMLESS_METADATA.contains(&key) => Self::Harmless,
            // A block that is indented too far lands in whatever stands above it.
            (Self::Harmless, Some("data" | "stringData")) => Self::Entries,
            (Self::Harmless, _) => Self::Harmless,
            (Self::Root | Self::Metadata | Self::Operation, _) => Self::Entries,
            (Self::Entries | Self::Hidden, _) => Self::Hidden,
        }
    }

    /// Whether a key of the map here is hidden. A missing space makes one of `{password:value}`.
    pub fn hides_key(self, key: &str) -> bool {
        let is_name = || key.chars().all(|c| c.is_ascii_alphanumeric() || "-._/$<".contains(c));
        match self {
            Self::Outside | Self::Harmless => false,
            Self::Hidden => true,
            _ => !is_name(),
        }
    }

    /// Whether a scalar here is hidden. A harmless one swallows a stray line that follows it.
    pub fn hides_text(self, text: &str) -> bool {
        match self {
            Self::Outside => false,
            Self::Harmless => text.contains(char::is_whitespace),
            _ => true,
        }
    }

    /// Whether the value here, written out whole, would show anything that is hidden.
    pub fn hides(self, value: &Value) -> bool {
        match value {
            _ if self == Self::Outside => false,
            Value::Null => false,
            Value::Array(items) => items.iter().any(|item| self.below(None).hides(item)),
            Value::Object(map) => {
                map.iter().any(|(key, it)| self.hides_key(key) || self.below(Some(key)).hides(it))
            }
            scalar => self.hides_text(text(scalar)),
        }
    }

    /// How many of a path's steps may be shown, and the secrecy at its end.
    pub fn along<'k>(self, keys: impl IntoIterator<Item = Option<&'k str>>) -> (usize, Self) {
        let (mut shown, mut here) = (0, self);
        for key in keys {
            if key.is_some_and(|key| here.hides_key(key)) {
                return (shown, Self::Hidden);
            }
            (shown, here) = (shown + 1, here.below(key));
        }
        (shown, here)
    }
}
