//! Every path of a schema, as a flat tree in which parents come before their children.
//! `build/main.rs` compiles this module too, to pack those of the newest release.

mod builder;
mod name;
mod prose;

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use name::{Name, alphabet, bit};
pub use prose::Prose;

use crate::schema::model::TypeId;

/// One path.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Entry {
    /// A root is its own parent.
    pub parent: u32,
    pub member: u32,
    /// How likely this path is to be wanted, whatever the query.
    pub prior: i16,
}

/// A root, or one type's field: what all paths that end with it share.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// The type that has the field. `None` for a root.
    pub owner: Option<TypeId>,
    pub element: TypeId,
    pub name: u32,
    /// The name of its type, by which its fields can be asked for too: `PodSpec.containers`.
    pub type_name: Option<u32>,
    /// The same for every version of one field.
    pub field: u32,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Paths {
    pub names: Vec<Name>,
    /// The roots come first, and have the numbers of their members.
    #[serde(serialize_with = "as_bytes", deserialize_with = "in_place")]
    pub entries: Cow<'static, [Entry]>,
    pub members: Vec<Member>,
    pub roots: Vec<TypeId>,
    /// The entries' numbers, field by field.
    #[serde(serialize_with = "as_bytes", deserialize_with = "in_place")]
    by_field: Cow<'static, [[u8; 4]]>,
    /// Where each field's begin there, and the last one's end.
    field_starts: Vec<u32>,
}

fn as_bytes<T: Pod, S: Serializer>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytemuck::cast_slice(items))
}

/// Copying the long tables would take longer than a search.
fn in_place<'de: 'static, T: Pod, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Cow<'static, [T]>, D::Error> {
    <&[u8]>::deserialize(deserializer).map(|bytes| bytemuck::cast_slice(bytes).into())
}

impl Paths {
    pub fn member(&self, entry: usize) -> &Member {
        &self.members[self.entries[entry].member as usize]
    }

    pub fn name(&self, entry: usize) -> &Name {
        &self.names[self.member(entry).name as usize]
    }

    pub fn fields(&self) -> usize {
        self.field_starts.len() - 1
    }

    pub fn parent(&self, entry: usize) -> Option<usize> {
        Some(self.entries[entry].parent as usize).filter(|&parent| parent != entry)
    }

    /// The entry, then its ancestors.
    pub fn trail(&self, entry: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(entry), |&it| self.parent(it))
    }

    pub fn entries_of(&self, field: usize) -> impl ExactSizeIterator<Item = usize> {
        let range = self.field_starts[field] as usize..self.field_starts[field + 1] as usize;
        self.by_field[range].iter().map(|&it| u32::from_le_bytes(it) as usize)
    }
}
