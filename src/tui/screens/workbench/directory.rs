//! Finds the row for a path without going through all rows, which every move would otherwise do.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::fieldpath::Step;

/// The first row at or below each path. Paths are kept as hashes: a rare mix-up only moves a cursor.
pub struct Directory(HashMap<u64, usize>);

/// The hash of each start of the path, the shortest first.
fn starts(path: &[Step]) -> impl Iterator<Item = u64> {
    path.iter().scan(0, |hash, step| {
        *hash = FixedState::default().hash_one((*hash, step));
        Some(*hash)
    })
}

impl Directory {
    pub fn new<'r>(paths: impl Iterator<Item = &'r [Step]>) -> Self {
        let mut firsts = HashMap::default();
        for (row, path) in paths.enumerate() {
            starts(path).for_each(|start| _ = firsts.entry(start).or_insert(row));
        }
        Self(firsts)
    }

    /// The first of the rows that share the most with the path.
    pub fn nearest(&self, path: &[Step]) -> usize {
        starts(path).map_while(|start| self.0.get(&start)).last().copied().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use crate::fieldpath::fields;

    #[test]
    fn a_path_leads_to_its_row_or_to_its_nearest_parent() {
        let paths = [&["a"][..], &["b"], &["b", "a"], &["b", "c"], &["b", "c"]].map(fields);
        let directory = super::Directory::new(paths.iter().map(Vec::as_slice));
        let nearest =
            [&["b", "c"][..], &["b", "x", "a"], &["c"]].map(|it| directory.nearest(&fields(it)));
        assert_eq!(nearest, [3, 1, 0]);
    }
}
