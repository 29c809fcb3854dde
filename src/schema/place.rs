//! A position in the graph: a kind or a named type, and the fields that lead on from it.

use super::model::Field;
use super::{Kind, ListRule, Node, Schema, TypeId, descriptions, short_name};
use crate::fieldpath::Step;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub root: TypeId,
    pub fields: Vec<String>,
}

impl Place {
    pub fn root(root: TypeId) -> Self {
        let fields = Vec::new();
        Self { root, fields }
    }

    pub fn child(&self, name: &str) -> Self {
        let mut child = self.clone();
        child.fields.push(name.into());
        child
    }

    pub fn parent(&self) -> Option<Self> {
        let mut parent = self.clone();
        parent.fields.pop().map(|_| parent)
    }
}

/// A description, and the release that it was borrowed from if it is not the source's own.
#[derive(Debug, Clone, Copy)]
pub struct Prose<'s> {
    pub text: &'s str,
    pub borrowed_from: Option<&'static str>,
}

impl Prose<'_> {
    /// No schema has a marker for deprecated fields, so their descriptions have to tell.
    pub fn says_deprecated(self) -> bool {
        if !self.text.contains("eprecated") && !self.text.contains("DEPRECATED") {
            return false;
        }
        let text = self.text.to_lowercase();
        let starts = [
            ". deprecated:",
            ". deprecated.",
            "\ndeprecated:",
            "\ndeprecated.",
            "this field is deprecated",
        ];
        text.starts_with("deprecated")
            || starts.iter().any(|it| text.contains(it))
            || self.text.contains(" Deprecated: ")
    }
}

impl Schema {
    /// The names of those of a struct's fields whose descriptions call them so.
    pub fn deprecated_fields(&self, node: Node) -> &[String] {
        let all =
            self.deprecated.get_or_init(|| self.graph.ids().map(|_| Default::default()).collect());
        all[node.id.index()].get_or_init(|| {
            let fields = node.map().into_iter().flat_map(|map| &map.fields);
            let is_deprecated = |it: &&Field| {
                it.name != "deprecated"
                    && self.field_prose(node, it).is_some_and(Prose::says_deprecated)
            };
            fields.filter(is_deprecated).map(|it| it.name.clone()).collect()
        })
    }

    /// The field that a path into an object belongs to. Map keys and list items are no fields.
    pub fn place_of(&self, root: TypeId, path: &[Step]) -> Place {
        let (mut node, mut fields) = (Some(self.node(root)), Vec::new());
        for step in path {
            let field = step.name().filter(|name| node.is_some_and(|it| it.field(name).is_some()));
            fields.extend(field.map(String::from));
            node = node.and_then(|it| step.name().map_or(it.item(), |name| it.child(name)));
        }
        self.closest_place(root, &fields)
    }

    /// The node of the root, then of each field, as far as they exist.
    pub fn trail<'s>(&'s self, place: &Place) -> Vec<Node<'s>> {
        let mut trail = vec![self.node(place.root)];
        for name in &place.fields {
            match trail[trail.len() - 1].element().field(name) {
                Some(node) => trail.push(node),
                None => break,
            }
        }
        trail
    }

    pub fn node_at(&self, place: &Place) -> Node<'_> {
        self.trail(place).pop().unwrap_or(self.node(place.root))
    }

    /// The field that a place ends with, and the node that it is a field of.
    pub fn field_at(&self, place: &Place) -> Option<(Node<'_>, &Field)> {
        let parent = self.node_at(&place.parent()?);
        Some((parent, parent.element().map()?.field(place.fields.last()?)?))
    }

    /// As much of `fields` as exists below `root`.
    pub fn closest_place(&self, root: TypeId, fields: &[String]) -> Place {
        let fields = fields.to_vec();
        let mut place = Place { root, fields };
        place.fields.truncate(self.trail(&place).len() - 1);
        place
    }

    /// Whether the place's type already stands above it, so that its fields would repeat for ever.
    pub fn is_cycle(&self, place: &Place) -> bool {
        let mut types = (self.trail(place).into_iter()).map(|node| node.element().id);
        let last = types.next_back();
        types.any(|ty| Some(ty) == last)
    }

    pub fn root_name(&self, root: TypeId) -> &str {
        match self.kind_of(root) {
            Some(kind) => &kind.name,
            None => short_name(self.node(root).name().unwrap_or_default()),
        }
    }

    /// The place as `Kind.field.field`, which [`Schema::find`] reads back.
    pub fn path(&self, place: &Place) -> String {
        let mut path = self.root_name(place.root).to_owned();
        for name in &place.fields {
            path.push('.');
            path.push_str(&super::path::escape(name));
        }
        path
    }

    pub fn api_version(&self, root: TypeId) -> Option<String> {
        self.kind_of(root).map(Kind::api_version)
    }

    pub fn is_custom(&self, root: TypeId) -> bool {
        self.kind_of(root).is_some_and(|kind| kind.custom)
    }

    /// How a patch or a client-side apply treats a list below `root`, if the source can say.
    pub fn patch_rule<'s>(&self, root: TypeId, list: Node<'s>) -> Option<ListRule<'s>> {
        // Custom resources only take JSON merge patches, even in their metadata.
        if self.is_custom(root) {
            return Some(ListRule::Atomic);
        }
        self.graph().has_patch_rules.then(|| list.patch_rule())
    }

    pub fn type_prose<'s>(&self, node: Node<'s>) -> Option<Prose<'s>> {
        self.prose(node.ty().description.as_deref(), node.name(), None)
    }

    pub fn field_prose<'s>(&self, parent: Node<'s>, field: &'s Field) -> Option<Prose<'s>> {
        let own = field.slot.description.as_deref();
        self.prose(own, parent.element().name(), Some(&field.name))
    }

    fn prose<'s>(
        &self,
        own: Option<&'s str>,
        ty: Option<&str>,
        field: Option<&str>,
    ) -> Option<Prose<'s>> {
        let borrowed = own.is_none() && !self.matches_descriptions;
        Some(Prose {
            text: own.or_else(|| descriptions::find(ty?, field))?,
            borrowed_from: borrowed.then_some(descriptions::RELEASE),
        })
    }
}
