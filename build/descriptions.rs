//! Takes the Kubernetes authors' descriptions from the `k8s-openapi` crate, and packs them for
//! `src/schema/descriptions.rs`.

use std::collections::BTreeMap;

use schemars::SchemaGenerator;
use serde_json::Value;

macro_rules! described {
    ($release:literal: $($($part:ident)::+,)*) => {
        /// The release that the descriptions were written for.
        pub const RELEASE: &str = $release;

        fn definitions() -> serde_json::Map<String, Value> {
            let mut generator = SchemaGenerator::default();
            $(generator.subschema_for::<k8s_openapi::$($part)::+>();)*
            generator.take_definitions(false)
        }
    };
}

include!("../assets/releases/described.rs");

/// Returns the index and the text. The text holds each key (`Type` or `Type field`) and then its
/// description. For each, the index holds the key's checksum, where the two start, and where they
/// end. It is sorted by checksum, so that a look-up touches only the text that it is after.
pub fn pack() -> (Vec<u8>, String) {
    let definitions = definitions();
    let mut described = BTreeMap::new();
    for (name, schema) in &definitions {
        described.insert(name.clone(), &schema["description"]);
        for (field, schema) in schema["properties"].as_object().into_iter().flatten() {
            described.insert(format!("{name} {field}"), &schema["description"]);
        }
    }
    let (mut index, mut text) = (Vec::new(), String::new());
    for (key, description) in &described {
        let Some(description) = description.as_str() else { continue };
        let [start, middle, end] = ["", key, description].map(|piece| {
            text.push_str(piece);
            text.len() as u32
        });
        index.push([crc32fast::hash(key.as_bytes()), start, middle, end]);
    }
    index.sort_unstable();
    (index.into_iter().flatten().flat_map(u32::to_le_bytes).collect(), text)
}
