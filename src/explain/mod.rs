//! A preview line by line: what changed, why, and what the user may not have meant.

pub mod contrast;
mod fold;
mod reason;
mod remarks;
mod rows;
mod rules;
mod spot;
#[cfg(test)]
mod tests;
mod warnings;
mod why;

pub use fold::{Shown, fold};
pub use reason::{Cause, Matching, Reason, Removal, Replacement, subject};
pub use remarks::{Remark, place as place_remarks};
pub use rows::{Mark, Row};
pub use warnings::Warning;

use self::rows::Rows;
use self::spot::{Sides, Spot};
use self::why::Reasons;
use crate::fieldpath::{Path, Step, within};
use crate::merge::managed::{Managers, Owners};
use crate::merge::typed::{Form, form};
use crate::preview::pairing::{Pair, Target};
use crate::preview::request::{Record, Request, split_managers};
use crate::preview::{self, Options, Preview};
use crate::schema::{Node, Schema};
use crate::validation::Problem;
use crate::value::secret::Secrecy;
use crate::value::{self, Value};

/// One value that differs: a scalar, an atomic value, or a whole item of a list.
#[derive(Debug, Clone)]
pub struct Change {
    pub path: Path,
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub reason: Reason,
}

#[derive(Debug, Clone, Default)]
pub struct Explanation {
    /// The result as YAML, with the lines that it lost still in their places.
    pub rows: Vec<Row>,
    pub changes: Vec<Change>,
    pub warnings: Vec<Warning>,
    /// Who sends the change.
    pub writer: String,
}

/// A preview, with its explanation.
#[derive(Debug, Clone)]
pub struct Explained {
    pub preview: Preview,
    /// For a refused change, what it would have done, as far as that is known.
    pub explanation: Explanation,
}

impl std::ops::Deref for Explained {
    type Target = Preview;

    fn deref(&self) -> &Preview {
        &self.preview
    }
}

/// Previews a change, and explains the outcome.
pub fn explain(schema: &Schema, pair: &Pair, options: &Options, now: jiff::Timestamp) -> Explained {
    let request = Request::new(schema, pair, options, now);
    let (mut preview, record) = preview::trace(&request);
    let mut explanation = explanation(&request, &record);
    preview.take_object(record);
    explanation.warnings.extend(preview.server_warnings.iter().map(Warning::of_server));
    if let Some(live) = pair.live.as_ref().filter(|_| preview.action == preview::Action::Delete) {
        explanation.rows = listing(schema, &pair.target, live);
        explanation.rows.iter_mut().for_each(|row| row.mark = Mark::Removed);
    }
    remarks::place(&mut explanation.rows, &preview);
    Explained { preview, explanation }
}

/// An object's lines, each with its managers.
pub fn owners(schema: &Schema, target: &Target, object: &Value) -> Result<Vec<Row>, Problem> {
    let root = schema.node(target.root);
    let (object, managers) = split_managers(root, object)?;
    Ok(owned_rows(root, &object, &managers, target.secrecy()))
}

/// The lines of a change as it was written.
pub fn listing(schema: &Schema, target: &Target, change: &Value) -> Vec<Row> {
    owned_rows(schema.node(target.root), change, &Managers::default(), target.secrecy())
}

fn explanation(request: &Request, record: &Record) -> Explanation {
    let Some(result) = &record.result else {
        return Explanation::default();
    };
    let sides = Sides {
        before: record.live.as_ref(),
        after: Some(result),
        stated: record.stated.as_ref(),
        merged: record.merged.as_ref(),
        last_applied: record.last_applied.as_ref(),
    };
    let mut walk = Walk {
        reasons: Reasons::new(request, record),
        rows: Rows::new(request.pair.target.secrecy()),
        found: Explanation { writer: request.writer.manager.to_string(), ..Explanation::default() },
    };
    let root = Spot::root(request.endpoint.root, sides, request.pair.target.secrecy());
    walk.children(&root, &mut Path::new(), Above::default());
    walk.found.warnings.extend(walk.reasons.migration_warning());
    Explanation { rows: walk.rows.finish(), ..walk.found }
}

/// What a value inherits from those above it.
#[derive(Clone, Copy, Default)]
struct Above<'r> {
    /// The length of the path of the atomic value that it is part of.
    atomic_depth: Option<usize>,
    /// Why a list or map above it was replaced or removed whole.
    reason: Option<&'r Reason>,
    /// It is part of a change that is already listed.
    is_listed: bool,
    /// It is part of something that a warning already names.
    is_warned: bool,
}

struct Walk<'r> {
    reasons: Reasons<'r>,
    rows: Rows,
    found: Explanation,
}

impl Walk<'_> {
    fn children(&mut self, parent: &Spot, path: &mut Path, above: Above) {
        let children = parent.children();
        self.found.warnings.extend(self.reasons.leftovers(parent, path, &children));
        for (step, child) in children {
            within(path, step, |path| self.visit(&child, parent, path, above));
        }
    }

    fn visit(&mut self, spot: &Spot, parent: &Spot, path: &mut Path, mut above: Above) {
        if is_bookkeeping(path) {
            return;
        }
        let owned = ..above.atomic_depth.unwrap_or(path.len());
        let reason = self.reasons.reason(spot, parent, path, &path[owned], above.reason);
        let is_key_hidden =
            path.last().and_then(Step::name).is_some_and(|key| parent.secrecy.hides_key(key));
        if !above.is_warned && !is_key_hidden {
            let warning = self.reasons.warning(spot, parent, path);
            above.is_warned = warning.as_ref().is_some_and(Warning::covers_children);
            self.found.warnings.extend(warning);
        }
        let Sides { before, after, .. } = spot.sides;
        if before.is_none() && after.is_none() {
            return;
        }
        let is_item = !matches!(path.last(), Some(Step::Field(_)));
        let is_whole = spot.is_leaf() || is_item && (before.is_none() || after.is_none());
        if !above.is_listed && (before != after && is_whole || spot.is_reordered()) {
            above.is_listed = is_whole;
            self.found.changes.push(Change {
                path: path.clone(),
                before: before.cloned(),
                after: after.cloned(),
                reason: reason.clone(),
            });
        }
        if spot.is_atomic() {
            above.atomic_depth.get_or_insert(path.len());
        }
        let above = Above {
            reason: reason.cause.explains_children().then_some(&reason).or(above.reason),
            ..above
        };
        let annotate = |row: &mut Row| self.reasons.annotate(row, &path[owned], &reason);
        let first_row = self.rows.len();
        if self.rows.open(spot, path, annotate) {
            self.children(spot, path, above);
            self.rows.close();
        }
        // An item has no line of its own, so its first line speaks for it.
        if is_item
            && reason.is_notable()
            && let Some(row) = self.rows.get_mut(first_row)
        {
            self.reasons.annotate(row, &path[owned], &reason);
        }
    }
}

/// Metadata that the server keeps for itself, and that would only clutter the screen.
fn is_bookkeeping(path: &[Step]) -> bool {
    let hidden =
        ["creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid"];
    matches!(path, [Step::Field(parent), Step::Field(name)]
        if parent == "metadata" && hidden.contains(&name.as_str()))
}

/// The lines of one document, each with its managers.
fn owned_rows(root: Node, document: &Value, managers: &Managers, secrecy: Secrecy) -> Vec<Row> {
    fn list(
        parent: &Spot,
        path: &mut Path,
        atomic: Option<usize>,
        owners: &Owners,
        rows: &mut Rows,
    ) {
        for (step, spot) in parent.children() {
            within(path, step, |path| {
                let group = owners.of(&path[..atomic.unwrap_or(path.len())]);
                let annotate = |row: &mut Row| row.owners = group.names.clone();
                if !is_bookkeeping(path) && rows.open(&spot, path, annotate) {
                    let atomic = atomic.or(spot.is_atomic().then_some(path.len()));
                    list(&spot, path, atomic, owners, rows);
                    rows.close();
                }
            });
        }
    }
    let sides = Sides { before: Some(document), after: Some(document), ..Sides::default() };
    let mut rows = Rows::new(secrecy);
    list(
        &Spot::root(root, sides, secrecy),
        &mut Path::new(),
        None,
        &Owners::new(managers),
        &mut rows,
    );
    rows.finish()
}

impl Spot<'_> {
    /// Whether it is a list or map that is owned as one.
    fn is_atomic(&self) -> bool {
        let nested = self
            .sides
            .after
            .into_iter()
            .chain(self.sides.before)
            .find(|it| value::is_container(it));
        nested.is_some_and(|value| self.node.is_none_or(|node| form(node, value) == Form::Leaf))
    }

    /// Whether nothing below it changes by itself.
    fn is_leaf(&self) -> bool {
        self.is_atomic() || !self.is_nested()
    }
}
