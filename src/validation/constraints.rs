//! A custom resource's schema validation: types, required fields, unique items, and the rules of
//! each value. CEL rules are not run.

use foldhash::{HashMap, HashSet};

use super::value_rules::ValueRules;
use crate::fieldpath::{Path, Step, within};
use crate::merge::typed::{identified, identity};
use crate::schema::model::Scalar;
use crate::schema::{ListRule, Node};
use crate::server::custom::is_metadata;
use crate::validation::Problem;
use crate::value::{self, Value};

/// A value that is the same in `live` passes even if it breaks a rule, as on the server.
pub fn check(root: Node, object: &Value, live: Option<&Value>) -> Vec<Problem> {
    let mut walk = Walk::default();
    walk.value(root, object, live, &mut Path::new());
    walk.problems
}

#[derive(Default)]
struct Walk {
    rules: ValueRules,
    problems: Vec<Problem>,
}

impl Walk {
    fn value(&mut self, node: Node, value: &Value, live: Option<&Value>, path: &mut Path) {
        if live == Some(value) {
            return;
        }
        if !has_type(node, value) {
            return self.problems.push(Problem::wrong_type(path, node, value));
        }
        let broken = self.rules.broken(node.rules(), value).into_iter();
        self.problems.extend(broken.map(|cause| Problem::new(path, super::Reason::Invalid, cause)));
        match value {
            Value::Object(_) => self.map(node, value, live, path),
            Value::Array(_) if node.is_list() => self.list(node, value, live, path),
            _ => {}
        }
    }

    fn map(&mut self, node: Node, map: &Value, live: Option<&Value>, path: &mut Path) {
        let fields = node.map().into_iter().flat_map(|it| it.fields.iter());
        for field in fields.filter(|field| field.required && map.get(&field.name).is_none()) {
            let missing = within(path, Step::field(&field.name), |it| Problem::required(it));
            self.problems.push(missing);
        }
        for (key, value) in value::entries(map) {
            let child = node.field(key).or_else(|| node.map_value());
            if let Some(child) = child.filter(|_| !is_metadata(node, key, path)) {
                let live = live.and_then(|live| live.get(key));
                within(path, Step::field(key), |path| self.value(child, value, live, path));
            }
        }
    }

    fn list(&mut self, list: Node, value: &Value, live: Option<&Value>, path: &mut Path) {
        let Some(item_node) = list.item() else { return };
        let live = live.filter(|_| !list.keys().is_empty());
        let twins: HashMap<_, _> = live.into_iter().flat_map(|it| identified(list, it)).collect();
        let mut seen = HashSet::default();
        for (index, item) in value::items(value).iter().enumerate() {
            let is_atomic = list.apply_rule() == Some(ListRule::Atomic);
            let identity = identity(list, item).ok().filter(|_| !is_atomic);
            within(path, Step::Index(index), |path| {
                let twin = identity.as_ref().and_then(|it| twins.get(it).copied());
                self.value(item_node, item, twin, path);
                if let Some(identity) = identity.filter(|it| !seen.insert(it.clone())) {
                    let cause = format!("duplicate entries for key {identity}");
                    self.problems.push(Problem::new(path, super::Reason::Invalid, cause));
                }
            });
        }
    }
}

pub fn has_type(node: Node, value: &Value) -> bool {
    match node.scalar() {
        _ if value.is_null() && node.is_nullable() => true,
        _ if node.is_int_or_string() => value.is_i64() || value.is_string(),
        _ if node.is_map() => value.is_object(),
        _ if node.is_list() => value.is_array(),
        Some(Scalar::String) => value.is_string(),
        Some(Scalar::Integer) => value.is_i64(),
        Some(Scalar::Number) => value.is_number(),
        Some(Scalar::Boolean) => value.is_boolean(),
        Some(Scalar::Any) | None => true,
    }
}
