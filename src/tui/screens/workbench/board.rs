//! What the merge screen shows of one object. The board is computed once for each change of the
//! session, and how it is looked at never touches it.

use std::cell::OnceCell;

use super::directory::Directory;
use crate::explain::contrast::in_all_modes;
use crate::explain::{self, Explained, Row, Shown, fold};
use crate::preview::pairing::Pair;
use crate::preview::session::Session;
use crate::report::preview::{Margin, Secrets};
use crate::report::{contrast, preview};
use crate::tui::widgets::Wrapped;

/// The most columns that owners may take beside the live object.
const OWNER_MARGIN: usize = 18;

pub struct Board {
    pub pair: Pair,
    pub preview: Explained,
    all_modes: OnceCell<Vec<Explained>>,
    pub live: Listing,
    pub change: Listing,
    /// The result's rows: all of them, and with the unchanged ones folded.
    results: [Folding; 2],
}

pub struct Listing {
    pub rows: Vec<Row>,
    pub margin: Margin,
    pub directory: Directory,
}

pub struct Folding {
    pub lines: Vec<Shown>,
    pub directory: Directory,
}

/// The user's choices of what to see.
#[derive(Clone, Copy)]
pub struct Look {
    pub secrets: Secrets,
    pub is_folded: bool,
    pub all_modes: bool,
}

/// The board's long texts, as they were last laid out. There can be thousands of refusals.
#[derive(Default)]
pub struct Texts {
    pub contrast: Wrapped,
    pub refusals: Wrapped,
    pub warnings: Wrapped,
}

impl Listing {
    fn new(rows: Vec<Row>) -> Self {
        let directory = Directory::new(rows.iter().map(|row| row.path.as_slice()));
        Self { margin: Margin::new(&rows, OWNER_MARGIN), directory, rows }
    }
}

impl Folding {
    fn new(rows: &[Row], is_folded: bool) -> Self {
        let lines = match is_folded && rows.iter().any(Row::is_notable) {
            true => fold(rows),
            false => (0..rows.len()).map(Shown::Row).collect(),
        };
        let path_of = |shown: &Shown| match *shown {
            Shown::Row(index) => rows[index].path.as_slice(),
            Shown::Fold(_) => &[],
        };
        Self { directory: Directory::new(lines.iter().map(path_of)), lines }
    }
}

impl Board {
    pub fn new(session: &Session, pair: Pair) -> Self {
        let schema = &*session.schema;
        let preview = explain::explain(schema, &pair, session.options(), jiff::Timestamp::now());
        // Unreadable managedFields are the preview's to report.
        let owned = |live| {
            explain::owners(schema, &pair.target, live)
                .unwrap_or_else(|_| explain::listing(schema, &pair.target, live))
        };
        let mut change = explain::listing(schema, &pair.target, &pair.change);
        // A change that the server cannot even read has no result to point into.
        if preview.explanation.rows.is_empty() {
            explain::place_remarks(&mut change, &preview);
        }
        Self {
            all_modes: OnceCell::new(),
            live: Listing::new(pair.live.as_ref().map(owned).unwrap_or_default()),
            change: Listing::new(change),
            results: [false, true]
                .map(|is_folded| Folding::new(&preview.explanation.rows, is_folded)),
            preview,
            pair,
        }
    }

    pub fn all_modes(&self, session: &Session) -> &[Explained] {
        self.all_modes.get_or_init(|| {
            in_all_modes(&session.schema, &self.pair, session.options(), jiff::Timestamp::now())
        })
    }

    pub fn has_all_modes(&self) -> bool {
        self.all_modes.get().is_some()
    }

    /// The texts that the next frame needs, if it is as wide as the last.
    pub fn lay_out(&self, session: &Session, look: Look, width: usize) -> Texts {
        let mut texts = Texts::default();
        let all_modes = look.all_modes.then(|| self.all_modes(session));
        match all_modes {
            _ if width == 0 => {}
            Some(all) => {
                _ = texts.contrast.at(width, |it| contrast::side_by_side(all, look.secrets, it))
            }
            None if self.preview.explanation.rows.is_empty() => {}
            None => {
                texts.refusals.at(width, |it| preview::refusals(&self.preview, it));
                texts.warnings.at(width, |it| preview::warnings(&self.preview, it));
            }
        }
        texts
    }

    pub fn result(&self, look: Look) -> &Folding {
        &self.results[usize::from(look.is_folded)]
    }

    /// The result's row for the same path, be it folded away.
    pub fn counterpart(&self, row: &Row) -> Option<&Row> {
        let [unfolded, _] = &self.results;
        let nearest = self.preview.explanation.rows.get(unfolded.directory.nearest(&row.path));
        nearest.filter(|it| it.path == row.path)
    }

    /// `None` for a fold.
    pub fn result_row(&self, look: Look, index: usize) -> Option<&Row> {
        match self.result(look).lines.get(index)? {
            Shown::Row(row) => self.preview.explanation.rows.get(*row),
            Shown::Fold(_) => None,
        }
    }
}
