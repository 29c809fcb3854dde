//! The move of ownership that kubectl makes when an object goes from client-side to server-side
//! apply. Without it, fields that the file no longer states would stay for ever.

use super::{Entry, Manager, Managers, Operation, Writer, last_applied};
use crate::fieldpath::FieldSet;

impl Managers {
    /// The managers that have applied this object client-side.
    pub fn client_side_appliers(&self) -> Vec<&Manager> {
        let mut owners = self.owners(&last_applied::path());
        owners.retain(|manager| manager.operation == Operation::Update);
        owners
    }

    /// Gives the writer all that the client-side appliers own.
    pub fn migrate(&mut self, writer: &Writer) {
        let appliers: Vec<_> = self.client_side_appliers().into_iter().cloned().collect();
        let time = || Some(writer.now.clone());
        // A manager of its own keeps the annotation from being pruned.
        if !appliers.is_empty() && writer.manager.name == last_applied::SERVER_SIDE_MANAGER {
            let mut fields = FieldSet::default();
            fields.insert(&last_applied::path());
            let manager = (writer.manager).renamed("kubectl-last-applied", Operation::Apply);
            self.join(Entry { manager, time: time(), fields });
        }
        for applier in appliers {
            if let Some(Entry { fields, .. }) = self.take(&applier) {
                let manager = writer.manager.clone();
                self.join(Entry { manager, time: time(), fields });
            }
        }
    }
}
