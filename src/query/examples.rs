//! Values of our own for the built-in types, and for their copies in CRDs.

use std::sync::OnceLock;

use super::describe::Facts;
use crate::merge::typed::{self, Duplicates};
use crate::schema::{Node, short_name};
use crate::value::{self, Value, write};

/// A type's short name, and its entry as JSON, which is parsed when it is first needed.
type Row = (&'static str, &'static str, OnceLock<Box<Value>>);

// `EXAMPLES` and `STARTERS`, sorted, which `build/main.rs` makes of their files in `assets`.
include!(concat!(env!("OUT_DIR"), "/examples.rs"));

fn entry(table: &'static [Row], key: &str) -> Option<&'static Value> {
    let (_, json, parsed) = &table[table.binary_search_by_key(&key, |row| row.0).ok()?];
    Some(parsed.get_or_init(|| serde_json::from_str(json).expect("this build wrote it")))
}

fn key(node: Node<'_>) -> Option<&str> {
    node.known_as().filter(|name| name.starts_with("io.k8s.")).map(short_name)
}

/// What a value of this type needs, beyond its required fields.
pub(super) fn starter(node: Node) -> Option<&'static Value> {
    entry(&STARTERS, key(node)?)
}

impl Facts<'_> {
    pub fn example(&self) -> Option<&'static Value> {
        let (parent, field) = self.field?;
        let key = key(parent.element())?;
        let example = entry(&EXAMPLES, key)?.get(&field.name)?;
        // Another version or group may have another type of the same name.
        let fits = typed::validate(self.node, example, Duplicates::Allowed).is_empty();
        (fits && (value::is_container(example) || self.checks().admits(example))).then_some(example)
    }

    /// The example under the field's name.
    pub fn example_yaml(&self) -> Option<String> {
        Some(write::yaml(&serde_json::json!({self.name(): self.example()?})))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::entries;

    #[test]
    fn every_entry_is_for_a_field_and_fits_it() {
        let schema = crate::source::load(None, &[]).unwrap();
        for (table, is_whole) in [(&EXAMPLES[..], true), (&STARTERS[..], false)] {
            for &(name, ..) in table {
                let types = || schema.named_types().filter(|(_, full)| short_name(full) == name);
                for (field, _) in entries(entry(table, name).unwrap()) {
                    let mut places =
                        types().filter_map(|(ty, _)| Facts::root(&schema, ty).child(field));
                    assert!(places.any(|it| !is_whole || it.example().is_some()), "{name}.{field}");
                }
            }
        }
    }
}
