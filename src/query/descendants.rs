//! Every field below a place, down to the cycles.

use super::describe::Facts;
use crate::schema::{Node, TypeId};
use crate::value::MAX_DEPTH;

/// Types that share types can multiply a small schema's paths without end in sight.
const MAX_FIELDS: usize = 200_000;

#[derive(Debug, thiserror::Error)]
#[error(
    "--recursive would pass the limit of {MAX_FIELDS} fields and {MAX_DEPTH} levels; \
     start at a deeper path"
)]
pub struct TooMany;

impl<'s> Facts<'s> {
    /// Each with its depth, parents first.
    pub fn descendants(&self) -> Result<Vec<(usize, Self)>, TooMany> {
        let mut above: Vec<_> =
            self.schema.trail(&self.place).iter().map(|it| it.element().id).collect();
        // Counting takes no memory, so a refusal comes at once.
        let mut room = MAX_FIELDS;
        count(self.node, &mut above, &mut room)?;
        let mut fields = Vec::with_capacity(MAX_FIELDS - room);
        self.collect(0, &mut fields);
        Ok(fields)
    }

    fn collect(&self, depth: usize, fields: &mut Vec<(usize, Self)>) {
        for child in self.children() {
            fields.push((depth, child.clone()));
            if !child.is_cycle() {
                child.collect(depth + 1, fields);
            }
        }
    }
}

fn count(node: Node, above: &mut Vec<TypeId>, room: &mut usize) -> Result<(), TooMany> {
    let left = room.checked_sub(node.fields().len());
    *room = left.filter(|_| above.len() <= MAX_DEPTH + 1).ok_or(TooMany)?;
    for element in node.fields().iter().map(|field| node.at(&field.slot).element()) {
        if !above.contains(&element.id) {
            above.push(element.id);
            count(element, above, room)?;
            above.pop();
        }
    }
    Ok(())
}
