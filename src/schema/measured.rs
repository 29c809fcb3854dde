//! What the API server does to the fields of built-in types that no schema tells: its defaults,
//! and which empty values it keeps. `assets/server/measure.py` measures it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// The release on which the table was measured.
pub const RELEASE: &str = "1.34";
pub const MINOR: u32 = 34;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Behaviour {
    /// `""`, `0` and `false` are values here, not ways to say "unset".
    pub keeps_zero: bool,
    /// What stands in the stored object when the field is unset and has no default.
    #[serde(deserialize_with = "present")]
    pub written: Option<Value>,
    /// The first that applies wins.
    pub defaults: Vec<DefaultValue>,
    /// Its feature gate is off by default, so the server discards it.
    pub dropped: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DefaultValue {
    pub value: Value,
    /// The values that sibling fields must have before any defaulting. Null is "unset".
    #[serde(default)]
    pub when: BTreeMap<String, Vec<Value>>,
    /// The paths of the structs in which it applies. Empty is "everywhere".
    #[serde(default)]
    at: Vec<String>,
}

impl DefaultValue {
    pub fn applies_at(&self, owner_path: &str) -> bool {
        self.at.is_empty() || self.at.iter().any(|at| at == owner_path)
    }
}

/// Tells a stated null from a missing key.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

pub struct Row {
    pub ty: &'static str,
    /// Empty in the row that marks a kind as measured.
    pub field: &'static str,
    json: &'static str,
    parsed: OnceLock<Box<Behaviour>>,
}

impl Row {
    pub fn behaviour(&self) -> &Behaviour {
        let parse = || serde_json::from_str(self.json).expect("a test parses every row");
        self.parsed.get_or_init(parse)
    }
}

const fn row(ty: &'static str, field: &'static str, json: &'static str) -> Row {
    Row { ty, field, json, parsed: OnceLock::new() }
}

// `ROWS`, which `build/main.rs` makes of `assets/server/fields.tsv`.
include!(concat!(env!("OUT_DIR"), "/measured.rs"));

/// The rows of one type, by field name.
pub fn rows(ty: &str) -> &'static [Row] {
    let start = ROWS.partition_point(|row| row.ty < ty);
    &ROWS[start..start + ROWS[start..].partition_point(|row| row.ty == ty)]
}

pub fn field(ty: &str, field: &str) -> Option<&'static Behaviour> {
    among(rows(ty), field)
}

pub fn among(rows: &'static [Row], field: &str) -> Option<&'static Behaviour> {
    rows.iter().find(|row| row.field == field).map(Row::behaviour)
}

/// Whether the table covers this kind's type and all that it reaches.
pub fn covers(ty: &str) -> bool {
    field(ty, "").is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_sorted_and_every_row_parses() {
        assert!(ROWS.is_sorted_by_key(|row| (row.ty, row.field)));
        let defaults = ROWS.iter().flat_map(|row| &row.behaviour().defaults);
        assert!(defaults.count() > 50);
    }
}
