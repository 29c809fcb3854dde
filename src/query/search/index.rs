//! Every path of a schema, as a flat tree in which parents come before their children.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::filter::Filter;
use super::prose::Prose;
use super::word::Name;
use crate::query::describe::Facts;
use crate::schema::pasted::COMMON_KINDS;
use crate::schema::{Kind, Node, Place, Schema, TypeId, package, short_name, version_rank};

/// Past this many paths, a type's fields are listed in one place only. Shared types can multiply
/// the paths of a small schema beyond any memory.
const MAX_PATHS: usize = 1_000_000;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub parent: Option<u32>,
    pub name: u32,
    /// The name of its type, by which its fields can be asked for too: `PodSpec.containers`.
    pub type_name: Option<u32>,
    /// The same for every place, and every version, of one field.
    pub field: u32,
    /// How likely this path is to be wanted, whatever the query.
    pub prior: i16,
}

#[derive(Default)]
pub struct Index {
    pub(super) names: Vec<Name>,
    pub(super) entries: Vec<Entry>,
    /// The types of the first entries, which have no parent.
    pub(super) roots: Vec<TypeId>,
    /// The entries of each field.
    pub(super) places: Vec<Vec<u32>>,
    /// Built when a query first needs it.
    prose: OnceLock<Prose>,
    /// The last filters, and whether they admit each entry. Typing beside them does not change that.
    admitted: Mutex<(Vec<Filter>, Arc<[bool]>)>,
}

/// What makes two fields the same one, together with their name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner<'s> {
    /// None: it is a root, of this group.
    Group(&'s str),
    /// A named type, in any of its versions: its group and its short name.
    Type(&'s str, &'s str),
    /// The field in which an unnamed type is written.
    Field(u32),
}

#[derive(Default)]
struct Builder<'s> {
    index: Index,
    names: HashMap<(&'s str, bool), u32>,
    fields: HashMap<(Owner<'s>, u32), u32>,
    /// The element of each entry.
    nodes: Vec<Node<'s>>,
}

impl Index {
    pub fn new(schema: &Schema) -> Self {
        Self::within(schema, None)
    }

    /// With an API version, only its kinds are indexed.
    pub fn within(schema: &Schema, api_version: Option<&str>) -> Self {
        let is_wanted = |kind: &Kind| {
            let is_wrapper = kind.name.ends_with("List") && kind.resource.is_none();
            !is_wrapper && api_version.is_none_or(|wanted| kind.api_version() == wanted)
        };
        let mut builder = Builder::default();
        for family in schema.kind_families() {
            for (rank, kind) in family.iter().enumerate().filter(|(_, kind)| is_wanted(kind)) {
                let prior = kind_prior(kind) - if rank == 0 { 0 } else { 20 };
                builder.root(schema.node(kind.ty), &kind.name, Some(kind), prior);
            }
        }
        let kinds = builder.nodes.len();
        for (ty, name) in schema
            .named_types()
            .filter(|&(ty, _)| api_version.is_none() && schema.kind_of(ty).is_none())
        {
            let stage = version_rank(short_name(package(name))).0;
            builder.root(schema.node(ty), short_name(name), None, -14 - 2 * i16::from(stage));
        }
        let roots = builder.nodes.len();
        let mut expanded = HashSet::new();
        builder.expand(0..kinds, &mut expanded);
        // Only a type that no kind reaches is searched under its own name.
        let unreached =
            (kinds..roots).filter(|&entry| !expanded.contains(&builder.nodes[entry].id));
        builder.expand(unreached.collect::<Vec<_>>(), &mut expanded);
        builder.index
    }

    /// The entry, then its ancestors.
    pub(super) fn trail(&self, entry: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(entry), |&it| self.entries[it].parent.map(|it| it as usize))
    }

    pub(super) fn root_of(&self, entry: usize) -> TypeId {
        self.roots[self.trail(entry).last().unwrap_or(entry)]
    }

    pub(super) fn place(&self, entry: usize) -> Place {
        let mut fields: Vec<_> = self
            .trail(entry)
            .map(|it| self.names[self.entries[it].name as usize].text.clone())
            .collect();
        fields.pop();
        fields.reverse();
        Place { root: self.root_of(entry), fields }
    }

    pub(super) fn entry_at(&self, place: &Place) -> Option<usize> {
        let root = self.roots.iter().position(|root| *root == place.root)?;
        place.fields.iter().try_fold(root, |parent, name| {
            let is_child = |it: &Entry| {
                it.parent == Some(parent as u32) && self.names[it.name as usize].text == *name
            };
            self.entries[parent..].iter().position(is_child).map(|offset| parent + offset)
        })
    }

    /// Every entry of this entry's field.
    pub(super) fn places_of(&self, entry: usize) -> impl ExactSizeIterator<Item = usize> {
        self.places[self.entries[entry].field as usize].iter().map(|&it| it as usize)
    }

    pub(super) fn prose(&self, schema: &Schema) -> &Prose {
        let facts = |entries: &Vec<u32>| Facts::at(schema, self.place(entries[0] as usize));
        self.prose.get_or_init(|| Prose::new(self.places.iter().map(facts)))
    }

    /// Does ahead of time what the first query would otherwise wait for.
    pub fn warm_up(&self, schema: &Schema) {
        self.prose(schema);
    }

    pub(super) fn admitted(&self, schema: &Schema, filters: &[Filter]) -> Arc<[bool]> {
        let mut last = self.admitted.lock().unwrap_or_else(PoisonError::into_inner);
        if last.0 != filters {
            let admits = |entry| {
                let facts = Facts::at(schema, self.place(entry));
                filters.iter().all(|filter| filter.admits(&facts))
            };
            *last = (filters.to_vec(), (0..self.entries.len()).map(admits).collect());
        }
        Arc::clone(&last.1)
    }
}

fn kind_prior(kind: &Kind) -> i16 {
    let common = COMMON_KINDS.iter().position(|name| *name == kind.name);
    let stage = i16::from(version_rank(&kind.version).0);
    match common {
        Some(rank) if !kind.custom && kind.group != "extensions" => 20 - rank as i16 / 2,
        _ if kind.custom => 10,
        _ if kind.resource.is_none() => -6,
        _ => 6 - 5 * stage,
    }
}

impl<'s> Builder<'s> {
    fn root(&mut self, node: Node<'s>, name: &'s str, kind: Option<&Kind>, prior: i16) {
        let group = package(package(node.name().unwrap_or_default()));
        self.index.roots.push(node.id);
        self.push(None, node, (Owner::Group(group), name), kind, prior);
    }

    fn push(
        &mut self,
        parent: Option<u32>,
        node: Node<'s>,
        (owner, name): (Owner<'s>, &'s str),
        kind: Option<&Kind>,
        prior: i16,
    ) {
        let name = self.intern(name, kind);
        let named = node.element().known_as().filter(|_| !node.fields().is_empty());
        let type_name = named.map(|it| self.intern(short_name(it), None));
        let Index { places, entries, .. } = &mut self.index;
        let field = *self.fields.entry((owner, name)).or_insert_with(|| {
            places.push(Vec::new());
            places.len() as u32 - 1
        });
        places[field as usize].push(entries.len() as u32);
        entries.push(Entry { parent, name, type_name, field, prior });
        self.nodes.push(node.element());
    }

    fn intern(&mut self, name: &'s str, kind: Option<&Kind>) -> u32 {
        let names = &mut self.index.names;
        *self.names.entry((name, kind.is_some())).or_insert_with(|| {
            let aliases = kind.into_iter().flat_map(|kind| kind.names().skip(1));
            names.push(Name::new(name, aliases.map(str::to_lowercase).collect()));
            names.len() as u32 - 1
        })
    }

    /// Adds everything below these entries, breadth first.
    fn expand(&mut self, entries: impl IntoIterator<Item = usize>, expanded: &mut HashSet<TypeId>) {
        let mut next = self.nodes.len();
        entries.into_iter().for_each(|entry| self.add_fields(entry, expanded));
        while next < self.nodes.len() {
            self.add_fields(next, expanded);
            next += 1;
        }
    }

    fn add_fields(&mut self, index: usize, expanded: &mut HashSet<TypeId>) {
        let (node, entry) = (self.nodes[index], self.index.entries[index]);
        let mut ancestors =
            std::iter::successors(entry.parent, |&it| self.index.entries[it as usize].parent);
        if node.fields().is_empty() || ancestors.any(|it| self.nodes[it as usize].id == node.id) {
            return;
        }
        if !expanded.insert(node.id) && self.nodes.len() > MAX_PATHS {
            return;
        }
        let owner = match node.known_as() {
            Some(name) => Owner::Type(package(package(name)), short_name(name)),
            None => Owner::Field(entry.field),
        };
        for field in node.fields() {
            let cost = match field.name.as_str() {
                "spec" | "template" | "jobTemplate" | "containers" => 1,
                "status" | "apiVersion" | "kind" => 14,
                "metadata" if entry.parent.is_some() => 12,
                "ephemeralContainers" | "initContainers" => 6,
                _ => 3,
            };
            let prior = entry.prior.saturating_sub(cost);
            self.push(Some(index as u32), node.at(&field.slot), (owner, &field.name), None, prior);
        }
    }
}
