//! Puts the server's refusals and warnings on the lines that they are about.

use foldhash::HashMap;

use super::{Mark, Row};
use crate::fieldpath::Step;
use crate::preview::Preview;

#[derive(Debug, Clone, PartialEq)]
pub struct Remark {
    pub is_refusal: bool,
    pub message: String,
}

/// A line takes one remark. That of a missing field goes to the nearest line above it.
pub fn place(rows: &mut [Row], preview: &Preview) {
    if preview.errors.is_empty() && preview.server_warnings.is_empty() {
        return;
    }
    // A list item has no line of its own, and goes by its first.
    let mut first_rows: HashMap<&[Step], usize> = HashMap::default();
    let (kept, removed): (Vec<_>, Vec<_>) =
        rows.iter().enumerate().partition(|(_, row)| row.mark != Mark::Removed);
    for (index, row) in kept.into_iter().chain(removed) {
        for length in 1..=row.path.len() {
            first_rows.entry(&row.path[..length]).or_insert(index);
        }
    }
    let refusals = preview.errors.iter().map(|problem| (true, problem));
    let warnings = preview.server_warnings.iter().map(|problem| (false, problem));
    let mut remarks = Vec::new();
    for (is_refusal, problem) in refusals.chain(warnings) {
        let mut lengths = (1..=problem.path.len()).rev();
        let Some((length, &index)) =
            lengths.find_map(|it| Some((it, first_rows.get(&problem.path[..it])?)))
        else {
            continue;
        };
        let missing: Vec<_> = problem.path[length..].iter().filter_map(Step::name).collect();
        let subject =
            if missing.is_empty() { String::new() } else { format!("{}: ", missing.join(".")) };
        remarks.push((index, Remark { is_refusal, message: subject + &problem.message() }));
    }
    for (index, remark) in remarks {
        rows[index].remark.get_or_insert(remark);
    }
}
