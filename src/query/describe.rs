//! What there is to know about one place.

use crate::schema::model::Field;
use crate::schema::{ListRule, Node, Place, Prose, Schema, TypeId, history, measured};
use crate::validation::{self, Checks};
use crate::value::{self, MAX_DEPTH, Value};

const MAX_BRANCHES: usize = 1000;

/// A list's two rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ListRules<'s> {
    /// For server-side apply.
    pub apply: ListRule<'s>,
    /// For a patch or client-side apply. `None` where the source cannot say.
    pub patch: Option<ListRule<'s>>,
}

impl ListRules<'_> {
    pub fn differ(self) -> bool {
        self.patch.is_some_and(|patch| patch != self.apply)
    }
}

#[derive(Debug, Clone)]
pub struct DefaultValue<'s> {
    pub value: &'s Value,
    /// The values of sibling fields under which it applies, in words.
    pub condition: Option<String>,
}

#[derive(Clone)]
pub struct Facts<'s> {
    pub schema: &'s Schema,
    pub place: Place,
    pub node: Node<'s>,
    /// The field, and the node that it is a field of. `None` for a kind or a type.
    pub field: Option<(Node<'s>, &'s Field)>,
}

impl<'s> Facts<'s> {
    pub fn at(schema: &'s Schema, place: Place) -> Self {
        let (node, field) = (schema.node_at(&place), schema.field_at(&place));
        Self { schema, place, node, field }
    }

    pub fn root(schema: &'s Schema, ty: TypeId) -> Self {
        Self { schema, place: Place::root(ty), node: schema.node(ty), field: None }
    }

    pub fn children(&self) -> impl Iterator<Item = Self> {
        self.node.fields().iter().map(|field| self.of_field(field))
    }

    pub fn child(&self, name: &str) -> Option<Self> {
        Some(self.of_field(self.node.element().map()?.field(name)?))
    }

    fn of_field(&self, field: &'s Field) -> Self {
        Self {
            schema: self.schema,
            place: self.place.child(&field.name),
            node: self.node.at(&field.slot),
            field: Some((self.node, field)),
        }
    }

    pub fn name(&self) -> &'s str {
        (self.field)
            .map_or_else(|| self.schema.root_name(self.place.root), |(_, field)| &field.name)
    }

    pub fn path(&self) -> String {
        self.schema.path(&self.place)
    }

    pub fn is_required(&self) -> bool {
        self.field.is_some_and(|(_, field)| field.required)
    }

    /// The server's own rules at this place, beyond the schema's.
    pub fn checks(&self) -> Checks {
        let mut checks = validation::checks_at(self.schema, &self.place);
        if checks.is_required && !self.is_required() && self.default().is_none() {
            checks.sentences.insert(0, "required, though the schema does not say so".into());
        }
        checks
    }

    /// Whether it cannot change once the object exists.
    pub fn is_immutable(&self) -> bool {
        validation::checks_at(self.schema, &self.place).is_immutable
    }

    /// Whether it identifies the items of the list that it stands in.
    pub fn is_key(&self) -> bool {
        self.field.is_some_and(|(parent, field)| {
            parent.layers().any(|it| it.keys().contains(&field.name))
        })
    }

    pub fn is_cycle(&self) -> bool {
        !self.node.fields().is_empty() && self.schema.is_cycle(&self.place)
    }

    /// Whether making up a value has to stop here. Besides cycles, shared types that each require
    /// several others can multiply a small schema's values beyond any memory.
    pub fn is_endless(&self) -> bool {
        let shared = self.schema.trail(&self.place).into_iter().rev().skip(1).map(Node::element);
        let branches = shared.filter(|it| it.name().is_some()).map(|ty| {
            let nested = ty.fields().iter().filter(|it| !ty.at(&it.slot).fields().is_empty());
            nested.filter(|field| field.required).count().max(1)
        });
        self.is_cycle()
            || self.place.fields.len() >= MAX_DEPTH
            || branches.fold(1, usize::saturating_mul) > MAX_BRANCHES
    }

    pub fn list(&self) -> Option<ListRules<'s>> {
        self.rules_of(self.node)
    }

    /// The rules of one layer of this field, such as the lists in a map of lists.
    pub fn rules_of(&self, layer: Node<'s>) -> Option<ListRules<'s>> {
        Some(ListRules {
            apply: layer.apply_rule().filter(|_| layer.is_list())?,
            patch: self.schema.patch_rule(self.place.root, layer),
        })
    }

    /// The nearest place above that is atomic, and so makes this one's own rule moot.
    pub fn atomic_ancestor(&self) -> Option<Place> {
        let is_atomic = |it: Node| {
            it.is_atomic_map() || it.is_list() && it.apply_rule() == Some(ListRule::Atomic)
        };
        let trail = self.schema.trail(&self.place);
        let depth =
            trail[..trail.len() - 1].iter().rposition(|node| node.layers().any(is_atomic))?;
        Some(self.schema.closest_place(self.place.root, &self.place.fields[..depth]))
    }

    /// The field's own description, or for a kind or a type, that type's.
    pub fn prose(&self) -> Option<Prose<'s>> {
        let own = self.field.and_then(|(parent, field)| self.schema.field_prose(parent, field));
        own.or_else(|| self.type_prose())
    }

    pub fn type_prose(&self) -> Option<Prose<'s>> {
        let in_place = |layer: Node<'s>| {
            let text = layer.slot?.description.as_deref()?;
            Some(Prose { text, borrowed_from: None })
        };
        let mut layers = self.node.layers();
        (layers.find_map(|layer| self.schema.type_prose(layer)))
            .or_else(|| self.node.layers().skip(1).find_map(in_place))
    }

    /// What was measured on the server for this field. Built-in types inside a CRD get none of it.
    pub fn behaviour(&self) -> Option<&'static measured::Behaviour> {
        let (parent, field) = self.field.filter(|_| !self.schema.is_custom(self.place.root))?;
        measured::field(parent.element(), &field.name)
    }

    /// The first release that has this path, where the bundled ones can tell.
    pub fn since(&self) -> Option<String> {
        let trail = self.schema.trail(&self.place);
        let owners = trail.iter().map(|node| node.element().name());
        let fields =
            owners.zip(&self.place.fields).map(|(ty, field)| history::since(ty?, Some(field)));
        let kind = trail[0].name().and_then(|ty| history::since(ty, None));
        fields.chain([kind]).flatten().max().map(|minor| format!("1.{minor}"))
    }

    /// The release that added this very field. Below a new field all is new, and that is no news.
    pub fn news(&self) -> Option<String> {
        let parent = || Self::at(self.schema, self.place.parent()?).since();
        self.since().filter(|since| parent().as_ref() != Some(since))
    }

    /// Whether the server discards it, unless its feature gate is switched on.
    pub fn is_gated(&self) -> bool {
        self.behaviour().is_some_and(|it| it.dropped)
    }

    pub fn is_alpha(&self) -> bool {
        let Some(kind) = self.schema.kind_of(self.place.root).filter(|_| self.field.is_none())
        else {
            // A description can outlive the stage that it names, but an alpha gate is never on.
            return self.is_gated()
                && self.prose().is_some_and(|it| it.text.to_lowercase().contains("alpha"));
        };
        kind.version.contains("alpha")
    }

    pub fn is_deprecated(&self) -> bool {
        let says_so = match self.field {
            Some((parent, field)) => {
                self.schema.deprecated_fields(parent.element()).contains(&field.name)
            }
            None => self.prose().is_some_and(Prose::says_deprecated),
        };
        let resource = self.schema.kind_of(self.place.root).and_then(|kind| kind.resource.as_ref());
        says_so || self.field.is_none() && resource.is_some_and(|it| it.deprecation.is_some())
    }

    pub fn default(&self) -> Option<DefaultValue<'s>> {
        let owner = || self.place.parent().map(|it| self.schema.path(&it)).unwrap_or_default();
        let defaults = self.behaviour().into_iter().flat_map(|it| &it.defaults);
        let mut defaults = defaults.filter(|it| it.applies_at(&owner()));
        if let Some(default) = defaults.next() {
            let phrase = |(sibling, values): (&String, &Vec<Value>)| {
                let values: Vec<_> =
                    values.iter().map(|it| it.as_str().unwrap_or("unset")).collect();
                format!("{sibling} is {}", values.join(" or "))
            };
            let conditions: Vec<_> = default.when.iter().map(phrase).collect();
            return Some(DefaultValue {
                value: &default.value,
                condition: (!conditions.is_empty()).then(|| conditions.join(" and ")),
            });
        }
        // Go types publish their zero values as defaults. Those of a CRD are meant.
        let is_generated = self.field.is_some_and(|(parent, _)| {
            let owner = parent.element();
            owner.name().is_some()
                && !self.schema.is_custom(owner.id)
                && self.schema.graph().has_patch_rules
        });
        let value = self.node.default().filter(|it| !is_generated || !value::is_zero(it))?;
        Some(DefaultValue { value, condition: None })
    }
}
