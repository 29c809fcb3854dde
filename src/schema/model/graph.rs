//! The arena of types. A packed graph unpacks each type when it is first looked at, because a
//! command looks at very few, and unpacking them all would be most of its time.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Kind, List, Map, Mixed, OtherKeys, Scalar, Shape, Slot, Type, TypeId};

/// How many lists and maps are looked through to find an element. Named ones can contain themselves.
pub const MAX_WRAPPERS: usize = 8;

#[derive(Debug, Clone)]
pub struct Graph {
    /// Empty where the type is still in `packed`.
    types: Vec<OnceLock<Box<Type>>>,
    packed: PackedTypes<'static>,
    /// No type has been added or changed since it was unpacked.
    is_as_packed: bool,
    pub kinds: Vec<Kind>,
    /// False for structured-merge-diff schemas, which say nothing of patches.
    pub has_patch_rules: bool,
    /// By group, as far as a server has said.
    pub preferred_versions: BTreeMap<String, String>,
    /// The minor number of the release whose server these types answer to. It is not packed.
    pub release: u32,
}

/// A field that holds a named type, be that inside lists and maps.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Reference {
    pub target: TypeId,
    pub owner: TypeId,
    pub field: u32,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct PackedTypes<'b> {
    #[serde(borrow)]
    names: Cow<'b, str>,
    #[serde(borrow)]
    bytes: Cow<'b, [u8]>,
    /// Where each type starts in `names` and in `bytes`, and where the last one ends.
    starts: Vec<[u32; 2]>,
    references: Vec<Reference>,
}

type Packed<'b> = (PackedTypes<'b>, Vec<Kind>, bool, BTreeMap<String, String>);

impl PackedTypes<'_> {
    fn range(&self, id: TypeId, table: usize) -> std::ops::Range<usize> {
        self.starts[id.index()][table] as usize..self.starts[id.index() + 1][table] as usize
    }
}

impl Graph {
    pub fn new(has_patch_rules: bool) -> Self {
        let anything = |map: Map| {
            let list = List { item: Slot::of(TypeId::OPAQUE), atomic: true, keys: Vec::new() };
            Shape::Mixed(Box::new(Mixed {
                scalar: Some(Scalar::Any),
                list: Some(list),
                map: Some(map),
            }))
        };
        let shapes = [
            Shape::Scalar(Scalar::String),
            Shape::Scalar(Scalar::Integer),
            Shape::Scalar(Scalar::Number),
            Shape::Scalar(Scalar::Boolean),
            Shape::Scalar(Scalar::Any),
            anything(Map {
                other_keys: OtherKeys::Declared(Slot::of(TypeId::OPAQUE)),
                atomic: true,
                ..Map::default()
            }),
            anything(Map { other_keys: OtherKeys::Tolerated, ..Map::default() }),
        ];
        let mut graph = Self::from_packed((
            PackedTypes::default(),
            Vec::new(),
            has_patch_rules,
            BTreeMap::new(),
        ));
        for shape in shapes {
            graph.add(Type::unnamed(shape));
        }
        graph
    }

    /// Reads what `Serialize` wrote with postcard, without copying it.
    pub fn unpack(bytes: &'static [u8]) -> postcard::Result<Self> {
        postcard::from_bytes(bytes).map(Self::from_packed)
    }

    fn from_packed((packed, kinds, has_patch_rules, preferred_versions): Packed<'static>) -> Self {
        let types = packed.starts.iter().skip(1).map(|_| OnceLock::new()).collect();
        Self {
            types,
            packed,
            is_as_packed: true,
            kinds,
            has_patch_rules,
            preferred_versions,
            release: u32::MAX,
        }
    }

    pub fn add(&mut self, ty: impl Into<Box<Type>>) -> TypeId {
        self.is_as_packed = false;
        self.types.push(ty.into().into());
        TypeId(self.types.len() as u32 - 1)
    }

    /// The ids that `add` is going to give.
    pub fn next_ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (self.types.len() as u32..).map(TypeId)
    }

    pub fn into_types(self) -> impl Iterator<Item = (TypeId, Box<Type>)> {
        self.types().for_each(drop);
        self.ids().zip(self.types.into_iter().filter_map(OnceLock::into_inner))
    }

    pub fn ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.types.len() as u32).map(TypeId)
    }

    pub fn types(&self) -> impl Iterator<Item = (TypeId, &Type)> {
        self.ids().map(|id| (id, &self[id]))
    }

    /// Every type that has a name. This unpacks none.
    pub fn names(&self) -> impl Iterator<Item = (TypeId, &str)> {
        let name = |id: TypeId| match self.types[id.index()].get() {
            Some(ty) => ty.name.as_deref(),
            None => Some(&self.packed.names[self.packed.range(id, 0)]).filter(|it| !it.is_empty()),
        };
        self.ids().filter_map(move |id| Some((id, name(id)?)))
    }

    /// The named type that this one is, is a copy of, or holds in its lists and maps.
    pub fn definition(&self, id: TypeId) -> Option<TypeId> {
        let inner = |&id: &TypeId| Some(self[id].shape.inner()?.ty);
        let mut layers = std::iter::successors(Some(id), inner).take(MAX_WRAPPERS);
        layers.find_map(|id| self[id].name.as_ref().map(|_| id).or(self[id].copy_of))
    }

    /// What `references` would give, if the pack still has it right.
    pub fn packed_references(&self) -> Option<&[Reference]> {
        self.is_as_packed.then_some(&self.packed.references)
    }

    /// Those of the fields of named types.
    pub fn references(&self) -> Vec<Reference> {
        let of = |(owner, _)| {
            let fields =
                self[owner].shape.map().into_iter().flat_map(|map: &Map| &map.fields).zip(0..);
            fields.filter_map(move |(it, field)| {
                Some(Reference { target: self.definition(it.slot.ty)?, owner, field })
            })
        };
        self.names().flat_map(of).collect()
    }
}

impl std::ops::Index<TypeId> for Graph {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        self.types[id.index()].get_or_init(|| {
            let packed = &self.packed.bytes[self.packed.range(id, 1)];
            Box::new(postcard::from_bytes(packed).unwrap_or(Type::unnamed(Shape::Missing)))
        })
    }
}

impl std::ops::IndexMut<TypeId> for Graph {
    fn index_mut(&mut self, id: TypeId) -> &mut Type {
        let _unpacked = &self[id];
        self.is_as_packed = false;
        self.types[id.index()].get_mut().expect("it was just unpacked")
    }
}

impl Serialize for Graph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut names, mut bytes, mut starts) = (String::new(), Vec::new(), vec![[0, 0]]);
        for (_, ty) in self.types() {
            names.extend(ty.name.as_deref());
            bytes = postcard::to_extend(ty, bytes).map_err(serde::ser::Error::custom)?;
            starts.push([names.len() as u32, bytes.len() as u32]);
        }
        let references = self.references();
        let types = PackedTypes { names: names.into(), bytes: bytes.into(), starts, references };
        (types, &self.kinds, self.has_patch_rules, &self.preferred_versions).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Graph {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (types, kinds, has_patch_rules, preferred) = Packed::deserialize(deserializer)?;
        let (names, bytes) = (types.names.into_owned().into(), types.bytes.into_owned().into());
        let types =
            PackedTypes { names, bytes, starts: types.starts, references: types.references };
        Ok(Self::from_packed((types, kinds, has_patch_rules, preferred)))
    }
}
