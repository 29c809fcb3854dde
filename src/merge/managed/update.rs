//! Ownership after any write that is not an apply: the writer owns what it changed.

use super::{Entry, Manager, Managers, Operation, Writer, drop_unowned};
use crate::fieldpath::FieldSet;
use crate::merge::typed::Comparison;
use crate::value::Value;

const MAX_UPDATE_ENTRIES: usize = 10;

impl Managers {
    /// `disturbed` counts as changed even where the two objects agree.
    pub fn update(&mut self, writer: &Writer, live: &Value, new: &Value, disturbed: &FieldSet) {
        let mut comparison = writer.compare(live, new);
        comparison.written.add(disturbed);
        writer.drop_ignored(&mut comparison.written);
        self.record(writer, writer.manager.clone(), comparison);
        self.cap(&writer.manager);
    }

    pub(super) fn record(&mut self, writer: &Writer, manager: Manager, comparison: Comparison) {
        self.release(&comparison);
        let mut gained = comparison.written;
        drop_unowned(&mut gained);
        if !gained.is_empty() {
            self.join(Entry { manager, time: Some(writer.now.clone()), fields: gained });
        }
    }

    /// Adds an entry, together with what its manager already owns.
    pub(super) fn join(&mut self, mut entry: Entry) {
        if let Some(earlier) = self.take(&entry.manager) {
            entry.fields.add(&earlier.fields);
        }
        self.0.push(entry);
    }

    /// Folds the oldest updates into one `ancient-changes` entry for each API version.
    fn cap(&mut self, newest: &Manager) {
        let is_update = |entry: &&Entry| entry.manager.operation == Operation::Update;
        let age = |it: &Entry| (it.manager.is(newest), it.time.clone(), it.manager.clone());
        let mut updates: Vec<_> = self.0.iter().filter(is_update).map(age).collect();
        updates.sort();
        let mut oldest: Vec<Manager> = Vec::new();
        for (.., manager) in updates {
            if self.0.iter().filter(is_update).nth(MAX_UPDATE_ENTRIES).is_none() {
                return;
            }
            let Some(first) = oldest.iter().find(|it| it.api_version == manager.api_version) else {
                oldest.push(manager);
                continue;
            };
            let mut ancient = manager.renamed("ancient-changes", Operation::Update);
            ancient.subresource.clear();
            for folded in [first, &manager] {
                if let Some(entry) = self.take(folded) {
                    let manager = ancient.clone();
                    self.join(Entry { manager, ..entry });
                }
            }
        }
    }
}
