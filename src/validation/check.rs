//! Every flaw that the schema can find in a manifest by itself, with no live object.

use std::collections::HashSet;

use super::Problem;
use super::{constraints::has_type, exclusive, value_rules::ValueRules};
use crate::fieldpath::{Path, Step, within};
use crate::merge::typed::identity;
use crate::schema::{ListRule, Node, Place, Schema, TypeId, measured, nearest};
use crate::server;
use crate::value::{self, Value};

/// Past this many problems in one object, nobody reads the advice, and finding it takes time.
const MAX_ADVISED: usize = 1000;

#[derive(Default)]
pub struct Checked {
    /// Their paths name list items by index.
    pub problems: Vec<Problem>,
    /// Some value has CEL rules, which were not run.
    pub met_cel: bool,
}

pub fn check(schema: &Schema, root: TypeId, manifest: &Value) -> Checked {
    let mut walk = Walk {
        schema,
        place: Place::root(root),
        rules: ValueRules::default(),
        found: Checked::default(),
    };
    walk.value(schema.node(root), manifest, &mut Path::new());
    let metadata = &manifest["metadata"];
    let is_review = schema.root_name(root).ends_with("Review");
    if schema.stored_kind(root).is_some()
        && !is_review
        && metadata["name"].is_null()
        && metadata["generateName"].is_null()
    {
        walk.add(&crate::fieldpath::fields(&["metadata", "name"]), "required, but missing");
    }
    walk.found
}

/// Why a single value does not fit a type, if it does not.
pub fn value_problem(node: Node, value: &Value) -> Option<String> {
    let problem = server::quantity_problem(node, value, &[])
        .or_else(|| (!has_type(node, value)).then(|| Problem::wrong_type(&[], node, value)));
    problem
        .map(|it| it.message())
        .or_else(|| ValueRules::default().broken(node.rules(), value).into_iter().next())
}

struct Walk<'s> {
    schema: &'s Schema,
    place: Place,
    rules: ValueRules,
    found: Checked,
}

impl Walk<'_> {
    fn add(&mut self, path: &[Step], cause: impl Into<String>) {
        self.found.problems.push(Problem::new(path, super::Reason::Invalid, cause));
    }

    fn is_custom(&self) -> bool {
        self.schema.is_custom(self.place.root)
    }

    fn value(&mut self, node: Node, value: &Value, path: &mut Path) {
        self.found.met_cel |= !node.rules().cel.is_empty();
        // To a Go struct, these are ways to leave a field unset.
        if node.is_missing()
            || !self.is_custom() && (value.is_null() || *value == "" && node.label() == "string")
        {
            return;
        }
        if let Some(problem) = server::quantity_problem(node, value, path) {
            return self.found.problems.push(problem);
        }
        if !has_type(node, value) && node.label() != "Quantity" {
            return self.found.problems.push(Problem::wrong_type(path, node, value));
        }
        for cause in self.rules.broken(node.rules(), value) {
            self.add(path, cause);
        }
        match value {
            Value::Object(_) if node.map().is_some() => self.map(node, value, path),
            Value::Array(_) if node.is_list() => self.list(node, value, path),
            _ => {}
        }
    }

    fn map(&mut self, node: Node, map: &Value, path: &mut Path) {
        let fields = node.map().map_or(&[][..], |it| &it.fields);
        // The server ignores a manifest's status, so what that lacks is of no account.
        let is_status = path.first() == Some(&Step::field("status"));
        for field in fields.iter().filter(|field| field.required && !is_status) {
            let child = node.at(&field.slot);
            let measured = node.name().and_then(|ty| measured::field(ty, &field.name));
            let has_default = measured.is_some_and(|it| !it.defaults.is_empty())
                || child.default().is_some_and(|it| self.is_custom() || !value::is_zero(it));
            if map.get(&field.name).is_none_or(|it| it.is_null() && !child.is_nullable())
                && !has_default
            {
                within(path, Step::field(&field.name), |path| {
                    self.add(path, "required, but missing")
                });
            }
        }
        for [first, second] in exclusive::clashes(node, map)
            .into_iter()
            .filter(|pair| pair.iter().all(|it| map[it] != ""))
        {
            within(path, Step::field(second), |path| {
                self.add(path, format!("may not be set together with this `{first}`"))
            });
        }
        for (key, value) in value::entries(map) {
            within(path, Step::field(key), |path| match (node.field(key), node.map_value()) {
                (Some(_), _) | (_, Some(_)) if value.is_null() => {}
                (Some(child), _) => {
                    self.place.fields.push(key.clone());
                    self.value(child, value, path);
                    self.place.fields.pop();
                }
                (None, Some(child)) => self.value(child, value, path),
                (None, None)
                    if node.child(key).is_some()
                        && (fields.is_empty()
                            || node.rules().preserves_unknown
                            || !self.is_custom()) => {}
                (None, None) => self.add(path, self.unknown(node, key)),
            });
        }
    }

    fn unknown(&self, node: Node, key: &str) -> String {
        if self.found.problems.len() > MAX_ADVISED {
            return "unknown field".into();
        }
        let close = nearest(key, node.fields().iter().map(|field| field.name.as_str()));
        let elsewhere = self.schema.exists_at(&self.place, key);
        match (close.first(), elsewhere.first()) {
            (Some(name), None) => format!("unknown field; did you mean `{name}`?"),
            (Some(name), _)
                if strsim::osa_distance(&name.to_lowercase(), &key.to_lowercase()) <= 1 =>
            {
                format!("unknown field; did you mean `{name}`?")
            }
            (_, Some(place)) => format!("unknown field; it exists at {}", self.schema.path(place)),
            (None, None) => "unknown field".into(),
        }
    }

    fn list(&mut self, list: Node, value: &Value, path: &mut Path) {
        let mut seen = HashSet::new();
        for ((index, item), node) in
            value::items(value).iter().enumerate().zip(list.item().into_iter().cycle())
        {
            within(path, Step::Index(index), |path| {
                self.value(node, item, path);
                let identity = identity(list, item)
                    .ok()
                    .filter(|_| list.apply_rule() != Some(ListRule::Atomic));
                if let Some(identity) = identity.filter(|it| !seen.insert(it.clone())) {
                    self.add(path, format!("duplicate entries for key {identity}"));
                }
            });
        }
    }
}
