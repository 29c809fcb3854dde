//! Checks shapes, scalar kinds, undeclared keys and item identities.

use foldhash::HashSet;

use super::{Form, form, identity};
use crate::fieldpath::{Path, Step, within};
use crate::merge::{Cause, Error};
use crate::schema::Node;
use crate::schema::model::Scalar;
use crate::value::{self, Value};

/// Whether two items of a list may have the same identity. Only an applied list may not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duplicates {
    Allowed,
    Refused,
}

/// The errors' paths name list items by index.
pub fn validate(node: Node, value: &Value, duplicates: Duplicates) -> Vec<Error> {
    let errors = Vec::new();
    let mut walk = Walk { duplicates, errors };
    walk.value(node, value, &mut Path::new());
    walk.errors
}

struct Walk {
    duplicates: Duplicates,
    errors: Vec<Error>,
}

impl Walk {
    fn value(&mut self, node: Node, value: &Value, path: &mut Path) {
        match (value, node.item()) {
            (Value::Null, _) => {}
            _ if node.is_missing() => {
                self.errors.push(Error::new(path, Cause::UndefinedType(node.label())));
            }
            (Value::Object(map), _) if node.map().is_some() => {
                for (key, value) in map {
                    within(path, Step::field(key), |path| match node.child(key) {
                        Some(child) => self.value(child, value, path),
                        None => self.errors.push(Error::undeclared(node, key, path)),
                    });
                }
            }
            (Value::Array(_), Some(item)) => self.list(node, item, value, path),
            _ if accepts(node, value) => {}
            _ => self.errors.push(Error::wrong_type(path, node, value)),
        }
    }

    fn list(&mut self, list: Node, item_node: Node, value: &Value, path: &mut Path) {
        let is_atomic = form(list, value) == Form::Leaf;
        let mut seen = HashSet::default();
        for (index, item) in value::items(value).iter().enumerate() {
            within(path, Step::Index(index), |path| {
                // Making an identity takes longer than seeing that there is one.
                let is_plain = self.duplicates == Duplicates::Allowed
                    && list.keys().iter().any(|key| item.get(key).is_some());
                match (!is_atomic && !is_plain).then(|| identity(list, item)) {
                    Some(Ok(key))
                        if self.duplicates == Duplicates::Refused && !seen.insert(key.clone()) =>
                    {
                        self.errors.push(Error::new(path, Cause::DuplicateItem(key)));
                    }
                    // The item's own type finds any other that is of the wrong shape.
                    Some(Err(cause)) if item.is_null() || fits(item_node, item) => {
                        self.errors.push(Error::new(path, Cause::NoIdentity(cause)));
                    }
                    _ => {}
                }
                self.value(item_node, item, path);
            });
        }
    }
}

/// Whether the value is of the right sort, whatever it holds.
fn fits(node: Node, value: &Value) -> bool {
    match value {
        Value::Object(_) => node.map().is_some(),
        Value::Array(_) => node.item().is_some(),
        _ => accepts(node, value),
    }
}

fn accepts(node: Node, value: &Value) -> bool {
    match node.scalar() {
        Some(Scalar::Integer | Scalar::Number) => value.is_number(),
        Some(Scalar::Boolean) => value.is_boolean(),
        Some(Scalar::String) if matches!(node.format(), None | Some("byte")) => value.is_string(),
        Some(Scalar::String | Scalar::Any) => !value::is_container(value),
        None => false,
    }
}
