//! Who owns the value at a path as a file spells it, with list items named by index.

use super::managed::Managers;
use super::typed::{Form, below, form, identity};
use crate::fieldpath::{Path, Step};
use crate::schema::Node;
use crate::value::Value;

pub struct Ownership<'o> {
    root: Node<'o>,
    object: &'o Value,
    managers: Managers,
}

impl<'o> Ownership<'o> {
    /// Unreadable managedFields count as none.
    pub fn of(root: Node<'o>, object: &'o Value) -> Self {
        let managers = Managers::decode(root, &object["metadata"]["managedFields"]);
        Self { root, object, managers: managers.unwrap_or_default() }
    }

    pub fn owners(&self, indexed: &[Step]) -> Vec<String> {
        let path = owned_path(self.root, self.object, indexed).map(|(path, _)| path);
        path.iter().flat_map(|path| self.managers.owners(path)).map(ToString::to_string).collect()
    }
}

/// The path that managedFields would hold, which ends at the first atomic value; and whether it does.
pub fn owned_path(root: Node, object: &Value, indexed: &[Step]) -> Option<(Path, bool)> {
    let (mut node, mut value, mut path) = (root, object, Path::new());
    for step in indexed {
        if form(node, value) == Form::Leaf {
            break;
        }
        let (named, inner) = match step {
            Step::Index(index) => (identity(node, &value[index]).ok()?, &value[index]),
            _ => (step.clone(), value.get(step.name()?)?),
        };
        (node, value) = (below(node, step)?, inner);
        path.push(named);
    }
    Some((path, form(node, value) == Form::Leaf))
}
