//! A set of paths, as a trie.

use super::{Path, Step, within};

type Child = (Step, FieldSet);

/// A set of exact paths: holding one says nothing of its parent or its children.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FieldSet {
    /// Whether the path that leads to this node is in the set.
    pub member: bool,
    /// Sorted, and none is empty. Most nodes have one or two, for which a map takes ten times the room.
    children: Vec<Child>,
}

/// The child of this step, among those that an ascending walk has not passed yet.
fn advance<'c>(rest: &mut &'c [Child], step: &Step) -> Option<&'c FieldSet> {
    // The one that is wanted is usually near.
    let mut reach = 1;
    while rest.get(reach - 1).is_some_and(|(at, _)| at < step) {
        reach *= 2;
    }
    let window = &rest[reach / 2..(reach - 1).min(rest.len())];
    *rest = &rest[reach / 2 + window.partition_point(|(at, _)| at < step)..];
    let (_, child) = rest.first().filter(|(at, _)| at.cmp(step).is_eq())?;
    *rest = &rest[1..];
    Some(child)
}

impl FieldSet {
    /// Of two children with one step, the first counts.
    pub fn new(member: bool, children: impl IntoIterator<Item = Child>) -> Self {
        let mut children: Vec<_> = children.into_iter().collect();
        children.retain(|(_, child)| !child.is_empty());
        if !children.is_sorted_by(|left, right| left.0 < right.0) {
            children.sort_by(|left, right| left.0.cmp(&right.0));
            children.dedup_by(|later, first| later.0.cmp(&first.0).is_eq());
        }
        children.shrink_to_fit();
        Self { member, children }
    }

    /// A node that is in the set, with nothing below it.
    pub fn leaf() -> Self {
        Self { member: true, children: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        !self.member && self.children.is_empty()
    }

    pub fn has_children(&self) -> bool {
        !self.children.is_empty()
    }

    pub fn children(&self) -> impl Iterator<Item = (&Step, &FieldSet)> {
        self.children.iter().map(|(step, child)| (step, child))
    }

    fn position(&self, step: &Step) -> Result<usize, usize> {
        self.children.binary_search_by(|(at, _)| at.cmp(step))
    }

    pub fn child(&self, step: &Step) -> Option<&Self> {
        self.position(step).ok().map(|index| &self.children[index].1)
    }

    /// What is at and below a path.
    pub fn at(&self, path: &[Step]) -> Option<&Self> {
        path.iter().try_fold(self, |node, step| node.child(step))
    }

    pub fn contains(&self, path: &[Step]) -> bool {
        self.at(path).is_some_and(|node| node.member)
    }

    /// Quick only for paths that come in order.
    pub fn insert(&mut self, path: &[Step]) {
        let Some((step, rest)) = path.split_first() else { return self.member = true };
        let index = self.position(step).unwrap_or_else(|index| {
            self.children.insert(index, (step.clone(), Self::default()));
            index
        });
        self.children[index].1.insert(rest);
    }

    /// Removes a path and all that is below it.
    pub fn cut(&mut self, path: &[Step]) {
        let Some((step, rest)) = path.split_first() else { return *self = Self::default() };
        if let Ok(index) = self.position(step) {
            self.children[index].1.cut(rest);
            self.children.retain(|(_, child)| !child.is_empty());
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.member |= other.member;
        let mut ours = std::mem::take(&mut self.children).into_iter().peekable();
        self.children.reserve_exact(ours.len().max(other.children.len()));
        for (step, theirs) in &other.children {
            self.children.extend(std::iter::from_fn(|| ours.next_if(|(at, _)| at < step)));
            let twin = ours.next_if(|(at, _)| at <= step);
            let mut child = twin.unwrap_or_else(|| (step.clone(), Self::default()));
            child.1.add(theirs);
            self.children.push(child);
        }
        self.children.extend(ours);
    }

    pub fn subtract(&mut self, other: &Self) {
        self.member &= !other.member;
        let mut rest = other.children.as_slice();
        self.children.retain_mut(|(step, ours)| {
            if let Some(theirs) = advance(&mut rest, step) {
                ours.subtract(theirs);
            }
            !ours.is_empty()
        });
    }

    pub fn includes(&self, other: &Self) -> bool {
        let mut rest = self.children.as_slice();
        let has =
            |(step, theirs): &Child| advance(&mut rest, step).is_some_and(|it| it.includes(theirs));
        (self.member || !other.member) && other.children.iter().all(has)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let mut rest = other.children.as_slice();
        let shared = |(step, ours): &Child| {
            let both = ours.intersection(advance(&mut rest, step)?);
            (!both.is_empty()).then(|| (step.clone(), both))
        };
        let children = self.children.iter().filter_map(shared).collect();
        Self { member: self.member && other.member, children }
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::prelude::*;

    use super::*;

    #[test]
    fn the_operations_agree_with_plain_sets_of_paths() {
        let mut rng = SmallRng::seed_from_u64(1);
        let mut random = || -> (FieldSet, BTreeSet<Path>) {
            let (mut set, count) = (FieldSet::default(), rng.random_range(0..60));
            let path = |_| {
                let steps = 0..rng.random_range(0..3);
                steps.map(|_| Step::Index(rng.random_range(0..30))).collect::<Path>()
            };
            let paths: BTreeSet<_> = (0..count).map(path).collect();
            paths.iter().rev().for_each(|path| set.insert(path));
            (set, paths)
        };
        for _ in 0..300 {
            let ((left, ours), (right, theirs)) = (random(), random());
            let (mut sum, mut rest) = (left.clone(), left.clone());
            sum.add(&right);
            rest.subtract(&right);
            assert_eq!(sum.paths(), Vec::from_iter(&ours | &theirs));
            assert_eq!(left.includes(&right), ours.is_superset(&theirs));
            assert!(sum.includes(&right));
            assert_eq!(rest.paths(), Vec::from_iter(&ours - &theirs));
            assert_eq!(left.intersection(&right).paths(), Vec::from_iter(&ours & &theirs));
        }
    }
}
