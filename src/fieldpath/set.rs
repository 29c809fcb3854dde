//! A set of paths, as a trie.

use std::collections::BTreeMap;

use super::{Path, Step, within};

/// A set of exact paths: holding one says nothing of its parent or its children.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FieldSet {
    /// Whether the path that leads to this node is in the set.
    pub member: bool,
    /// No child is empty.
    children: BTreeMap<Step, FieldSet>,
}

impl FieldSet {
    /// A node that is in the set, with nothing below it.
    pub fn leaf() -> Self {
        let children = BTreeMap::new();
        Self { member: true, children }
    }

    pub fn is_empty(&self) -> bool {
        !self.member && self.children.is_empty()
    }

    pub fn has_children(&self) -> bool {
        !self.children.is_empty()
    }

    pub fn children(&self) -> impl Iterator<Item = (&Step, &FieldSet)> {
        self.children.iter()
    }

    pub fn child(&self, step: &Step) -> Option<&Self> {
        self.children.get(step)
    }

    /// Replaces all that is at and below one step.
    pub fn set_child(&mut self, step: Step, child: Self) {
        if child.is_empty() {
            self.children.remove(&step);
        } else {
            self.children.insert(step, child);
        }
    }

    /// What is at and below a path.
    pub fn at(&self, path: &[Step]) -> Option<&Self> {
        path.iter().try_fold(self, |node, step| node.child(step))
    }

    pub fn contains(&self, path: &[Step]) -> bool {
        self.at(path).is_some_and(|node| node.member)
    }

    pub fn insert(&mut self, path: &[Step]) {
        let node =
            (path.iter()).fold(self, |node, step| node.children.entry(step.clone()).or_default());
        node.member = true;
    }

    /// Removes a path and all that is below it.
    pub fn cut(&mut self, path: &[Step]) {
        let Some((step, rest)) = path.split_first() else {
            return *self = Self::default();
        };
        if let Some(mut child) = self.children.remove(step) {
            child.cut(rest);
            self.set_child(step.clone(), child);
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.member |= other.member;
        for (step, theirs) in &other.children {
            self.children.entry(step.clone()).or_default().add(theirs);
        }
    }

    pub fn subtract(&mut self, other: &Self) {
        self.member &= !other.member;
        self.children.retain(|step, ours| {
            if let Some(theirs) = other.child(step) {
                ours.subtract(theirs);
            }
            !ours.is_empty()
        });
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let shared = |(step, ours): (&Step, &Self)| {
            let both = ours.intersection(other.child(step)?);
            (!both.is_empty()).then(|| (step.clone(), both))
        };
        Self {
            member: self.member && other.member,
            children: self.children().filter_map(shared).collect(),
        }
    }

    /// Every path in the set, in order.
    pub fn paths(&self) -> Vec<Path> {
        let mut paths = Vec::new();
        self.collect(&mut Path::new(), &mut paths);
        paths
    }

    fn collect(&self, path: &mut Path, paths: &mut Vec<Path>) {
        if self.member {
            paths.push(path.clone());
        }
        for (step, child) in &self.children {
            within(path, step.clone(), |path| child.collect(path, paths));
        }
    }
}
