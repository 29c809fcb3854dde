//! Joins graphs that were built apart. Types of one name become one type.

use super::Builder;
use super::json_schema::OBJECT_META;
use crate::schema::model::{Graph, List, Map, OtherKeys, Shape, Slot, Type, TypeId};

impl Builder {
    /// Adds all of `other`. Where both define a name, `other` wins.
    pub fn absorb(&mut self, mut other: Graph) {
        let mut place = |(id, ty): (TypeId, &Type)| match &ty.name {
            _ if id <= TypeId::DEDUCED => id,
            Some(name) => self.named(name),
            None => self.graph.add(Type::unnamed(Shape::Missing)),
        };
        let moves: Vec<_> = other.types().map(|entry| (entry.0, place(entry))).collect();
        let moved = |id: TypeId| moves[id.index()].1;
        for &(from, to) in moves.iter().filter(|(from, _)| *from > TypeId::DEDUCED) {
            let mut ty = std::mem::replace(&mut other[from], Type::unnamed(Shape::Missing));
            slots(&mut ty.shape).into_iter().for_each(|slot| slot.ty = moved(slot.ty));
            if !matches!(ty.shape, Shape::Missing) {
                self.graph[to] = ty;
            }
        }
        other.kinds.iter_mut().for_each(|kind| kind.ty = moved(kind.ty));
        self.graph.kinds.retain(|kind| other.kinds.iter().all(|new| new.ty != kind.ty));
        self.graph.kinds.append(&mut other.kinds);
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

fn slots(shape: &mut Shape) -> Vec<&mut Slot> {
    let (list, map): (Option<&mut List>, Option<&mut Map>) = match shape {
        Shape::List(list) => (Some(list), None),
        Shape::Map(map) => (None, Some(map)),
        Shape::Mixed(mixed) => (mixed.list.as_mut(), mixed.map.as_mut()),
        Shape::Scalar(_) | Shape::Missing => (None, None),
    };
    let mut slots = Vec::from_iter(list.map(|list| &mut list.item));
    if let Some(Map { fields, other_keys, .. }) = map {
        slots.extend(fields.iter_mut().map(|field| &mut field.slot));
        if let OtherKeys::Declared(slot) = other_keys {
            slots.push(slot);
        }
    }
    slots
}
