//! Values of our own for the built-in types, and for their copies in CRDs.

use std::sync::LazyLock;

use super::describe::Facts;
use crate::merge::typed::{self, Duplicates};
use crate::schema::{Node, short_name};
use crate::value::{self, Input, Value, write};

static EXAMPLES: LazyLock<Value> =
    LazyLock::new(|| table(include_str!("../../assets/examples.yaml")));
static STARTERS: LazyLock<Value> =
    LazyLock::new(|| table(include_str!("../../assets/starters.yaml")));

fn table(text: &str) -> Value {
    Input::new("", text).documents().expect("a test reads both tables").remove(0).value
}

fn key(node: Node<'_>) -> Option<&str> {
    node.known_as().filter(|name| name.starts_with("io.k8s.")).map(short_name)
}

/// What a value of this type needs, beyond its required fields.
pub(super) fn starter(node: Node) -> Option<&'static Value> {
    let key = key(node)?;
    STARTERS.get(key)
}

impl Facts<'_> {
    pub fn example(&self) -> Option<&'static Value> {
        let (parent, field) = self.field?;
        let key = key(parent.element())?;
        let example = EXAMPLES.get(key)?.get(&field.name)?;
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
        for (table, is_whole) in [(&*EXAMPLES, true), (&*STARTERS, false)] {
            for (name, fields) in entries(table) {
                let types = || schema.named_types().filter(|(_, full)| short_name(full) == name);
                for (field, _) in entries(fields) {
                    let mut places =
                        types().filter_map(|(ty, _)| Facts::root(&schema, ty).child(field));
                    assert!(places.any(|it| !is_whole || it.example().is_some()), "{name}.{field}");
                }
            }
        }
    }
}
