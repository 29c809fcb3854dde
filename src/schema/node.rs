//! A type as it is used in one place.

use std::sync::LazyLock;

use serde_json::Value;

use super::model::{
    Field, Graph, List, MAX_WRAPPERS, Map, OtherKeys, PatchStrategy, Rules, Scalar, Shape, Slot,
    Type, TypeId, short_name,
};

static DEDUCED: Slot = Slot::of(TypeId::DEDUCED);

/// How a list merges.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ListRule<'s> {
    /// It is replaced whole.
    Atomic,
    /// Its items are matched by value.
    Set,
    /// Its items are matched by these fields.
    Keyed(&'s [String]),
}

impl<'s> ListRule<'s> {
    /// The name that `x-kubernetes-list-type` gives it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Atomic => "atomic",
            Self::Set => "set",
            Self::Keyed(_) => "map",
        }
    }

    pub fn keys(self) -> &'s [String] {
        match self {
            Self::Keyed(keys) => keys,
            _ => &[],
        }
    }
}

/// A cheap handle on a type, together with the field or element that uses it.
#[derive(Clone, Copy)]
pub struct Node<'s> {
    graph: &'s Graph,
    pub id: TypeId,
    pub slot: Option<&'s Slot>,
}

impl<'s> Node<'s> {
    pub fn root(graph: &'s Graph, id: TypeId) -> Self {
        let slot = None;
        Self { graph, id, slot }
    }

    pub fn at(self, slot: &'s Slot) -> Self {
        Self { graph: self.graph, id: slot.ty, slot: Some(slot) }
    }

    pub fn ty(self) -> &'s Type {
        &self.graph[self.id]
    }

    pub fn release(self) -> u32 {
        self.graph.release
    }

    pub fn name(self) -> Option<&'s str> {
        self.ty().name.as_deref()
    }

    /// The type's name, or that of the built-in type that it is a copy of.
    pub fn known_as(self) -> Option<&'s str> {
        self.name().or_else(|| self.graph[self.ty().copy_of?].name.as_deref())
    }

    pub fn is_missing(self) -> bool {
        matches!(self.ty().shape, Shape::Missing)
    }

    pub fn scalar(self) -> Option<Scalar> {
        match &self.ty().shape {
            Shape::Scalar(scalar) => Some(*scalar),
            Shape::Mixed(mixed) => mixed.scalar,
            _ => None,
        }
    }

    /// What applies if the value is a list.
    pub fn list(self) -> Option<&'s List> {
        match &self.ty().shape {
            Shape::List(list) => Some(list),
            Shape::Mixed(mixed) => mixed.list.as_ref(),
            _ => None,
        }
    }

    /// What applies if the value is a map.
    pub fn map(self) -> Option<&'s Map> {
        self.ty().shape.map()
    }

    /// Whether the value can only be a list.
    pub fn is_list(self) -> bool {
        matches!(self.ty().shape, Shape::List(_))
    }

    /// Whether the value can only be a map or struct.
    pub fn is_map(self) -> bool {
        matches!(self.ty().shape, Shape::Map(_))
    }

    fn is_atomic(self, by_type: bool) -> bool {
        self.slot.and_then(|slot| slot.atomic).unwrap_or(by_type)
    }

    pub fn is_atomic_map(self) -> bool {
        self.map().is_some_and(|map| self.is_atomic(map.atomic))
    }

    /// The list's rule for server-side apply.
    pub fn apply_rule(self) -> Option<ListRule<'s>> {
        self.list().map(|list| match list.keys.as_slice() {
            _ if self.is_atomic(list.atomic) => ListRule::Atomic,
            [] => ListRule::Set,
            keys => ListRule::Keyed(keys),
        })
    }

    pub fn patch_strategy(self) -> Option<&'s PatchStrategy> {
        self.slot?.patch.as_deref()
    }

    /// The rule of a list for a strategic merge patch.
    pub fn patch_rule(self) -> ListRule<'s> {
        match self.patch_strategy() {
            Some(patch) if patch.merge && patch.key.is_none() => ListRule::Set,
            Some(patch) if patch.merge => ListRule::Keyed(patch.key.as_slice()),
            _ => ListRule::Atomic,
        }
    }

    pub fn rules(self) -> &'s Rules {
        static NONE: LazyLock<Rules> = LazyLock::new(Rules::default);
        let own = self.slot.and_then(|slot| slot.rules.as_deref());
        own.or(self.ty().rules.as_deref()).unwrap_or(&NONE)
    }

    pub fn format(self) -> Option<&'s str> {
        self.rules().format.as_deref()
    }

    pub fn is_int_or_string(self) -> bool {
        self.format() == Some("int-or-string")
    }

    /// The default that the schema states.
    pub fn default(self) -> Option<&'s Value> {
        Some(&self.slot?.default.as_ref()?.0)
    }

    /// Whether the value is this field's default, and of a type that others share. Defaults within
    /// those could go on for ever. A CRD has no such types.
    pub fn ends_defaulting(self, value: &Value) -> bool {
        self.default().is_some_and(|default| default == value)
            && (value.is_object() || value.is_array())
            && self.layers().any(|layer| layer.name().is_some())
    }

    pub fn is_nullable(self) -> bool {
        self.slot.is_some_and(|slot| slot.nullable)
    }

    pub fn item(self) -> Option<Self> {
        Some(self.at(&self.list()?.item))
    }

    pub fn field(self, name: &str) -> Option<Self> {
        Some(self.at(&self.map()?.field(name)?.slot))
    }

    /// The type of a map's values, where the schema states one.
    pub fn map_value(self) -> Option<Self> {
        match &self.map()?.other_keys {
            OtherKeys::Declared(slot) => Some(self.at(slot)),
            _ => None,
        }
    }

    /// The type of the value under a key, whether that is a declared field or not.
    pub fn child(self, key: &str) -> Option<Self> {
        self.field(key).or_else(|| match &self.map()?.other_keys {
            OtherKeys::Rejected => None,
            OtherKeys::Tolerated => Some(self.at(&DEDUCED)),
            OtherKeys::Declared(slot) => Some(self.at(slot)),
        })
    }

    /// One level in: a list's item, or the value of a map that has no fields.
    pub fn inner(self) -> Option<Self> {
        Some(self.at(self.ty().shape.inner()?))
    }

    /// This node, then each level of its lists and maps, down to the element.
    pub fn layers(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.inner()).take(MAX_WRAPPERS)
    }

    /// What is left after looking through lists and maps.
    pub fn element(self) -> Self {
        self.layers().last().unwrap_or(self)
    }

    /// The fields of the element.
    pub fn fields(self) -> &'s [Field] {
        self.element().map().map_or(&[], |map| &map.fields)
    }

    /// The fields that identify an item of this list.
    pub fn keys(self) -> &'s [String] {
        self.apply_rule().map_or(&[], ListRule::keys)
    }

    /// The values that the element may take, if they are listed.
    pub fn allowed(self) -> impl Iterator<Item = &'s Value> {
        (self.element().rules().allowed.iter()).map(|literal| &literal.0)
    }

    /// The type as people write it: `[]ContainerPort`, `map[string]string`.
    pub fn label(self) -> String {
        let mut label = String::new();
        for node in self.layers() {
            if let Some(name) = node.known_as() {
                return label + short_name(name);
            }
            label += match &node.ty().shape {
                _ if node.is_int_or_string() => "IntOrString",
                Shape::List(_) => "[]",
                Shape::Map(_) if node.inner().is_some() => "map[string]",
                Shape::Map(_) => "Object",
                Shape::Scalar(Scalar::String) => "string",
                Shape::Scalar(Scalar::Integer) => "integer",
                Shape::Scalar(Scalar::Number) => "number",
                Shape::Scalar(Scalar::Boolean) => "boolean",
                Shape::Scalar(Scalar::Any) => "scalar",
                Shape::Mixed(_) | Shape::Missing => "any",
            };
        }
        label
    }

    /// The named type that the label ends with.
    pub fn definition(self) -> Option<TypeId> {
        self.graph.definition(self.id)
    }
}
