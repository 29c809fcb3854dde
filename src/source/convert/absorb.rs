//! Joins graphs that were built apart. Types of one name become one type.

use std::collections::HashSet;

use super::Builder;
use super::json_schema::OBJECT_META;
use crate::schema::model::{Graph, List, Map, OtherKeys, Shape, Slot, TypeId};

impl Builder {
    /// Adds all of `other`. Where both define a name, `other` wins.
    pub fn absorb(&mut self, mut other: Graph) {
        let mut moves: Vec<_> = other.types().map(|(id, _)| id).collect();
        other.names().for_each(|(id, name)| moves[id.index()] = self.named(name));
        let is_own = |id: TypeId| id > TypeId::DEDUCED;
        let unnamed = other.types().filter(|&(id, ty)| is_own(id) && ty.name.is_none());
        unnamed.zip(self.graph.next_ids()).for_each(|((id, _), new)| moves[id.index()] = new);

        other.kinds.iter_mut().for_each(|kind| kind.ty = moves[kind.ty.index()]);
        let replaced: HashSet<_> = other.kinds.iter().map(|kind| kind.ty).collect();
        self.graph.kinds.retain(|kind| !replaced.contains(&kind.ty));
        self.graph.kinds.append(&mut other.kinds);

        for (id, mut ty) in other.into_types().filter(|&(id, _)| is_own(id)) {
            slots(&mut ty.shape).for_each(|slot| slot.ty = moves[slot.ty.index()]);
            match (&ty.name, &ty.shape) {
                (None, _) => drop(self.graph.add(ty)),
                (Some(_), Shape::Missing) => {}
                (Some(_), _) => self.graph[moves[id.index()]] = *ty,
            }
        }
    }

    /// A custom resource in a graph with no ObjectMeta takes any metadata.
    pub fn finish(mut self) -> Graph {
        let metadata = self.names.get(OBJECT_META).copied();
        let has_custom = self.graph.kinds.iter().any(|kind| kind.custom);
        if let Some(id) =
            metadata.filter(|&id| has_custom && matches!(self.graph[id].shape, Shape::Missing))
        {
            self.graph[id].shape = self.graph[TypeId::DEDUCED].shape.clone();
        }
        self.graph
    }
}

fn slots(shape: &mut Shape) -> impl Iterator<Item = &mut Slot> {
    let (list, map): (Option<&mut List>, Option<&mut Map>) = match shape {
        Shape::List(list) => (Some(list), None),
        Shape::Map(map) => (None, Some(map)),
        Shape::Mixed(mixed) => (mixed.list.as_mut(), mixed.map.as_mut()),
        Shape::Scalar(_) | Shape::Missing => (None, None),
    };
    let of_map = map.into_iter().flat_map(|Map { fields, other_keys, .. }| {
        let other = if let OtherKeys::Declared(slot) = other_keys { Some(slot) } else { None };
        fields.iter_mut().map(|field| &mut field.slot).chain(other)
    });
    list.map(|list| &mut list.item).into_iter().chain(of_map)
}
