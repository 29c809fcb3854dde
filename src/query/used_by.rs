//! Which fields use a named type.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::schema::{Node, Place, Schema, TypeId};

/// A field of a named type.
#[derive(Debug, Clone, Copy)]
pub struct Use<'s> {
    pub ty: &'s str,
    pub field: &'s str,
}

pub struct UsedBy<'s>(HashMap<TypeId, Vec<Use<'s>>>);

impl<'s> UsedBy<'s> {
    pub fn new(schema: &'s Schema) -> Self {
        let mut uses: HashMap<_, Vec<_>> = HashMap::new();
        for (id, ty) in schema.named_types() {
            let owner = schema.node(id);
            for field in owner.fields() {
                if let Some(used) = owner.at(&field.slot).definition() {
                    uses.entry(used).or_default().push(Use { ty, field: &field.name });
                }
            }
        }
        uses.values_mut().for_each(|uses| uses.sort_by_key(|it| (it.ty, it.field)));
        Self(uses)
    }

    /// The uses of the node's named type.
    pub fn of(&self, node: Node) -> &[Use<'s>] {
        let uses = node.definition().and_then(|ty| self.0.get(&ty));
        uses.map_or(&[], Vec::as_slice)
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
