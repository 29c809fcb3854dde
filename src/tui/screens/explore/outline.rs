//! The rows of the tree. Only what is open is listed, so cycles and shared types cost nothing.

use std::collections::{BTreeMap, HashSet};

use crate::query::everyday;
use crate::schema::{Kind, Place, Schema, TypeId, package};

/// The built-in groups that most people come for.
const LEADING_GROUPS: [&str; 6] =
    ["", "apps", "batch", "networking.k8s.io", "autoscaling", "policy"];

/// With more API groups of custom kinds than this, they share one row among the everyday ones.
const MAX_CUSTOM_GROUPS: usize = 3;
const CUSTOM: &str = "Custom resources";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    /// The kinds that people use, by purpose.
    Everyday,
    /// All kinds, by API group.
    Kinds,
    Types,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Item {
    /// A purpose, an API group, or the package of named types.
    Group(String),
    Place(Place),
}

pub struct Row {
    pub item: Item,
    pub depth: usize,
    /// `None` if there is nothing in it.
    pub is_open: Option<bool>,
}

pub struct Group {
    pub name: String,
    /// For a kind, the version that is shown.
    pub roots: Vec<TypeId>,
}

pub struct Outline {
    pub view: View,
    pub groups: Vec<Group>,
    pub rows: Vec<Row>,
    opened: HashSet<Item>,
    widest_name: usize,
}

fn is_listed(kind: &Kind) -> bool {
    kind.resource.is_some() || !kind.name.ends_with("List")
}

/// The user's own kinds, and then the built-in ones by purpose.
fn everyday_groups(schema: &Schema) -> Vec<Group> {
    let mut all = groups(schema, View::Kinds);
    all.iter_mut().for_each(|group| group.roots.retain(|&root| schema.is_custom(root)));
    all.retain(|group| !group.roots.is_empty());
    if all.len() > MAX_CUSTOM_GROUPS {
        all = vec![Group {
            name: CUSTOM.into(),
            roots: all.into_iter().flat_map(|it| it.roots).collect(),
        }];
    }
    for (purpose, kind) in everyday::kinds(schema) {
        match all.last_mut().filter(|group| group.name == purpose) {
            Some(group) => group.roots.push(kind.ty),
            None => all.push(Group { name: purpose.into(), roots: vec![kind.ty] }),
        }
    }
    all
}

fn groups(schema: &Schema, view: View) -> Vec<Group> {
    if view == View::Everyday {
        return everyday_groups(schema);
    }
    let mut groups: BTreeMap<_, Vec<TypeId>> = BTreeMap::new();
    if view == View::Kinds {
        let own: HashSet<_> =
            schema.kinds().iter().filter(|it| it.custom).map(|it| &*it.group).collect();
        for kind in schema.kind_families().map(|versions| &versions[0]).filter(|it| is_listed(it)) {
            let rank = LEADING_GROUPS.iter().position(|group| *group == kind.group);
            let name = if kind.group.is_empty() { "core" } else { &kind.group };
            // The user's own types come first: they are why --schema was given.
            groups
                .entry((!own.contains(kind.group.as_str()), rank.unwrap_or(usize::MAX), name))
                .or_default()
                .push(kind.ty);
        }
    } else {
        for (ty, name) in schema.named_types() {
            let name = Some(package(name)).filter(|it| !it.is_empty()).unwrap_or("types");
            groups.entry((false, 0, name)).or_default().push(ty);
        }
    }
    let group = |((.., name), mut roots): ((_, _, &str), Vec<TypeId>)| {
        roots.sort_by_cached_key(|&ty| {
            (view == View::Kinds && schema.stored_kind(ty).is_none(), schema.root_name(ty))
        });
        Group { name: name.into(), roots }
    };
    groups.into_iter().map(group).collect()
}

impl Outline {
    pub fn new(schema: &Schema) -> Self {
        let mut outline = Self {
            view: View::Kinds,
            groups: Vec::new(),
            rows: Vec::new(),
            opened: HashSet::new(),
            widest_name: 0,
        };
        outline.switch(schema, Self::first_view(schema));
        let count = if outline.view == View::Everyday { usize::MAX } else { 1 };
        let opened = outline.groups.iter().take(count).filter(|group| group.name != CUSTOM);
        outline.opened.extend(opened.map(|group| Item::Group(group.name.clone())));
        outline.list(schema);
        outline
    }

    pub fn first_view(schema: &Schema) -> View {
        match everyday::kinds(schema).next() {
            Some(_) => View::Everyday,
            None if Self::has_kinds(schema) => View::Kinds,
            None => View::Types,
        }
    }

    /// The columns that the longest name takes, with its indentation.
    pub fn widest_name(&self) -> usize {
        self.widest_name
    }

    /// Whether it lists kinds, and none of their fields.
    pub fn is_overview(&self) -> bool {
        self.view == View::Everyday && self.rows.iter().all(|row| row.depth < 2)
    }

    fn measure(&mut self, schema: &Schema) {
        let width = |row: &Row| match &row.item {
            Item::Group(_) => 0,
            Item::Place(place) => {
                2 * row.depth
                    + place.fields.last().map_or(schema.root_name(place.root), |it| it).len()
            }
        };
        self.widest_name = self.rows.iter().map(width).max().unwrap_or(0);
    }

    pub fn has_kinds(schema: &Schema) -> bool {
        schema.kinds().iter().any(is_listed)
    }

    /// The view in which to show a root. Who has asked for all kinds keeps them.
    pub fn home(&self, schema: &Schema, root: TypeId) -> View {
        let Some(kind) = schema.kind_of(root).filter(|kind| is_listed(kind)) else {
            return View::Types;
        };
        let is_it = |(_, it): (_, &Kind)| it.name == kind.name && it.group == kind.group;
        match self.view != View::Kinds && (kind.custom || everyday::kinds(schema).any(is_it)) {
            true => Self::first_view(schema),
            false => View::Kinds,
        }
    }

    pub fn switch(&mut self, schema: &Schema, view: View) {
        if self.view != view || self.groups.is_empty() {
            (self.view, self.groups) = (view, groups(schema, view));
            self.list(schema);
        }
    }

    pub fn set_open(&mut self, schema: &Schema, index: usize, open: bool) {
        let Some(row) = self.rows.get(index) else { return };
        match open {
            true => self.opened.insert(row.item.clone()),
            false => self.opened.remove(&row.item),
        };
        let rows = self.rows_of(schema, row.item.clone(), row.depth);
        self.rows.splice(index..=index + self.descendants(index), rows);
        self.measure(schema);
    }

    pub fn opened(&self) -> impl Iterator<Item = &Item> {
        self.opened.iter()
    }

    pub fn open_only(&mut self, schema: &Schema, items: impl Iterator<Item = Item>) {
        self.opened = items.collect();
        self.list(schema);
    }

    /// Opens all that is above the item, and returns its row. A kind takes the item's version.
    pub fn reveal(&mut self, schema: &Schema, item: &Item) -> Option<usize> {
        if let Item::Place(place) = item {
            let versions = schema.kind_of(place.root).filter(|_| self.view != View::Types);
            let versions = versions.map_or(&[][..], |kind| schema.versions(kind));
            for Group { name, roots } in &mut self.groups {
                let is_place = |root: &&mut TypeId| {
                    **root == place.root || versions.iter().any(|it| it.ty == **root)
                };
                if let Some(root) = roots.iter_mut().find(is_place) {
                    *root = place.root;
                    self.opened.insert(Item::Group(name.clone()));
                }
            }
            self.opened
                .extend(std::iter::successors(place.parent(), Place::parent).map(Item::Place));
            self.list(schema);
        }
        self.rows.iter().position(|row| row.item == *item)
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        let depth = self.rows.get(index)?.depth;
        self.rows[..index].iter().rposition(|row| row.depth < depth)
    }

    /// How many rows stand below and within this one.
    pub fn descendants(&self, index: usize) -> usize {
        let below = self.rows.iter().skip(index + 1);
        below.take_while(|row| row.depth > self.rows[index].depth).count()
    }

    fn list(&mut self, schema: &Schema) {
        let groups = self.groups.iter().map(|group| Item::Group(group.name.clone()));
        self.rows = groups.flat_map(|group| self.rows_of(schema, group, 0)).collect();
        self.measure(schema);
    }

    /// The item's row, and those of all that is open in it.
    fn rows_of(&self, schema: &Schema, item: Item, depth: usize) -> Vec<Row> {
        let (mut rows, mut pending) = (Vec::new(), vec![(item, depth)]);
        while let Some((item, depth)) = pending.pop() {
            let is_open = self.opened.contains(&item);
            let (is_leaf, children): (_, Vec<_>) = match &item {
                Item::Group(name) => {
                    let groups = self.groups.iter().filter(|it| is_open && it.name == *name);
                    (
                        false,
                        groups.flat_map(|it| &it.roots).map(|&root| Place::root(root)).collect(),
                    )
                }
                Item::Place(place) => {
                    let fields = schema.node_at(place).fields();
                    let shown = if is_open { fields } else { &[] };
                    (fields.is_empty(), shown.iter().map(|it| place.child(&it.name)).collect())
                }
            };
            pending.extend(children.into_iter().rev().map(|place| (Item::Place(place), depth + 1)));
            rows.push(Row { item, depth, is_open: (!is_leaf).then_some(is_open) });
        }
        rows
    }
}
