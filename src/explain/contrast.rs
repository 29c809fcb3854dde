//! One change in every mode, reduced to where the modes disagree.

use std::collections::{HashMap, HashSet};

use super::{Change, Explained, explain};
use crate::fieldpath::{Path, Step};
use crate::merge::managed::last_applied;
use crate::preview::pairing::Pair;
use crate::preview::{Mode, Options, Outcome};
use crate::schema::Schema;
use crate::value::Value;

/// What one mode leaves at a path.
#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    Unchanged,
    Absent,
    Holds(Value),
    /// The mode refuses the change before it gets this far.
    Unknown,
}

/// Modes that give the same answer.
#[derive(Debug)]
pub struct Column<'p> {
    pub modes: Vec<Mode>,
    /// That of the first of them.
    pub preview: &'p Explained,
    pub cells: Vec<Cell>,
}

#[derive(Debug)]
pub struct Contrast<'p> {
    pub paths: Vec<Path>,
    pub columns: Vec<Column<'p>>,
}

/// The change in each mode in which a server could get it.
pub fn in_all_modes(
    schema: &Schema,
    pair: &Pair,
    options: &Options,
    now: jiff::Timestamp,
) -> Vec<Explained> {
    let modes = Mode::fitting(&pair.change).into_iter().filter(|mode| match mode {
        Mode::Strategic | Mode::ClientSide => {
            schema.graph().has_patch_rules || schema.is_custom(pair.target.root)
        }
        _ => *mode != Mode::Structured,
    });
    let preview = |mode| explain(schema, pair, &Options { mode, ..options.clone() }, now);
    modes.map(preview).collect()
}

pub fn contrast(previews: &[Explained]) -> Contrast<'_> {
    let changes = |preview| -> HashMap<&[Step], &Change> {
        let Explained { explanation, .. }: &Explained = preview;
        explanation.changes.iter().map(|it| (it.path.as_slice(), it)).collect()
    };
    let by_path: Vec<_> = previews.iter().map(changes).collect();
    let cell = |index: usize, path: &[Step]| {
        let mut ancestors = (1..path.len()).filter_map(|end| by_path[index].get(&path[..end]));
        match by_path[index].get(path) {
            _ if previews[index].explanation.rows.is_empty() => Cell::Unknown,
            Some(change) => change.after.clone().map_or(Cell::Absent, Cell::Holds),
            None if ancestors.any(|it| it.after.is_none()) => Cell::Absent,
            None => Cell::Unchanged,
        }
    };
    // Only client-side apply writes its annotation, and that is no difference of substance.
    let mut seen = HashSet::from([last_applied::path()]);
    let mut paths: Vec<_> = (previews.iter().flat_map(|it| &it.explanation.changes))
        .filter(|change| seen.insert(change.path.clone()))
        .map(|change| change.path.clone())
        .collect();
    paths.retain(|path| {
        let cells = (0..previews.len()).map(|index| cell(index, path));
        let known: Vec<_> = cells.filter(|cell| *cell != Cell::Unknown).collect();
        known.iter().any(|cell| *cell != known[0])
    });

    let mut columns: Vec<Column> = Vec::new();
    for (index, preview) in previews.iter().enumerate() {
        let cells: Vec<_> = paths.iter().map(|path| cell(index, path)).collect();
        let same = |it: &&mut Column| {
            let same_errors =
                preview.outcome != Outcome::Invalid || it.preview.errors == preview.errors;
            it.cells == cells && it.preview.outcome == preview.outcome && same_errors
        };
        match columns.iter_mut().find(same) {
            Some(column) => column.modes.push(preview.options.mode),
            None => columns.push(Column { modes: vec![preview.options.mode], preview, cells }),
        }
    }
    Contrast { paths, columns }
}
