//! Which paths differ between two values.

use std::collections::HashMap;

use super::{Form, form, identified};
use crate::fieldpath::{FieldSet, Step};
use crate::schema::Node;
use crate::value::{self, Value};

#[derive(Debug, Default)]
pub struct Comparison {
    /// Added or modified. Ownership treats the two alike.
    pub written: FieldSet,
    pub removed: FieldSet,
}

pub fn compare(node: Node, old: &Value, new: &Value) -> Comparison {
    sides(Some(node), Some(old), Some(new))
}

fn sides(node: Option<Node>, old: Option<&Value>, new: Option<&Value>) -> Comparison {
    let mut found = Comparison::default();
    if old == new {
        return found;
    }
    found.written.member = old.is_none();
    found.removed.member = new.is_none();
    let form = |value| node.map_or(Form::Leaf, |node| form(node, value));
    let mut forms: Vec<_> = old.into_iter().chain(new).map(form).collect();
    // When the shape changes, each side is walked by its own rule.
    forms.dedup();
    let (old, new) = (old.unwrap_or(&Value::Null), new.unwrap_or(&Value::Null));
    for form in forms {
        let has_content = |is_form: fn(&Value) -> bool| {
            [old, new].iter().any(|it| is_form(it) && !value::is_hollow(it))
        };
        match (form, node) {
            (Form::Map, Some(node)) if has_content(Value::is_object) => found.maps(node, old, new),
            (Form::List, Some(node)) if has_content(Value::is_array) => found.lists(node, old, new),
            _ => found.written.member = !found.removed.member,
        }
    }
    found
}

impl Comparison {
    fn attach(&mut self, step: Step, child: Self) {
        self.written.set_child(step.clone(), child.written);
        self.removed.set_child(step, child.removed);
    }

    fn maps(&mut self, node: Node, old: &Value, new: &Value) {
        let [old_keys, new_keys] = [old, new].map(|it| it.as_object().into_iter().flatten());
        let added = new_keys.filter(|(key, _)| old.get(key).is_none());
        for (key, _) in old_keys.chain(added) {
            let child = sides(node.child(key), old.get(key), new.get(key));
            self.attach(Step::field(key), child);
        }
    }

    fn lists(&mut self, list: Node, old: &Value, new: &Value) {
        let mut runs: HashMap<Step, [Vec<&Value>; 2]> = HashMap::new();
        for (side, value) in [old, new].into_iter().enumerate() {
            for (step, item) in identified(list, value) {
                runs.entry(step).or_default()[side].push(item);
            }
        }
        for (step, [old, new]) in runs {
            let (old_count, new_count) = (old.len(), new.len());
            let lone = |run: &[_]| run.first().copied().filter(|_| run.len() == 1);
            // A run of duplicates counts as the bare item, and never pairs with a lone one.
            let mut child = sides(list.item(), lone(&old), lone(&new));
            child.written.member |= new_count > 1 && old != new;
            child.removed.member |= old_count > 1 && new_count <= 1;
            self.attach(step, child);
        }
    }
}
