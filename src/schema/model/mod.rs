//! The data of the type graph. `build/main.rs` compiles this module too, to pack the bundled releases.

mod descriptions;
mod graph;
mod order;

pub use descriptions::Descriptions;
pub use graph::{Graph, MAX_WRAPPERS, Reference};
pub use order::{COMMON_KINDS, version_rank};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_json::Value;

/// A type's index in its [`Graph`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TypeId(u32);

/// The types that every graph starts with, so that fields can share them.
impl TypeId {
    pub const STRING: Self = Self(0);
    pub const INTEGER: Self = Self(1);
    pub const NUMBER: Self = Self(2);
    pub const BOOLEAN: Self = Self(3);
    pub const ANY_SCALAR: Self = Self(4);
    /// Any value, owned and replaced whole.
    pub const OPAQUE: Self = Self(5);
    /// Any value, whose maps are granular at every depth and whose lists are atomic.
    pub const DEDUCED: Self = Self(6);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Type {
    /// The full name. A type that is written inside a field has none.
    pub name: Option<String>,
    pub description: Option<String>,
    pub shape: Shape,
    /// The built-in type that a CRD has written out here.
    pub copy_of: Option<TypeId>,
    pub rules: Option<Box<Rules>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Shape {
    Scalar(Scalar),
    List(List),
    Map(Map),
    /// Several shapes at once: the value picks one.
    Mixed(Box<Mixed>),
    /// Referred to, but never defined.
    Missing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scalar {
    String,
    Integer,
    Number,
    Boolean,
    Any,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mixed {
    pub scalar: Option<Scalar>,
    pub list: Option<List>,
    pub map: Option<Map>,
}

/// A list, with its rule for server-side apply. If it is not atomic and has no keys, it is a set.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct List {
    pub item: Slot,
    pub atomic: bool,
    pub keys: Vec<String>,
}

/// A struct, a map, or both at once.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Map {
    /// Sorted by name.
    pub fields: Vec<Field>,
    pub other_keys: OtherKeys,
    pub atomic: bool,
    pub unions: Vec<Union>,
}

/// What becomes of keys that are no declared field.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub enum OtherKeys {
    #[default]
    Rejected,
    /// They merge as [`TypeId::DEDUCED`]. A custom resource stores them only where it preserves
    /// unknown fields.
    Tolerated,
    Declared(Slot),
}

/// Fields of which at most one may be set.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Union {
    pub discriminator: Option<String>,
    pub fields: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub required: bool,
    pub slot: Slot,
}

/// One use of a type (as a field, a list's item or a map's value), with what holds only there.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Slot {
    pub ty: TypeId,
    pub description: Option<String>,
    pub default: Option<Box<Literal>>,
    pub nullable: bool,
    /// Overrides whether the list or map is atomic.
    pub atomic: Option<bool>,
    pub patch: Option<Box<PatchStrategy>>,
    pub rules: Option<Box<Rules>>,
}

/// How a strategic merge patch treats a field.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PatchStrategy {
    pub merge: bool,
    pub replace: bool,
    pub retain_keys: bool,
    pub key: Option<String>,
}

/// What a value must satisfy beyond its shape.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub format: Option<String>,
    pub allowed: Vec<Literal>,
    pub bounds: Vec<(Bound, f64)>,
    pub pattern: Option<String>,
    pub cel: Vec<CelRule>,
    pub choices: Vec<Choice>,
    pub preserves_unknown: bool,
    /// The value is a whole object, with apiVersion, kind and metadata.
    pub embedded: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bound {
    AtLeast,
    Above,
    AtMost,
    Below,
    MultipleOf,
    MinLength,
    MaxLength,
    MinItems,
    MaxItems,
    MinKeys,
    MaxKeys,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CelRule {
    pub rule: String,
    pub message: Option<String>,
    pub message_expression: Option<String>,
    pub reason: Option<String>,
    /// The field to blame, from the value that has the rule.
    pub field_path: Option<String>,
    /// The rule is run without an old value too, and `oldSelf` is an optional.
    pub optional_old_self: bool,
}

/// `allOf`, `anyOf`, `oneOf` or `not`. The options constrain values and never change a shape.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub count: Count,
    pub options: Vec<Condition>,
}

/// How many of a [`Choice`]'s options must hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Count {
    All,
    AtLeastOne,
    ExactlyOne,
    None,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub required: Vec<String>,
    pub rules: Rules,
    pub fields: Vec<(String, Condition)>,
    pub item: Option<Box<Condition>>,
}

/// A JSON value in a schema. It is packed as text, because the pack does not describe itself.
#[derive(Debug, Clone, PartialEq)]
pub struct Literal(pub Value);

impl Serialize for Literal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_string())
    }
}

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&str>::deserialize(deserializer)?;
        text.parse().map(Self).map_err(D::Error::custom)
    }
}

/// One version of a kind.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Kind {
    pub ty: TypeId,
    pub name: String,
    /// Empty for the core group.
    pub group: String,
    pub version: String,
    /// `None` for a kind with no endpoint of its own, such as `PodList` or `Scale`.
    pub resource: Option<Resource>,
    /// Defined by a CustomResourceDefinition.
    pub custom: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Resource {
    pub plural: String,
    /// Short names, and the singular if it is not the kind's name.
    pub aliases: Vec<String>,
    pub namespaced: Option<bool>,
    pub has_status: bool,
    pub scale: Scale,
    pub served: bool,
    /// The warning that a deprecated version gives. It may be empty.
    pub deprecation: Option<String>,
}

/// What is known of a resource's scale subresource.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Scale {
    #[default]
    Unstated,
    Absent,
    /// A CRD's `specReplicasPath`, as `.spec.instances`.
    At(String),
}

impl Kind {
    /// The name, the plural and the short names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let others =
            (self.resource.iter()).flat_map(|it| [&it.plural].into_iter().chain(&it.aliases));
        [&self.name].into_iter().chain(others).map(String::as_str)
    }

    pub fn api_version(&self) -> String {
        match self.group.as_str() {
            "" => self.version.clone(),
            group => format!("{group}/{}", self.version),
        }
    }
}

impl Slot {
    pub const fn of(ty: TypeId) -> Self {
        Self {
            ty,
            description: None,
            default: None,
            nullable: false,
            atomic: None,
            patch: None,
            rules: None,
        }
    }
}

impl Type {
    pub fn unnamed(shape: Shape) -> Self {
        Self { name: None, description: None, shape, copy_of: None, rules: None }
    }
}

impl Map {
    pub fn field(&self, name: &str) -> Option<&Field> {
        // Most names differ in length, and that is quicker to compare than their order.
        if self.fields.len() <= 64 {
            return self.fields.iter().find(|field| field.name == name);
        }
        let index = (self.fields).binary_search_by(|field| field.name.as_str().cmp(name));
        index.ok().map(|index| &self.fields[index])
    }
}

impl Shape {
    /// What applies if the value is a map.
    pub fn map(&self) -> Option<&Map> {
        match self {
            Self::Map(map) => Some(map),
            Self::Mixed(mixed) => mixed.map.as_ref(),
            _ => None,
        }
    }

    /// One level in: a list's item, or the value of a map that has no fields.
    pub fn inner(&self) -> Option<&Slot> {
        match self {
            Self::List(list) => Some(&list.item),
            Self::Map(Map { fields, other_keys: OtherKeys::Declared(slot), .. })
                if fields.is_empty() =>
            {
                Some(slot)
            }
            _ => None,
        }
    }
}

/// The last part of a full type name.
pub fn short_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// The part of a full type name before the short name. It usually ends with a version.
pub fn package(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(package, _)| package)
}
