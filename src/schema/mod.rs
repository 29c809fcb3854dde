//! The immutable type graph, and the ways to find things in it.

pub mod admission;
mod counterpart;
pub mod descriptions;
pub mod history;
mod lookup;
pub mod measured;
mod misplaced;
pub mod model;
mod node;
pub mod pasted;
pub mod path;
mod phrases;
mod place;

use std::sync::OnceLock;

use foldhash::HashMap;

pub use lookup::{Found, LookupError, nearest};
pub use model::{Graph, Kind, TypeId, package, short_name, version_rank};
pub use node::{ListRule, Node};
pub use path::Pick;
pub use place::{Place, Prose};

/// Ends the title of a release to which nothing was added.
pub const BUNDLED: &str = " (bundled)";

/// A graph that is ready to be queried.
#[derive(Debug)]
pub struct Schema {
    graph: Graph,
    /// Where the types came from, for the screen's header.
    pub title: String,
    /// The minor number of the Kubernetes release that the built-in types are from, if that is known.
    pub release: Option<u32>,
    /// Whether the descriptions of `k8s-openapi` were written for these very types.
    pub matches_descriptions: bool,
    /// The newest release, with nothing added.
    pub is_default: bool,
    /// The user's files are the whole graph, and no release or cluster is under them.
    pub is_from_files: bool,
    /// What could not be loaded, and was left out.
    pub skipped: Vec<String>,
    /// The policies that objects of these types answer to, if the user gave any or a cluster.
    pub admission: Option<admission::Admission>,
    kind_by_type: HashMap<TypeId, usize>,
    references: OnceLock<Vec<model::Reference>>,
    /// For each type, once it is asked for.
    deprecated: OnceLock<Vec<OnceLock<Vec<String>>>>,
}

impl Schema {
    pub fn new(mut graph: Graph, title: String, release: Option<u32>) -> Self {
        graph.release = release.unwrap_or(measured::NEWEST);
        graph.sort_kinds();
        let kinds = graph.kinds.iter().enumerate();
        Self {
            kind_by_type: kinds.map(|(index, kind)| (kind.ty, index)).collect(),
            references: OnceLock::new(),
            deprecated: OnceLock::new(),
            release,
            matches_descriptions: false,
            is_default: false,
            is_from_files: false,
            skipped: Vec::new(),
            admission: None,
            title,
            graph,
        }
    }

    /// The title, for use in a sentence.
    pub fn name(&self) -> String {
        self.title.trim_end_matches(BUNDLED).into()
    }

    /// The release whose rules objects are held to.
    pub fn server_release(&self) -> u32 {
        self.graph.release
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Every version of every kind: by group, then by name, the preferred version first.
    pub fn kinds(&self) -> &[Kind] {
        &self.graph.kinds
    }

    pub fn kind_families(&self) -> impl Iterator<Item = &[Kind]> {
        self.graph.kind_families()
    }

    /// All versions of this kind, the preferred one first.
    pub fn versions(&self, kind: &Kind) -> &[Kind] {
        let same = |family: &&[Kind]| family[0].name == kind.name && family[0].group == kind.group;
        self.kind_families().find(same).unwrap_or_default()
    }

    /// The fields of named types that hold a named type.
    pub fn references(&self) -> &[model::Reference] {
        let worked_out = || self.references.get_or_init(|| self.graph.references()).as_slice();
        self.graph.packed_references().unwrap_or_else(worked_out)
    }

    pub fn kind_of(&self, ty: TypeId) -> Option<&Kind> {
        (self.kind_by_type.get(&ty)).map(|&index| &self.graph.kinds[index])
    }

    /// The type's kind, if its objects have names: a `PodList` is a kind, but nothing stores one.
    pub fn stored_kind(&self, ty: TypeId) -> Option<&Kind> {
        self.node(ty).field("metadata")?.child("name")?;
        self.kind_of(ty)
    }

    /// The kind that a manifest names.
    pub fn kind(&self, api_version: &str, name: &str) -> Option<&Kind> {
        let (group, version) =
            api_version.split_once('/').filter(|it| !it.0.is_empty()).unwrap_or(("", api_version));
        (self.kinds().iter())
            .find(|kind| kind.name == name && kind.group == group && kind.version == version)
    }

    /// Every type that has a name, with its full name.
    pub fn named_types(&self) -> impl Iterator<Item = (TypeId, &str)> {
        self.graph.names()
    }

    pub fn node(&self, ty: TypeId) -> Node<'_> {
        Node::root(&self.graph, ty)
    }
}

/// 34, of `1.34` or `1.34.3-eks`.
pub fn minor_number(release: &str) -> Option<u32> {
    release.split('.').nth(1)?.parse().ok()
}
