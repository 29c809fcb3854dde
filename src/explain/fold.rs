//! Hides the lines of a result that say nothing about the change.

use std::ops::Range;

use super::{Mark, Reason, Row};
use crate::fieldpath::Step;
use crate::merge::managed::last_applied;

/// A fold takes a line itself, so shorter runs are not worth one.
const SHORTEST_FOLD: usize = 2;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Shown {
    Row(usize),
    Fold(Range<usize>),
}

impl Shown {
    pub fn rows(&self) -> Range<usize> {
        match self {
            Self::Row(index) => *index..index + 1,
            Self::Fold(range) => range.clone(),
        }
    }
}

impl Row {
    /// Whether it changed, or stayed for a reason worth telling.
    pub fn is_notable(&self) -> bool {
        self.mark != Mark::Same
            || self.remark.is_some()
            || self.reason.as_ref().is_some_and(Reason::is_notable)
    }

    /// Whether it is kubectl's own annotation, which changes with every client-side apply.
    pub fn is_bookkeeping(&self) -> bool {
        last_applied::path().starts_with(&self.path)
    }

    /// The path of what this line opens: for the first line of a list's item, that item.
    fn scope(&self) -> &[Step] {
        let opens_item = self.lead.trim_start().starts_with("- ");
        &self.path[..self.path.len() - usize::from(opens_item)]
    }
}

/// Keeps the notable rows and the rows that open what they stand in.
pub fn fold(rows: &[Row]) -> Vec<Shown> {
    let mut next: Option<&Row> = None;
    let mut kept = vec![false; rows.len()];
    for (index, row) in rows.iter().enumerate().rev() {
        let opens = |next: &Row| next.path.starts_with(row.scope()) && next.lead != row.lead;
        let is_text = row.lead.trim().is_empty();
        kept[index] = row.is_notable() || !is_text && next.is_some_and(opens);
        next = if kept[index] { Some(row) } else { next };
    }
    let (mut shown, mut start) = (Vec::new(), 0);
    for run in kept.chunk_by(bool::eq) {
        let range = start..start + run.len();
        start = range.end;
        if run[0] || run.len() < SHORTEST_FOLD {
            shown.extend(range.map(Shown::Row));
        } else {
            shown.push(Shown::Fold(range));
        }
    }
    shown
}
