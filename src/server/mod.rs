//! What the API server does to an object besides merging it.

pub mod custom;
mod dependent;
mod gates;
mod go_types;
mod registry;
pub mod service;

use serde_json::json;

pub use go_types::quantity_problem;

use self::go_types::GoTypes;
use crate::fieldpath::{self, FieldSet, Path};
use crate::merge::owned_path;
use crate::merge::typed::{self, Duplicates};
use crate::schema::{Kind, Node, measured};
use crate::validation::{Problem, constraints, exclusive, required};
use crate::value::{self, Value};

/// The parts of `metadata` that only the server writes.
pub const ASSIGNED_METADATA: [&str; 7] = [
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generation",
    "resourceVersion",
    "selfLink",
    "uid",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Subresource {
    Status,
    Scale,
}

impl Subresource {
    pub fn name(self) -> &'static str {
        match self {
            Self::Status => "status",
            Self::Scale => "scale",
        }
    }
}

/// What decoding found.
#[derive(Default)]
pub struct Decoded {
    /// Fields that were dropped. Only a strict request minds.
    pub unknown: Vec<Problem>,
    pub problems: Vec<Problem>,
    /// The maps that held an empty list or map, or a quantity in another spelling.
    respelled: Vec<Path>,
}

impl Decoded {
    /// The atomic values that count as changed whatever they hold. The server compares those as Go
    /// values, in which `[]` differs from nothing, and `1024Mi` from `1Gi`.
    pub fn disturbed(&self, root: Node, object: &Value) -> FieldSet {
        let owned = self.respelled.iter().filter_map(|it| owned_path(root, object, it));
        let mut paths: Vec<_> = owned.filter(|(_, is_atomic)| *is_atomic).collect();
        paths.sort();
        let mut disturbed = FieldSet::default();
        paths.iter().for_each(|(path, _)| disturbed.insert(path));
        disturbed
    }
}

/// The endpoint of one type.
#[derive(Clone, Copy)]
pub struct Endpoint<'s> {
    pub root: Node<'s>,
    /// `None` for a type that no server stores. Its objects stay as they are.
    pub kind: Option<&'s Kind>,
    pub subresource: Option<Subresource>,
    pub unchecked: bool,
}

impl Endpoint<'_> {
    pub fn is_custom(self) -> bool {
        self.kind.is_some_and(|kind| kind.custom)
    }

    /// Whether all of the kind's defaults are known.
    pub fn knows_defaults(self) -> bool {
        self.kind.is_none_or(|kind| kind.custom)
            || measured::covers(self.root.name().unwrap_or_default())
    }

    pub fn has_status(self) -> bool {
        let resource = self.kind.and_then(|kind| kind.resource.as_ref());
        resource.is_some_and(|resource| resource.has_status)
    }

    /// The paths that a write here cannot change.
    pub fn ignored(self) -> Vec<Path> {
        let is_deployment = self.root.name() == Some("io.k8s.api.apps.v1.Deployment");
        let paths: &[&[&str]] = match self.subresource {
            Some(Subresource::Status) if is_deployment => &[&["spec"], &["metadata", "labels"]],
            Some(Subresource::Status) => &[&["spec"]],
            _ if self.has_status() => &[&["status"]],
            _ => &[],
        };
        paths.iter().map(|path| fieldpath::fields(path)).collect()
    }

    /// What a new object is compared with.
    pub fn empty(self) -> Value {
        let Some(kind) = self.kind else { return json!({}) };
        let mut empty = json!({"apiVersion": kind.api_version(), "kind": kind.name});
        if !kind.custom {
            self.through_go_types(&mut empty, false, &mut Decoded::default());
        }
        empty
    }

    fn through_go_types(self, object: &mut Value, fills_defaults: bool, found: &mut Decoded) {
        let mut go_types = GoTypes {
            kind: self.kind.map_or("", |kind| &kind.name),
            measured: self.knows_defaults(),
            fills_defaults,
            found,
        };
        go_types.decode(self.root, object, &mut Path::new());
    }

    /// Reads an object as the server reads a request's body, or its own storage.
    pub fn decode(self, object: &mut Value) -> Decoded {
        let mut found = Decoded::default();
        if self.is_custom() {
            custom::prune(self.root, object, &mut Path::new(), &mut found);
            custom::fill_defaults(self.root, object, &mut Path::new());
            return found;
        }
        // Defaults reach into the object, so its shape has to be right first.
        let misshapen = typed::validate(self.root, object, Duplicates::Allowed).into_iter();
        found
            .problems
            .extend(misshapen.filter(|problem| problem.is_wrong_type()).map(Problem::from));
        if self.kind.is_some() && found.problems.is_empty() {
            self.through_go_types(object, true, &mut found);
        }
        found
    }

    /// Finishes the result of an apply. A custom resource keeps its nulls, for validation to find.
    pub fn finish_apply(self, object: &mut Value) -> Vec<Problem> {
        if !self.is_custom() {
            return self.decode(object).problems;
        }
        custom::fill_defaults(self.root, object, &mut Path::new());
        Vec::new()
    }

    /// Takes a decoded object to storage and back. Returns what the server would add to it that
    /// cannot be known here, or why it refuses it.
    pub fn store(
        self,
        object: &mut Value,
        live: Option<&Value>,
    ) -> Result<Option<&'static str>, Vec<Problem>> {
        if self.kind.is_none() {
            return Ok(None);
        }
        let before = live.unwrap_or(&Value::Null);
        self.reset(object, before);
        let mut unknowable = None;
        if self.is_custom() && !self.unchecked {
            Problem::refuse(constraints::check(self.root, object, live))?;
        } else if !self.unchecked && self.subresource.is_none() {
            gates::drop_disabled(self.root, object, before);
            unknowable = registry::prepare(self.root.name().unwrap_or_default(), object, live);
            Problem::refuse(required::lost(self.root, object, before))?;
        }
        Problem::refuse(self.decode(object).problems)?;
        if !self.unchecked {
            Problem::refuse(exclusive::check(self.root, object, before))?;
        }
        Ok(unknowable)
    }

    /// Puts back what this endpoint may not change.
    fn reset(self, object: &mut Value, live: &Value) {
        let written = match self.subresource {
            Some(Subresource::Status) if self.is_custom() => {
                let mut sent = std::mem::replace(object, live.clone());
                value::as_map(&mut sent).retain(|_, value| !value.is_null());
                return value::copy_key(&sent, object, "status");
            }
            _ => object,
        };
        for path in self.ignored() {
            let names: Vec<_> = path.iter().filter_map(|step| step.name()).collect();
            match names[..] {
                [parent, name] => value::copy_key(&live[parent], &mut written[parent], name),
                [name] => value::copy_key(live, written, name),
                _ => {}
            }
        }
        for name in ASSIGNED_METADATA {
            value::copy_key(&live["metadata"], &mut written["metadata"], name);
        }
    }
}
