//! Which fields use a named type.

use std::collections::{HashSet, VecDeque};

use crate::schema::{Node, Place, Schema, TypeId};

/// A field of a named type.
#[derive(Debug, Clone, Copy)]
pub struct Use<'s> {
    pub ty: &'s str,
    pub field: &'s str,
}

/// For each named type, the owner and the number of each field that uses it.
pub struct UsedBy<'s> {
    schema: &'s Schema,
    uses: Vec<(TypeId, TypeId, usize)>,
}

impl<'s> UsedBy<'s> {
    pub fn new(schema: &'s Schema) -> Self {
        let mut uses = Vec::new();
        for (owner, _) in schema.named_types() {
            let types = schema.node(owner).map().map_or(&[][..], |map| map.fields.types());
            let used = types
                .iter()
                .enumerate()
                .filter_map(|(at, &ty)| Some((schema.node(ty).definition()?, owner, at)));
            uses.extend(used);
        }
        Self { schema, uses }
    }

    /// The uses of the node's named type.
    pub fn of(&self, node: Node) -> Vec<Use<'s>> {
        let Some(wanted) = node.definition() else { return Vec::new() };
        let name = |&(_, owner, at): &(TypeId, TypeId, usize)| {
            let owner = self.schema.node(owner);
            Some(Use { ty: owner.name()?, field: &owner.map()?.fields.get(at)?.name })
        };
        let mut uses: Vec<_> =
            self.uses.iter().filter(|(used, ..)| *used == wanted).filter_map(name).collect();
        uses.sort_by_key(|it| (it.ty, it.field));
        uses
    }
}

/// Every field of a named type that has this type, then the shortest way to it in each other kind.
pub fn places(schema: &Schema, ty: TypeId) -> Vec<Place> {
    let fields_of = |place: &Place| {
        let (owner, place) = (schema.node_at(place), place.clone());
        owner.fields().iter().map(move |field| (place.child(&field.name), owner.at(&field.slot)))
    };
    let direct = schema.named_types().flat_map(|(owner, _)| fields_of(&Place::root(owner)));
    let mut places: Vec<_> =
        direct.filter(|(_, node)| node.definition() == Some(ty)).map(|(place, _)| place).collect();
    places.sort_by_cached_key(|place| schema.path(place));
    let shortest = |root: TypeId| {
        let (mut pending, mut seen) = (VecDeque::from([Place::root(root)]), HashSet::new());
        loop {
            for (place, node) in fields_of(&pending.pop_front()?) {
                if node.definition() == Some(ty) {
                    return Some(place);
                }
                pending.extend(seen.insert(node.element().id).then_some(place));
            }
        }
    };
    let kinds =
        schema.kind_families().map(|versions| &versions[0]).filter(|kind| kind.resource.is_some());
    places
        .extend(kinds.filter_map(|kind| shortest(kind.ty)).filter(|place| place.fields.len() > 1));
    places
}
