//! Who owns which field: the managedFields of an object, and how each write changes them.

mod apply;
pub mod last_applied;
mod migrate;
mod owners;
mod update;

use std::fmt;

use serde_json::json;

pub use apply::Conflict;
pub use owners::Owners;

use super::typed;
use crate::fieldpath::{self, FieldSet, Path, Step};
use crate::schema::Node;
use crate::value::{self, Value};

/// The parts of `metadata` that nobody owns.
const UNOWNED_METADATA: [&str; 9] = [
    "name",
    "namespace",
    "creationTimestamp",
    "selfLink",
    "uid",
    "clusterName",
    "generation",
    "managedFields",
    "resourceVersion",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Apply,
    Update,
}

/// The writer of one managedFields entry.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Manager {
    pub name: String,
    pub operation: Operation,
    pub api_version: String,
    /// Empty for the object itself.
    pub subresource: String,
}

impl Manager {
    /// Whether both write to the same entry. Only updates are told apart by API version.
    pub fn is(&self, other: &Self) -> bool {
        (&self.name, self.operation, &self.subresource)
            == (&other.name, other.operation, &other.subresource)
            && (self.operation == Operation::Apply || self.api_version == other.api_version)
    }

    fn renamed(&self, name: &str, operation: Operation) -> Self {
        let name = name.into();
        Self { name, operation, ..self.clone() }
    }
}

impl fmt::Display for Manager {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.subresource.as_str() {
            "" => write!(f, "{}", self.name),
            subresource => write!(f, "{} ({subresource})", self.name),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub manager: Manager,
    time: Option<String>,
    pub fields: FieldSet,
}

/// One request's view of ownership.
pub struct Writer<'s> {
    pub root: Node<'s>,
    pub manager: Manager,
    /// Paths that this endpoint resets, and so neither changes nor owns.
    pub ignored: Vec<Path>,
    pub now: String,
}

impl Writer<'_> {
    fn drop_ignored(&self, set: &mut FieldSet) {
        self.ignored.iter().for_each(|path| set.cut(path));
    }

    fn compare(&self, old: &Value, new: &Value) -> typed::Comparison {
        let mut comparison = typed::compare(self.root, old, new);
        self.drop_ignored(&mut comparison.written);
        self.drop_ignored(&mut comparison.removed);
        comparison
    }
}

/// An object's managedFields.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Managers(Vec<Entry>);

impl Managers {
    /// Reads the value of `metadata.managedFields`.
    pub fn decode(root: Node, entries: &Value) -> Result<Self, String> {
        let entry = |entry: &Value| {
            let text = |key| value::text(&entry[key]).to_owned();
            let operation = match value::text(&entry["operation"]) {
                "Apply" => Operation::Apply,
                "Update" => Operation::Update,
                _ => return Err("an entry's operation must be Apply or Update".into()),
            };
            if text("apiVersion").is_empty() || entry["fieldsType"] != "FieldsV1" {
                return Err("an entry needs an apiVersion and `fieldsType: FieldsV1`".into());
            }
            let fields = entry.get("fieldsV1").map(FieldSet::from_fields_v1);
            Ok(Entry {
                manager: Manager {
                    name: text("manager"),
                    operation,
                    api_version: text("apiVersion"),
                    subresource: text("subresource"),
                },
                time: entry["time"].as_str().map(Into::into),
                fields: typed::reconcile(root, &fields.transpose()?.unwrap_or_default()),
            })
        };
        let entries = value::items(entries).iter().map(entry);
        entries.collect::<Result<_, String>>().map(Self)
    }

    /// Writes the entries into the object, in the server's order.
    pub fn store(&self, object: &mut Value) {
        let mut entries: Vec<_> = self.0.iter().collect();
        entries.sort_by_key(|entry| (entry.manager.operation, &entry.time, &entry.manager));
        let encode = |entry: &Entry| {
            let mut encoded = json!({
                "apiVersion": entry.manager.api_version,
                "fieldsType": "FieldsV1",
                "manager": entry.manager.name,
                "operation": format!("{:?}", entry.manager.operation),
                "subresource": entry.manager.subresource,
                "time": entry.time,
            });
            value::as_map(&mut encoded).retain(|_, value| !value::is_zero(value));
            encoded["fieldsV1"] = entry.fields.to_fields_v1();
            encoded
        };
        if !entries.is_empty() {
            let encoded = entries.into_iter().map(encode).collect();
            value::map_at(object, "metadata").insert("managedFields".into(), encoded);
        }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    /// The managers that own exactly this path. For many paths, there is [`Owners`].
    pub fn owners(&self, path: &[Step]) -> Vec<&Manager> {
        let owning = self.0.iter().filter(|entry| entry.fields.contains(path));
        owning.map(|entry| &entry.manager).collect()
    }

    pub fn fields_of(&self, manager: &Manager) -> Option<&FieldSet> {
        let entry = self.0.iter().find(|entry| entry.manager.is(manager));
        entry.map(|entry| &entry.fields)
    }

    fn take(&mut self, manager: &Manager) -> Option<Entry> {
        let index = self.0.iter().position(|entry| entry.manager.is(manager))?;
        Some(self.0.remove(index))
    }

    /// Takes what a write changed or removed away from everyone here.
    fn release(&mut self, comparison: &typed::Comparison) {
        self.0.retain_mut(|entry| {
            entry.fields.subtract(&comparison.written);
            entry.fields.subtract(&comparison.removed);
            !entry.fields.is_empty()
        });
    }
}

fn drop_unowned(set: &mut FieldSet) {
    let mut unowned = FieldSet::leaf();
    for name in ["apiVersion", "kind", "metadata"] {
        unowned.insert(&fieldpath::fields(&[name]));
    }
    for name in UNOWNED_METADATA {
        unowned.insert(&fieldpath::fields(&["metadata", name]));
    }
    set.subtract(&unowned);
}
