//! What the API server does to an object besides merging it.

mod admission;
pub mod custom;
mod dependent;
mod gates;
mod go_types;
mod image;
mod pod;
mod registry;
mod review;
pub mod service;
mod store;

use serde_json::json;

pub use review::without_follow_ups;
pub use store::Stored;

use self::go_types::GoTypes;
use crate::fieldpath::{self, FieldSet, Path};
use crate::merge::owned_path;
use crate::schema::model::Scale;
use crate::schema::{Kind, Node, Schema, TypeId, measured};
use crate::validation::{self, Problem};
use crate::value::Value;

/// Its spec is taken once, and then silently kept as it is.
const SIGNING_REQUEST: &str = "io.k8s.api.certificates.v1.CertificateSigningRequest";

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
    /// Numbers that were cut to 32 bits. Only a server-side apply lets that pass.
    pub overflows: Vec<Problem>,
    /// The maps that held an empty list or map, or a quantity in another spelling.
    respelled: Vec<Path>,
}

impl Decoded {
    /// The atomic values that count as changed whatever they hold. The server compares those as Go
    /// values, in which `[]` differs from nothing, and `1024Mi` from `1Gi`.
    pub fn always_changed(&self, root: Node, object: &Value) -> FieldSet {
        let owned = self.respelled.iter().filter_map(|it| owned_path(root, object, it));
        let mut paths: Vec<_> = owned.filter(|(_, is_atomic)| *is_atomic).collect();
        paths.sort();
        let mut changed = FieldSet::default();
        paths.iter().for_each(|(path, _)| changed.insert(path));
        changed
    }
}

/// The model of one API server.
#[derive(Clone, Copy)]
pub struct Server<'s> {
    pub schema: &'s Schema,
    /// The minor release whose rules it holds objects to.
    pub release: u32,
}

impl<'s> Server<'s> {
    pub fn new(schema: &'s Schema) -> Self {
        Self { schema, release: schema.server_release() }
    }

    pub fn endpoint(self, ty: TypeId) -> Endpoint<'s> {
        let (root, kind) = (self.schema.node(ty), self.schema.stored_kind(ty));
        Endpoint { server: self, root, kind, subresource: None, unchecked: false }
    }
}

/// The endpoint of one type. Its problems name list items by index.
#[derive(Clone, Copy)]
pub struct Endpoint<'s> {
    pub server: Server<'s>,
    pub root: Node<'s>,
    /// `None` for a type that no server stores. Its objects stay as they are.
    pub kind: Option<&'s Kind>,
    pub subresource: Option<Subresource>,
    /// Whether validation and feature gates are skipped.
    pub unchecked: bool,
}

impl<'s> Endpoint<'s> {
    pub fn is_custom(self) -> bool {
        self.kind.is_some_and(|kind| kind.custom)
    }

    /// Whether all of the kind's defaults are known.
    pub fn knows_defaults(self) -> bool {
        self.kind.is_none_or(|kind| kind.custom) || measured::covers(self.root)
    }

    pub fn has_status(self) -> bool {
        let resource = self.kind.and_then(|kind| kind.resource.as_ref());
        resource.is_some_and(|resource| resource.has_status)
    }

    /// The field that the scale subresource writes, if there is one.
    pub fn replicas_path(self) -> Option<Vec<&'s str>> {
        match self.kind.and_then(|kind| kind.resource.as_ref()).map(|it| &it.scale) {
            Some(Scale::At(path)) => Some(path.split('.').skip(1).collect()),
            Some(Scale::Absent) => None,
            _ => self.root.field("spec")?.field("replicas").map(|_| vec!["spec", "replicas"]),
        }
    }

    /// The paths that a write here cannot change.
    pub fn ignored(self) -> Vec<Path> {
        let is_deployment = self.root.name() == Some("io.k8s.api.apps.v1.Deployment");
        let paths: &[&[&str]] = match self.subresource {
            Some(Subresource::Status) if is_deployment => &[&["spec"], &["metadata", "labels"]],
            Some(Subresource::Status) => &[&["spec"]],
            _ if self.root.name() == Some(SIGNING_REQUEST) => &[&["spec"], &["status"]],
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
            found.problems = custom::misshapen_metadata(self.root, object, &mut Path::new());
            custom::prune(self.root, object, &mut Path::new(), &mut found);
            custom::fill_defaults(self.root, object, &mut Path::new());
            return found;
        }
        // Defaults reach into the object, so its shape has to be right first.
        found.problems = validation::misshapen(self.root, object);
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
}
