//! Makes one seeded edit of a manifest: a slip in what it has, or a field that its schema offers.

use std::collections::BTreeMap;

use rand::prelude::*;
use serde_json::{Value, json};

/// Text that is right somewhere, and wrong in most places.
const ODD_TEXTS: [&str; 44] = [
    "",
    " ",
    "a",
    "extra",
    "Extra",
    "ex_tra",
    "ex.tra",
    "ex tra",
    "-extra",
    "extra-",
    "9extra",
    "80",
    "-1",
    "0",
    "1.5",
    "50%",
    "150%",
    "0%",
    "*",
    "*.example.com",
    "example.com/extra",
    "kubernetes.io/extra",
    "a/b/c",
    "/",
    "/extra",
    "../extra",
    "/a/../b",
    "..extra",
    ".",
    "a:b",
    "a=b",
    "é",
    "None",
    "10.1.2.3",
    "010.1.2.3",
    "127.0.0.1",
    "10.1.0.0/16",
    "10.1.2.3/16",
    "fd00::1",
    "fd00::/64",
    "https://example.com/a",
    "http://example.com",
    "v1",
    "apps/v1",
];
const ODD_NUMBERS: [i64; 18] = [
    -1,
    0,
    0,
    1,
    1,
    2,
    7,
    31,
    101,
    256,
    512,
    644,
    3601,
    65_536,
    100_001,
    1_000_000_001,
    (1 << 31) - 1,
    1 << 31,
];
const QUANTITIES: [&str; 10] = ["0", "-1", "1", "100m", "1.5", "3", "64Mi", "1Ti", "1GB", "1e3"];
/// What only the server writes, or what says which object a manifest is.
const LEFT_ALONE: [&str; 11] = [
    "/apiVersion",
    "/kind",
    "/status",
    "/metadata/namespace",
    "/metadata/managedFields",
    "/metadata/uid",
    "/metadata/resourceVersion",
    "/metadata/deletion",
    "/metadata/generation",
    "/metadata/selfLink",
    "/metadata/creationTimestamp",
];

pub struct Edit {
    pub pointer: String,
    /// `None` removes.
    pub value: Option<Value>,
}

impl Edit {
    pub fn applied_to(&self, manifest: &Value) -> Value {
        let mut edited = manifest.clone();
        let op = match &self.value {
            None => "remove",
            Some(_) if manifest.pointer(&self.pointer).is_some() => "replace",
            Some(_) => "add",
        };
        let patch = json!([{"op": op, "path": self.pointer, "value": self.value}]);
        json_patch::patch(
            &mut edited,
            &serde_json::from_value::<json_patch::Patch>(patch).unwrap(),
        )
        .unwrap();
        edited
    }
}

/// A value of a manifest, with its schema.
struct Site<'v> {
    pointer: String,
    /// The name of its field, or of the list or map that it stands in.
    field: &'v str,
    value: &'v Value,
    schema: &'v Value,
}

pub struct Editor {
    /// The schemas that a `$ref` may name.
    definitions: Value,
    /// What the manifests hold under each field name.
    seen: BTreeMap<String, Vec<Value>>,
}

fn below(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

fn pick<T: Clone>(random: &mut SmallRng, choices: &[T]) -> T {
    choices.choose(random).unwrap().clone()
}

impl Editor {
    pub fn new(definitions: Value) -> Self {
        Self { definitions, seen: BTreeMap::new() }
    }

    /// Takes the manifest's values as material for edits of others.
    pub fn learn(&mut self, manifest: &Value, schema: &Value) {
        let sites = self.sites(manifest, schema);
        let values: Vec<_> =
            sites.iter().map(|it| (it.field.to_owned(), it.value.clone())).collect();
        for (field, value) in values {
            let known = self.seen.entry(field).or_default();
            if !known.contains(&value) {
                known.push(value);
            }
        }
    }

    fn resolved<'v>(&'v self, schema: &'v Value) -> &'v Value {
        match schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str()) {
            Some(name) => &self.definitions[name.rsplit('/').next().unwrap()],
            None => schema,
        }
    }

    fn sites<'v>(&'v self, manifest: &'v Value, schema: &'v Value) -> Vec<Site<'v>> {
        let mut sites = vec![Site { pointer: String::new(), field: "", value: manifest, schema }];
        let mut next = 0;
        while let Some(site) = sites.get(next) {
            let (above, field, value) = (site.pointer.clone(), site.field, site.value);
            let schema = self.resolved(site.schema);
            for (index, value) in value.as_array().into_iter().flatten().enumerate() {
                sites.push(Site {
                    pointer: format!("{above}/{index}"),
                    field,
                    value,
                    schema: &schema["items"],
                });
            }
            for (key, value) in value.as_object().into_iter().flatten() {
                let (field, schema) = match schema["properties"].get(key) {
                    Some(own) => (key.as_str(), own),
                    None => (field, &schema["additionalProperties"]),
                };
                sites.push(Site { pointer: below(&above, key), field, value, schema });
            }
            next += 1;
        }
        sites
    }

    /// With `keeps_name`, the edit is one of an object that exists.
    pub fn edit(
        &self,
        random: &mut SmallRng,
        manifest: &Value,
        schema: &Value,
        keeps_name: bool,
    ) -> Edit {
        let sites = self.sites(manifest, schema);
        loop {
            let site = sites.choose(random).unwrap();
            let Some(edit) = self.edit_at(random, site) else { continue };
            let is_off_limits = LEFT_ALONE.iter().any(|it| edit.pointer.starts_with(it))
                || ["", "/metadata"].contains(&edit.pointer.as_str())
                || edit.pointer == "/metadata/name" && (keeps_name || !is_addressable(&edit.value));
            if !is_off_limits && manifest.pointer(&edit.pointer) != edit.value.as_ref() {
                return edit;
            }
        }
    }

    fn edit_at(&self, random: &mut SmallRng, site: &Site) -> Option<Edit> {
        let schema = self.resolved(site.schema);
        let here = |value| Some(Edit { pointer: site.pointer.clone(), value });
        let add = |key: &str, value| {
            Some(Edit { pointer: below(&site.pointer, key), value: Some(value) })
        };
        match (site.value, random.random_range(0..12)) {
            (_, 0) => here(None),
            (Value::Array(_), 1) => here(Some(json!([]))),
            (Value::Object(_), 1) => here(Some(json!({}))),
            (_, 2) => here(Some(self.invent(random, site.field, site.schema, 0))),
            (Value::Array(items), 3..6) => {
                add(&items.len().to_string(), items.choose(random)?.clone())
            }
            (Value::Array(items), _) => {
                add(&items.len().to_string(), self.invent(random, site.field, &schema["items"], 0))
            }
            (Value::Object(map), _) if schema["properties"].is_object() => {
                let absent = schema["properties"]
                    .as_object()?
                    .iter()
                    .filter(|(key, _)| !map.contains_key(*key));
                let (key, field) = absent.choose(random)?;
                let value = self.invent(random, key, field, 0);
                let is_spoilt = !value.is_object() && !value.is_array() && random.random_bool(0.4);
                add(key, if is_spoilt { self.spoil(random, &value, field) } else { value })
            }
            (Value::Object(map), _) => {
                let key = map.keys().choose(random).map_or("extra", String::as_str);
                let key = spoil_text(random, key);
                add(&key, self.invent(random, site.field, &schema["additionalProperties"], 0))
            }
            (value, _) => here(Some(self.spoil(random, value, site.schema))),
        }
    }

    fn spoil(&self, random: &mut SmallRng, value: &Value, schema: &Value) -> Value {
        let allowed = self.resolved(schema)["enum"].as_array();
        match value {
            _ if is_named(schema, "Quantity") => pick(random, &QUANTITIES).into(),
            _ if allowed.is_some() && random.random_bool(0.6) => pick(random, allowed.unwrap()),
            Value::Bool(flag) => (!flag).into(),
            Value::Number(_) if is_int_or_string(schema) && random.random() => {
                pick(random, &ODD_TEXTS).into()
            }
            Value::Number(_) => pick(random, &ODD_NUMBERS).into(),
            _ => spoil_text(random, value.as_str().unwrap_or_default()).into(),
        }
    }

    /// A value that has a fair chance of being valid.
    pub fn invent(
        &self,
        random: &mut SmallRng,
        field: &str,
        unresolved: &Value,
        depth: usize,
    ) -> Value {
        let schema = self.resolved(unresolved);
        let seen =
            self.seen.get(field).into_iter().flatten().filter(|it| self.fits(it, unresolved));
        if let Some(value) =
            seen.choose(random).filter(|_| !schema["enum"].is_array() && random.random_bool(0.75))
        {
            return value.clone();
        }
        match schema["type"].as_str().unwrap_or_default() {
            _ if schema["enum"].is_array() => pick(random, schema["enum"].as_array().unwrap()),
            _ if is_named(unresolved, "Quantity") => pick(random, &QUANTITIES[2..7]).into(),
            _ if is_named(unresolved, "MicroTime") => "2030-01-31T12:00:00.000000Z".into(),
            _ if is_int_or_string(unresolved) => {
                pick(random, &[json!(1), json!(80), json!("25%"), json!("http")])
            }
            "string" if schema["format"] == "date-time" => "2030-01-31T12:00:00Z".into(),
            "string" if schema["format"] == "byte" => "ZXh0cmE=".into(),
            "string" => {
                pick(random, &["extra", "extra", "other", "/extra", "example.com/extra"]).into()
            }
            "integer" | "number" => pick(random, &[1, 1, 2, 30, 3600]).into(),
            "boolean" => random.random::<bool>().into(),
            "array" => json!([self.invent(random, field, &schema["items"], depth + 1)]),
            _ if schema["additionalProperties"].is_object() => {
                let key = pick(random, &["extra", "example.com/extra", "cpu", "memory"]);
                json!({key: self.invent(random, field, &schema["additionalProperties"], depth + 1)})
            }
            _ => {
                let fields = schema["properties"].as_object().into_iter().flatten();
                let chance =
                    (1.2 / fields.clone().count() as f64).min(0.6) / (1 + depth / 3) as f64;
                let mut object = json!({});
                for (name, inner) in fields.filter(|(name, _)| *name != "managedFields") {
                    let is_required =
                        schema["required"].as_array().is_some_and(|it| it.contains(&json!(name)));
                    if depth < 10 && (is_required || random.random_bool(chance)) {
                        object[name] = self.invent(random, name, inner, depth + 1);
                    }
                }
                object
            }
        }
    }

    fn fits(&self, value: &Value, unresolved: &Value) -> bool {
        let schema = self.resolved(unresolved);
        match value {
            Value::Object(map) => {
                let inner =
                    |key| schema["properties"].get(key).or(schema.get("additionalProperties"));
                schema["type"] == "object"
                    && map
                        .iter()
                        .all(|(key, it)| inner(key).is_some_and(|inner| self.fits(it, inner)))
            }
            Value::Array(items) => {
                schema["type"] == "array" && items.iter().all(|it| self.fits(it, &schema["items"]))
            }
            Value::Bool(_) => schema["type"] == "boolean",
            _ if is_int_or_string(unresolved) || is_named(unresolved, "Quantity") => true,
            Value::Number(_) => schema["type"] == "integer" || schema["type"] == "number",
            _ => schema["type"] == "string",
        }
    }
}

fn is_named(schema: &Value, name: &str) -> bool {
    schema["$ref"].as_str().is_some_and(|it| it.rsplit('.').next() == Some(name))
}

fn is_int_or_string(schema: &Value) -> bool {
    is_named(schema, "IntOrString") || schema["x-kubernetes-int-or-string"] == true
}

/// Whether a URL can end with this name.
fn is_addressable(name: &Option<Value>) -> bool {
    let name = name.as_ref().and_then(Value::as_str).unwrap_or_default();
    !["", ".", ".."].contains(&name)
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.:*=".contains(&it))
}

fn spoil_text(random: &mut SmallRng, text: &str) -> String {
    let mut letters: Vec<_> = text.chars().collect();
    let at = random.random_range(0..=letters.len());
    match random.random_range(0..10) {
        0 => return text.to_uppercase(),
        1 => return text.to_lowercase() + "2",
        2 => return format!("{text}{}", "x".repeat(pick(random, &[16, 53, 64, 129, 254]))),
        3 => letters.truncate(at),
        4 | 5 => {
            letters.insert(at, pick(random, &['_', '.', '/', ' ', '-', ':', '*', '%', 'Z', '0']))
        }
        6 => letters
            .insert(pick(random, &[0, letters.len()]), pick(random, &['/', '-', '.', ' ', '9'])),
        _ => return pick(random, &ODD_TEXTS).into(),
    }
    letters.into_iter().collect()
}
