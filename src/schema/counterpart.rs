//! The same place in another schema.

use super::{Place, Schema, TypeId};

impl Schema {
    /// As much of a place in `other` as this schema has.
    pub fn counterpart(&self, other: &Schema, place: &Place) -> Option<Place> {
        Some(self.closest_place(self.same_root(other, place.root)?, &place.fields))
    }

    /// A kind whose version is gone becomes the preferred one, and may have left `extensions`.
    fn same_root(&self, other: &Schema, root: TypeId) -> Option<TypeId> {
        let Some(wanted) = other.kind_of(root) else {
            let name = other.node(root).name()?;
            return self.named_types().find(|&(_, it)| it == name).map(|(ty, _)| ty);
        };
        let namesakes = self.kinds().iter().filter(|kind| {
            let groups = [&kind.group, &wanted.group];
            kind.name == wanted.name
                && (kind.group == wanted.group || groups.iter().any(|it| *it == "extensions"))
        });
        let best =
            namesakes.min_by_key(|it| (it.group != wanted.group, it.version != wanted.version));
        best.map(|kind| kind.ty)
    }
}
