//! What stands at one byte of a file of manifests.

use super::describe::Facts;
use super::draft::Mark;
use crate::fieldpath::{self, Path, Step};
use crate::merge::typed::below;
use crate::schema::{Found, Kind, Node, Pick, Place, Schema};
use crate::value::{self, Document, Input, Outline, Value};

pub struct Location<'l> {
    pub schema: &'l Schema,
    /// The object's index among those that it was looked for in.
    pub index: usize,
    pub object: &'l Value,
    /// `None` if the schema lacks it.
    pub kind: Option<&'l Kind>,
    /// It names list items by index, and is empty between an object's fields.
    pub path: Path,
    /// That of the path's last step.
    pub outline: &'l Outline,
}

impl<'l> Location<'l> {
    /// In the last of the objects that starts by this offset.
    pub fn find(
        schema: &'l Schema,
        input: &Input,
        objects: &'l [Document],
        offset: usize,
    ) -> Option<Self> {
        let index =
            objects.partition_point(|it| input.outline(it).value.start <= offset).saturating_sub(1);
        let document = objects.get(index)?;
        let (object, root) = (&document.value, input.outline(document));
        let (mut path, mut at, mut outline) = (Path::new(), object, root);
        for inner in root.path_at(offset) {
            let step = match (at, inner.name.parse()) {
                (Value::Array(_), Ok(index)) => Step::Index(index),
                _ => Step::field(&inner.name),
            };
            (at, outline) =
                (fieldpath::get(at, std::slice::from_ref(&step)).unwrap_or(&Value::Null), inner);
            path.push(step);
        }
        let kind = schema.kind(value::text(&object["apiVersion"]), value::text(&object["kind"]));
        Some(Self { schema, index, object, kind, path, outline })
    }

    /// The field. Where the schema lacks it, the nearest one above.
    pub fn place(&self) -> Option<Place> {
        Some(self.schema.place_of(self.kind?.ty, &self.path))
    }

    /// The type of the value at a path of the object.
    pub fn node_at(&self, path: &[Step]) -> Option<Node<'l>> {
        path.iter().try_fold(self.schema.node(self.kind?.ty), below)
    }

    /// The fields that the struct at `path` could have, and has not.
    pub fn unset_at(&self, path: &[Step]) -> Vec<Facts<'l>> {
        let Some(kind) =
            self.kind.filter(|_| self.node_at(path).is_some_and(|it| it.inner().is_none()))
        else {
            return Vec::new();
        };
        let holder = fieldpath::get(self.object, path).unwrap_or(&Value::Null);
        let facts = Facts::at(self.schema, self.schema.place_of(kind.ty, path));
        facts.children().filter(|it| holder.get(it.name()).is_none()).collect()
    }

    /// The value as a snippet's mark, with the keys of the items that it stands in.
    pub fn mark(&self) -> Option<Mark> {
        let mut found = Found::from(Place::root(self.kind?.ty));
        for (depth, step) in self.path.iter().enumerate() {
            let (holder, value) = (
                self.node_at(&self.path[..depth])?,
                fieldpath::get(self.object, &self.path[..=depth])?,
            );
            let keys =
                holder.keys().iter().filter_map(|key| Some((key.clone(), value.get(key)?.clone())));
            match step.name() {
                Some(name) if holder.field(name).is_some() => {
                    found.place.fields.push(name.into());
                    found.picks.push(Vec::new());
                }
                Some(key) => {
                    found.picks.last_mut()?.push(Pick::Key(holder.child(key).map(|_| key.into())?))
                }
                None => found.picks.last_mut()?.push(Pick::Match(keys.collect())),
            }
        }
        Some(Mark { found, value: fieldpath::get(self.object, &self.path).cloned() })
    }
}
