//! Which fields use a named type.

use std::collections::{HashSet, VecDeque};

use crate::schema::model::Reference;
use crate::schema::{Node, Place, Schema, TypeId};
use crate::value::MAX_DEPTH;

/// A field of a named type.
#[derive(Debug, Clone, Copy)]
pub struct Use<'s> {
    pub ty: &'s str,
    pub field: &'s str,
}

/// The uses of the node's named type.
pub fn uses<'s>(schema: &'s Schema, node: Node) -> Vec<Use<'s>> {
    let Some(wanted) = node.definition() else { return Vec::new() };
    let name = |&Reference { owner, field, .. }: &Reference| {
        let owner = schema.node(owner);
        Some(Use { ty: owner.name()?, field: &owner.map()?.fields.get(field as usize)?.name })
    };
    let references = schema.references().iter().filter(|it| it.target == wanted);
    let mut uses: Vec<_> = references.filter_map(name).collect();
    uses.sort_by_key(|it| (it.ty, it.field));
    uses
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
                let is_new = place.fields.len() < MAX_DEPTH && seen.insert(node.element().id);
                pending.extend(is_new.then_some(place));
            }
        }
    };
    let kinds =
        schema.kind_families().map(|versions| &versions[0]).filter(|kind| kind.resource.is_some());
    places
        .extend(kinds.filter_map(|kind| shortest(kind.ty)).filter(|place| place.fields.len() > 1));
    places
}
