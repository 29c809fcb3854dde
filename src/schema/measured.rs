//! What the API server does to the fields of built-in types that no schema tells: its defaults,
//! and which empty values it keeps. `assets/server/measure.py` measures it, for each release.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use foldhash::HashMap;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::Node;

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

impl Behaviour {
    /// Whether anything can take the place of an absent field.
    pub fn fills(&self) -> bool {
        self.written.is_some() || !self.defaults.is_empty()
    }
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

// `TABLES`, oldest first, which `build/main.rs` makes of the files in `assets/server`.
include!(concat!(env!("OUT_DIR"), "/measured.rs"));

pub const NEWEST: u32 = TABLES[TABLES.len() - 1].0;

fn nearest(release: u32) -> usize {
    TABLES.iter().rposition(|&(minor, _)| minor <= release).unwrap_or(0)
}

/// The measured release that stands in for this one.
pub fn release_for(release: u32) -> u32 {
    TABLES[nearest(release)].0
}

/// The rows of a struct's type, by field name.
pub fn rows(node: Node) -> &'static [Row] {
    type ByType = HashMap<&'static str, &'static [Row]>;
    static BY_TYPE: [OnceLock<ByType>; TABLES.len()] = [const { OnceLock::new() }; TABLES.len()];
    let Some(name) = node.name() else { return &[] };
    let table = nearest(node.release());
    let types = || TABLES[table].1.chunk_by(|left, right| left.ty == right.ty);
    let by_type = BY_TYPE[table].get_or_init(|| types().map(|rows| (rows[0].ty, rows)).collect());
    by_type.get(name).copied().unwrap_or_default()
}

pub fn field(owner: Node, field: &str) -> Option<&'static Behaviour> {
    among(rows(owner), field)
}

pub fn among(rows: &'static [Row], field: &str) -> Option<&'static Behaviour> {
    rows.iter().find(|row| row.field == field).map(Row::behaviour)
}

/// Whether the table covers this kind's type and all that it reaches.
pub fn covers(root: Node) -> bool {
    field(root, "").is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_table_is_sorted_and_every_row_parses() {
        for (_, rows) in TABLES {
            assert!(rows.is_sorted_by_key(|row| (row.ty, row.field)));
            assert!(rows.iter().flat_map(|row| &row.behaviour().defaults).count() > 50);
        }
    }
}
