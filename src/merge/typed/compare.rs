//! Which paths differ between two values.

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
    fn attach(&mut self, children: impl Iterator<Item = (Step, Self)>) {
        let (written, removed): (Vec<_>, Vec<_>) =
            children.map(|(step, it)| ((step.clone(), it.written), (step, it.removed))).unzip();
        for (set, children) in [(&mut self.written, written), (&mut self.removed, removed)] {
            let mut joined = FieldSet::new(false, children);
            joined.add(set);
            *set = joined;
        }
    }

    fn maps(&mut self, node: Node, old: &Value, new: &Value) {
        let added = value::entries(new).filter(|(key, _)| old.get(key).is_none());
        self.attach(value::entries(old).chain(added).map(|(key, _)| {
            (Step::field(key), sides(node.child(key), old.get(key), new.get(key)))
        }));
    }

    fn lists(&mut self, list: Node, old: &Value, new: &Value) {
        let side = |value, is_new| {
            identified(list, value).into_iter().map(move |(step, item)| (step, is_new, item))
        };
        let mut items: Vec<_> = side(old, false).chain(side(new, true)).collect();
        items.sort_by(|left, right| left.0.cmp(&right.0));
        self.attach(items.chunk_by(|left, right| left.0 == right.0).map(|run| {
            let (old, new) = run.split_at(run.partition_point(|&(_, is_new, _)| !is_new));
            let [lone_old, lone_new] =
                [old, new].map(|run| run.first().map(|it| it.2).filter(|_| run.len() == 1));
            // A run of duplicates counts as the bare item, and never pairs with a lone one.
            let mut child = sides(list.item(), lone_old, lone_new);
            let is_same = || old.iter().map(|it| it.2).eq(new.iter().map(|it| it.2));
            child.written.member |= new.len() > 1 && !is_same();
            child.removed.member |= old.len() > 1 && new.len() <= 1;
            (run[0].0.clone(), child)
        }));
    }
}
