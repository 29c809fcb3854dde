//! The paths that the glossary's phrases lead to.

use std::cmp::Reverse;

use super::glossary;
use super::index::Index;
use super::score::{Query, Scored};

/// How many of the glossary's rows are looked up in the schema.
const BEST_ROWS: usize = 80;
/// What a row gains for each word of the query, past the first, that one phrase has.
const TOGETHER: f32 = 22.0;
/// What it gains if the query has all of that phrase.
const WHOLE_PHRASE: f32 = 30.0;

/// A phrase of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Phrase {
    pub row: usize,
    number: usize,
}

impl Phrase {
    pub fn text(self) -> &'static str {
        glossary::rows()[self.row].phrase(self.number)
    }
}

impl Index {
    /// Every path at which a row holds: its fields, below its type or a CRD's copy of that.
    pub(super) fn entries_of_row(&self, row: usize) -> &[usize] {
        self.rows[row].get_or_init(|| {
            let names: Vec<_> = glossary::rows()[row].path.rsplit('.').collect();
            let (start, fields) = (names[names.len() - 1], &names[..names.len() - 1]);
            let holds = |&entry: &usize| {
                let mut trail = self.paths.trail(entry);
                let is_start = |entry: usize| match self.paths.member(entry).type_name {
                    Some(name) if self.paths.parent(entry).is_some() => {
                        self.paths.names[name as usize].text == start
                    }
                    _ => self.paths.parent(entry).is_none() && self.paths.name(entry).text == start,
                };
                fields
                    .iter()
                    .all(|field| trail.next().is_some_and(|it| self.paths.name(it).text == *field))
                    && trail.next().is_some_and(is_start)
            };
            self.entries_called(names[0]).filter(holds).collect()
        })
    }
}

impl Query {
    /// The best path of each of the rows that match best.
    pub fn best_of_glossary(
        &self,
        index: &Index,
        favour: impl Fn(usize) -> Option<i32>,
    ) -> Vec<Scored> {
        let evidence = |row: usize| {
            let qualities = self.terms.iter().zip(&self.weights);
            qualities
                .map(|(term, weight)| f32::from(term.in_glossary(row).quality) * weight)
                .sum::<f32>() as i32
        };
        let mut rows: Vec<_> =
            (0..glossary::rows().len()).map(|row| (evidence(row), row)).collect();
        rows.retain(|&(evidence, _)| evidence > 0);
        rows.sort_unstable_by_key(|&(evidence, row)| (Reverse(evidence), row));
        let best = |&(_, row): &(i32, usize)| {
            let (phrase, bonus) = self.best_phrase(row);
            let scored = index.entries_of_row(row).iter().filter_map(|&entry| {
                let score = favour(entry)? + bonus + self.score_by_row(index, entry, row);
                Some(Scored { score, entry, phrase: Some(phrase) })
            });
            scored.min_by_key(|it| (Reverse(it.score), it.entry))
        };
        rows.iter().take(BEST_ROWS).filter_map(best).collect()
    }

    /// The row's phrase that has most of the query, and what the row gains by that.
    fn best_phrase(&self, row: usize) -> (Phrase, i32) {
        let mut best = (0.0, 0, 0.0);
        for (number, &length) in glossary::rows()[row].lengths.iter().enumerate() {
            let (mut count, mut sum, mut heaviest) = (0.0, 0.0, 0.0_f32);
            for (term, weight) in self.terms.iter().zip(&self.weights) {
                let mention = term.in_glossary(row);
                if mention.phrases >> number & 1 == 1 {
                    let share =
                        if mention.literal >> number & 1 == 1 { 1.0 } else { glossary::SYNONYM };
                    let weight = weight * share;
                    (count, sum, heaviest) = (count + share, sum + weight, heaviest.max(weight));
                }
            }
            let covered = (count / f32::from(length.max(1))).min(1.0);
            let bonus =
                TOGETHER * (sum - heaviest) + WHOLE_PHRASE * covered * covered * heaviest.min(1.0);
            if sum + covered > best.0 {
                (best.0, best.1) = (sum + covered, number);
            }
            best.2 = bonus.max(best.2);
        }
        (Phrase { row, number: best.1 }, best.2 as i32)
    }
}
