//! What the merge screen shows of one object, computed once for each change of the session.

use super::directory::Directory;
use crate::explain::contrast::in_all_modes;
use crate::explain::{self, Explained};
use crate::explain::{Row, Shown, fold};
use crate::preview::pairing::Pair;
use crate::preview::session::Session;
use crate::report::preview::{self, Secrets};
use crate::report::text::Line;
use crate::tui::widgets::Wrapped;
use crate::value::ReadError;

/// The most columns that owners may take beside the live object.
const OWNER_MARGIN: usize = 18;

pub struct Board {
    pub pair: Pair,
    pub preview: Explained,
    /// Empty unless the modes are shown side by side.
    pub all_modes: Vec<Explained>,
    pub live: Listing,
    pub change: Listing,
    /// The result's rows, some of them folded.
    pub result: Vec<Shown>,
    /// Of `result`, and of all the rows that it stands for.
    pub shown: Directory,
    unfolded: Directory,
    pub contrast: Wrapped,
    /// The errors and conflicts, and the warnings. There can be thousands.
    pub refusals: Wrapped,
    pub warnings: Wrapped,
}

pub struct Listing {
    pub rows: Vec<Row>,
    pub lines: Vec<Line>,
    pub directory: Directory,
}

/// The user's choices of what to see.
#[derive(Clone, Copy)]
pub struct Look {
    pub secrets: Secrets,
    pub is_folded: bool,
    pub all_modes: bool,
}

impl Board {
    pub fn new(
        session: &Session,
        pair: Result<Pair, ReadError>,
        look: Look,
    ) -> Result<Self, ReadError> {
        let (schema, pair, now) = (&*session.schema, pair?, jiff::Timestamp::now());
        let preview = explain::explain(schema, &pair, session.options(), now);
        let listing = |rows: Vec<Row>| Listing {
            lines: preview::owned_rows(&rows, look.secrets, OWNER_MARGIN),
            directory: Directory::new(rows.iter().map(|row| row.path.as_slice())),
            rows,
        };
        // Unreadable managedFields are the preview's to report.
        let owned = |live| {
            explain::owners(schema, &pair.target, live)
                .unwrap_or_else(|_| explain::listing(schema, &pair.target, live))
        };
        let rows = &preview.explanation.rows;
        let result = match look.is_folded && rows.iter().any(Row::is_notable) {
            true => fold(rows),
            false => (0..rows.len()).map(Shown::Row).collect(),
        };
        let path_of = |shown: &Shown| match *shown {
            Shown::Row(index) => rows[index].path.as_slice(),
            Shown::Fold(_) => &[],
        };
        Ok(Self {
            all_modes: if look.all_modes {
                in_all_modes(schema, &pair, session.options(), now)
            } else {
                Vec::new()
            },
            live: listing(pair.live.as_ref().map(owned).unwrap_or_default()),
            change: listing(explain::listing(schema, &pair.target, &pair.change)),
            shown: Directory::new(result.iter().map(path_of)),
            unfolded: Directory::new(rows.iter().map(|row| row.path.as_slice())),
            result,
            contrast: Wrapped::default(),
            refusals: Wrapped::default(),
            warnings: Wrapped::default(),
            preview,
            pair,
        })
    }

    /// The result's row for the same path, be it folded away.
    pub fn counterpart(&self, row: &Row) -> Option<&Row> {
        let nearest = self.preview.explanation.rows.get(self.unfolded.nearest(&row.path));
        nearest.filter(|it| it.path == row.path)
    }

    /// `None` for a fold.
    pub fn result_row(&self, index: usize) -> Option<&Row> {
        match self.result.get(index)? {
            Shown::Row(row) => self.preview.explanation.rows.get(*row),
            Shown::Fold(_) => None,
        }
    }
}
