//! A place against its counterpart in another source or version, with the two in the right order.

use std::sync::Arc;

use super::compare::{self, Difference};
use super::describe::Facts;
use crate::schema::{Place, Schema, TypeId};

pub struct Comparison {
    pub title: String,
    /// The old side, and the new.
    pub sides: [Arc<Schema>; 2],
    pub differences: Vec<Difference>,
}

struct Side {
    name: String,
    schema: Arc<Schema>,
    /// `None` if it has no such place, or everything is compared.
    place: Option<Place>,
}

impl Comparison {
    /// From another version of the place's kind to the place.
    pub fn of_versions(schema: &Arc<Schema>, other: TypeId, place: &Place) -> Self {
        let side = |root| Side {
            name: schema.api_version(root).unwrap_or_default(),
            schema: Arc::clone(schema),
            place: Some(schema.closest_place(root, &place.fields))
                .filter(|it| it.fields == place.fields),
        };
        Self::between(side(other), side(place.root))
    }

    /// From the older release to the newer, and otherwise from theirs to ours.
    pub fn of_sources(theirs: Arc<Schema>, ours: Arc<Schema>, place: Option<Place>) -> Self {
        let counterpart =
            |place: &Place| theirs.counterpart(&ours, place).filter(|it| it.fields == place.fields);
        let their_place = place.as_ref().and_then(counterpart);
        let is_newer = theirs.release.zip(ours.release).is_some_and(|(theirs, ours)| theirs > ours);
        let side = |schema: Arc<Schema>, place| Side { name: schema.name(), schema, place };
        let (theirs, ours) = (side(theirs, their_place), side(ours, place));
        if is_newer { Self::between(ours, theirs) } else { Self::between(theirs, ours) }
    }

    fn between(old: Side, new: Side) -> Self {
        let [before, after] = [&old, &new].map(|it| Some(Facts::at(&it.schema, it.place.clone()?)));
        let differences = match (&before, &after) {
            (None, None) => compare::everything(&old.schema, &new.schema),
            _ => compare::places(before.as_ref(), after.as_ref()),
        };
        let subject = after.or(before).map(|it| format!("{}: ", it.path())).unwrap_or_default();
        let title = format!("{subject}{} → {}", old.name, new.name);
        Self { title, sides: [old.schema, new.schema], differences }
    }
}
