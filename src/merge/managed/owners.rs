//! Who owns a path, in a time that does not grow with the number of managers or of items.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Manager, Managers};
use crate::fieldpath::{FieldSet, Step};

/// The managers that own some path together.
#[derive(Default)]
pub struct Group<'m> {
    pub managers: Vec<&'m Manager>,
    pub names: Arc<[String]>,
}

/// All entries' sets as one tree, whose nodes are numbered.
pub struct Owners<'m> {
    children: HashMap<(u32, &'m Step), u32>,
    /// For each node.
    group_of: Vec<u32>,
    groups: Vec<Group<'m>>,
}

impl<'m> Owners<'m> {
    pub fn new(managers: &'m Managers) -> Self {
        let mut owners = Self {
            children: HashMap::default(),
            group_of: vec![0],
            groups: vec![Group::default()],
        };
        for entry in managers.entries() {
            owners.add(0, &entry.fields, &entry.manager, &mut HashMap::default());
        }
        owners
    }

    /// `joined` has, for a group, the one that it becomes with this manager.
    fn add(
        &mut self,
        node: u32,
        set: &'m FieldSet,
        manager: &'m Manager,
        joined: &mut HashMap<u32, u32>,
    ) {
        if set.member {
            let group = &mut self.group_of[node as usize];
            *group = *joined.entry(*group).or_insert_with(|| {
                let managers = [&self.groups[*group as usize].managers[..], &[manager]].concat();
                let names = managers.iter().map(ToString::to_string).collect();
                self.groups.push(Group { managers, names });
                self.groups.len() as u32 - 1
            });
        }
        for (step, below) in set.children() {
            let child = *self.children.entry((node, step)).or_insert_with(|| {
                self.group_of.push(0);
                self.group_of.len() as u32 - 1
            });
            self.add(child, below, manager, joined);
        }
    }

    /// Those that own exactly this path.
    pub fn of(&self, path: &[Step]) -> &Group<'m> {
        let node = path.iter().try_fold(0, |node, step| self.children.get(&(node, step)).copied());
        &self.groups[node.map_or(0, |it| self.group_of[it as usize]) as usize]
    }
}
