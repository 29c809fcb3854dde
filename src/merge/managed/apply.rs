//! Server-side apply: merge, prune, find conflicts, move ownership.

use super::{Entry, Manager, Managers, Operation, Writer, drop_unowned, last_applied};
use crate::fieldpath::{FieldSet, Path};
use crate::merge::typed::{self, field_set, remove, with_declared_ancestors};
use crate::schema::Node;
use crate::value::Value;

/// A field that the applier would change, and that another manager owns.
#[derive(Debug, Clone)]
pub struct Conflict {
    pub manager: Manager,
    pub path: Path,
}

/// The result of an apply as if it were forced, and the conflicts that only force gets past.
pub struct Applied {
    pub object: Value,
    pub managers: Managers,
    pub conflicts: Vec<Conflict>,
}

impl Managers {
    /// Gives an object that nobody manages to `before-first-apply`, as its first apply does.
    pub fn adopt(&mut self, writer: &Writer, empty: &Value, live: &Value) {
        if self.0.is_empty() {
            let manager = (writer.manager).renamed("before-first-apply", Operation::Update);
            self.record(writer, manager, writer.compare(empty, live));
        }
    }

    pub fn apply(&self, writer: &Writer, live: &Value, config: &Value) -> Applied {
        let root = writer.root;
        let (own, others): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|it| it.manager.is(&writer.manager));
        let (previous, mut managers) = (own.first(), Self(others.into_iter().cloned().collect()));
        let mut stated = field_set(root, config);
        writer.drop_ignored(&mut stated);

        let mut object = typed::merge(root, live, config);
        if let Some(previous) = previous.filter(|it| !it.fields.is_empty()) {
            let mut owned = stated.clone();
            (managers.0.iter()).for_each(|entry| owned.add(&entry.fields));
            // Most applies drop nothing, and pruning copies the object three times.
            if !owned.includes(&previous.fields) {
                object = prune(root, &object, &previous.fields, &owned);
            }
        }

        let comparison = writer.compare(live, &object);
        let is_kubectl = writer.manager.name == last_applied::SERVER_SIDE_MANAGER;
        let excused = is_kubectl.then(|| last_applied::unchanged_fields(root, live));
        let mut conflicts = Vec::new();
        for Entry { manager, fields, .. } in &managers.0 {
            let mut contested = fields.intersection(&comparison.written);
            excused.iter().flatten().for_each(|it| contested.subtract(it));
            let manager = || manager.clone();
            conflicts.extend(
                contested.paths().into_iter().map(|path| Conflict { manager: manager(), path }),
            );
        }
        conflicts.sort_by(|left, right| left.manager.cmp(&right.manager));
        managers.release(&comparison);

        drop_unowned(&mut stated);
        if !stated.is_empty() {
            let now = (object != *live).then(|| writer.now.clone());
            managers.0.push(Entry {
                manager: writer.manager.clone(),
                time: now.or(previous.and_then(|entry| entry.time.clone())),
                fields: stated,
            });
        }
        if is_kubectl {
            last_applied::refresh(&mut object, config);
        }
        Applied { object, managers, conflicts }
    }
}

/// Removes what the applier owned before, unless somebody owns it now.
fn prune(root: Node, merged: &Value, previous: &FieldSet, owned: &FieldSet) -> Value {
    let widen = |set: &FieldSet| with_declared_ancestors(root, set);
    let paths_of = |value: &Value| widen(&field_set(root, value));
    let (everything, previous) = (paths_of(merged), widen(previous));

    let mut unowned = everything.clone();
    unowned.subtract(&paths_of(&remove(root, merged, &previous)));
    unowned.subtract(&widen(owned));
    // What went only because its parent did comes back, if the applier never owned it.
    let mut gone = everything;
    gone.subtract(&paths_of(&remove(root, merged, &unowned)));
    remove(root, merged, &gone.intersection(&previous))
}
