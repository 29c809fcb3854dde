//! From a path as a file spells it, with list items named by index, to the one that is owned.

use super::typed::{Form, below, form, identity};
use crate::fieldpath::{Path, Step};
use crate::schema::Node;
use crate::value::Value;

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
