//! Lists the paths of a schema. Each type's fields are looked at once, however many paths lead there.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::{Entry, Member, Name, Paths};
use crate::schema::Node;
use crate::schema::model::{COMMON_KINDS, Graph, Kind, TypeId, package, short_name, version_rank};

/// Past this many paths, a type's fields are listed in one place only. Shared types can multiply
/// the paths of a small schema beyond any memory.
const MAX_PATHS: usize = 1_000_000;
/// About as many as a release has. Each time a table grows, it touches fresh memory, which is slow.
const USUAL_MEMBERS: usize = 6000;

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

struct Builder<'s> {
    graph: &'s Graph,
    max_depth: usize,
    paths: Paths,
    names: HashMap<(&'s str, bool), u32>,
    fields: HashMap<(Owner<'s>, u32), u32>,
    /// The members of each type that has been listed.
    listed: HashMap<TypeId, Range<usize>>,
    /// For each member, what it takes from a path's prior: below a root, and deeper.
    costs: Vec<[i16; 2]>,
}

impl Paths {
    /// With an API version, only those of its kinds.
    pub fn new(graph: &Graph, api_version: Option<&str>, max_depth: usize) -> Self {
        let is_wanted = |kind: &Kind| {
            let is_wrapper = kind.name.ends_with("List") && kind.resource.is_none();
            !is_wrapper && api_version.is_none_or(|wanted| kind.api_version() == wanted)
        };
        let mut builder = Builder {
            graph,
            max_depth,
            paths: Self::default(),
            names: HashMap::with_capacity(USUAL_MEMBERS / 2),
            fields: HashMap::with_capacity(USUAL_MEMBERS / 2),
            listed: HashMap::default(),
            costs: Vec::with_capacity(USUAL_MEMBERS),
        };
        builder.paths.names.reserve(USUAL_MEMBERS / 2);
        builder.paths.members.reserve(USUAL_MEMBERS);
        builder.paths.entries.to_mut().reserve(10 * USUAL_MEMBERS);
        for family in graph.kind_families() {
            for (rank, kind) in family.iter().enumerate().filter(|(_, kind)| is_wanted(kind)) {
                let prior = kind_prior(kind) - if rank == 0 { 0 } else { 20 };
                builder.root(Node::root(graph, kind.ty), &kind.name, Some(kind), prior);
            }
        }
        let kinds = builder.paths.roots.len();
        let of_kinds: HashSet<_> = graph.kinds.iter().map(|kind| kind.ty).collect();
        let types = graph.names().filter(|(ty, _)| !of_kinds.contains(ty));
        for (ty, name) in types.filter(|_| api_version.is_none()) {
            let stage = version_rank(short_name(package(name))).0;
            builder.root(Node::root(graph, ty), short_name(name), None, -14 - 2 * i16::from(stage));
        }
        builder.expand(0..kinds);
        // Only a type that no kind reaches is searched under its own name.
        let unreached = (kinds..builder.paths.roots.len())
            .filter(|&entry| !builder.listed.contains_key(&builder.paths.member(entry).element));
        builder.expand(unreached.collect::<Vec<_>>());
        builder.finish()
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

fn costs(field: &str) -> [i16; 2] {
    match field {
        "spec" | "template" | "jobTemplate" => [1; 2],
        // What a pod and its containers both have is nearly always set on a container.
        "containers" => [-1; 2],
        "status" | "apiVersion" | "kind" => [14; 2],
        "metadata" => [3, 12],
        "ephemeralContainers" | "initContainers" => [6; 2],
        _ => [3; 2],
    }
}

impl<'s> Builder<'s> {
    fn root(&mut self, node: Node<'s>, name: &'s str, kind: Option<&Kind>, prior: i16) {
        let group = package(package(node.name().unwrap_or_default()));
        let number = self.paths.roots.len() as u32;
        self.add_member(None, node, (Owner::Group(group), name), kind);
        self.paths.roots.push(node.id);
        self.paths.entries.to_mut().push(Entry { parent: number, member: number, prior });
    }

    fn add_member(
        &mut self,
        owner: Option<TypeId>,
        node: Node<'s>,
        (family, name): (Owner<'s>, &'s str),
        kind: Option<&Kind>,
    ) {
        self.costs.push(costs(name));
        let (name, element) = (self.intern(name, kind), node.element());
        let named = element.known_as().filter(|_| !element.fields().is_empty());
        let type_name = named.map(|it| self.intern(short_name(it), None));
        let next = self.fields.len() as u32;
        let field = *self.fields.entry((family, name)).or_insert(next);
        // A root that is a list stands for itself, and a field for its element.
        let element = if owner.is_none() { node.id } else { element.id };
        self.paths.members.push(Member { owner, element, name, type_name, field });
    }

    fn intern(&mut self, name: &'s str, kind: Option<&Kind>) -> u32 {
        let names = &mut self.paths.names;
        *self.names.entry((name, kind.is_some())).or_insert_with(|| {
            let aliases = kind.into_iter().flat_map(|kind| kind.names().skip(1));
            names.push(Name::new(name, aliases.map(str::to_lowercase).collect()));
            names.len() as u32 - 1
        })
    }

    /// Adds everything below these entries, breadth first.
    fn expand(&mut self, entries: impl IntoIterator<Item = usize>) {
        let mut next = self.paths.entries.len();
        entries.into_iter().for_each(|entry| self.add_fields(entry));
        while next < self.paths.entries.len() {
            self.add_fields(next);
            next += 1;
        }
    }

    fn add_fields(&mut self, parent: usize) {
        let Member { element, field, .. } = *self.paths.member(parent);
        // Most paths end in a string or a number.
        if element <= TypeId::DEDUCED {
            return;
        }
        let listed = self.listed.get(&element).cloned();
        let is_full = self.paths.entries.len() > MAX_PATHS;
        if listed.as_ref().is_some_and(|members| members.is_empty() || is_full) {
            return;
        }
        let ends =
            |(depth, above)| self.paths.member(above).element == element || depth == self.max_depth;
        if self.paths.trail(parent).enumerate().skip(1).any(ends) {
            return;
        }
        let members = listed.unwrap_or_else(|| self.list(element, field));
        let is_deep = self.paths.parent(parent).is_some();
        let prior = self.paths.entries[parent].prior;
        self.paths.entries.to_mut().extend(members.map(|member| Entry {
            parent: parent as u32,
            member: member as u32,
            prior: prior.saturating_sub(self.costs[member][usize::from(is_deep)]),
        }));
    }

    /// Makes a member of each of the type's fields. `within` is the field that leads to the type.
    fn list(&mut self, ty: TypeId, within: u32) -> Range<usize> {
        let (node, first) = (Node::root(self.graph, ty).element(), self.paths.members.len());
        let family = match node.known_as() {
            Some(name) => Owner::Type(package(package(name)), short_name(name)),
            None => Owner::Field(within),
        };
        for field in node.fields() {
            self.add_member(Some(ty), node.at(&field.slot), (family, &field.name), None);
        }
        self.listed.insert(ty, first..self.paths.members.len());
        first..self.paths.members.len()
    }

    /// Sorts the entries by field.
    fn finish(self) -> Paths {
        let mut paths = self.paths;
        let fields = || (0..paths.entries.len()).map(|entry| paths.member(entry).field as usize);
        let mut starts = vec![0_u32; self.fields.len() + 1];
        fields().for_each(|field| starts[field] += 1);
        (1..starts.len()).for_each(|field| starts[field] += starts[field - 1]);
        let mut entries = vec![[0; 4]; paths.entries.len()];
        for (entry, field) in fields().enumerate().rev() {
            starts[field] -= 1;
            entries[starts[field] as usize] = (entry as u32).to_le_bytes();
        }
        (paths.by_field, paths.field_starts) = (entries.into(), starts);
        paths
    }
}
