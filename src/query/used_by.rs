//! Which fields use a named type.

use std::collections::HashMap;

use crate::schema::{Node, Schema, TypeId};

/// A field of a named type.
#[derive(Debug, Clone, Copy)]
pub struct Use<'s> {
    pub ty: &'s str,
    pub field: &'s str,
}

pub struct UsedBy<'s>(HashMap<TypeId, Vec<Use<'s>>>);

impl<'s> UsedBy<'s> {
    pub fn new(schema: &'s Schema) -> Self {
        let mut uses: HashMap<_, Vec<_>> = HashMap::new();
        for (id, ty) in schema.named_types() {
            let owner = schema.node(id);
            for field in owner.fields() {
                if let Some(used) = owner.at(&field.slot).definition() {
                    uses.entry(used).or_default().push(Use { ty, field: &field.name });
                }
            }
        }
        uses.values_mut().for_each(|uses| uses.sort_by_key(|it| (it.ty, it.field)));
        Self(uses)
    }

    /// The uses of the node's named type.
    pub fn of(&self, node: Node) -> &[Use<'s>] {
        let uses = node.definition().and_then(|ty| self.0.get(&ty));
        uses.map_or(&[], Vec::as_slice)
    }
}
