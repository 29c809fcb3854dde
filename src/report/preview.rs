//! A preview: its verdict, its diff, and its warnings.

use std::collections::BTreeSet;

use ratatui::style::Style;

use super::text::{self, Line, Span, count, span};
use super::{reason, theme};
use crate::explain::{Explained, Mark, Remark, Row, Shown, Warning, fold};
use crate::fieldpath;
use crate::preview::{Action, Mode, Outcome};
use crate::value::secret::MASK;

/// Whether a Secret's values are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Secrets {
    Masked,
    Shown,
}

impl Secrets {
    pub fn toggled(self) -> Self {
        if self == Self::Shown { Self::Masked } else { Self::Shown }
    }
}

pub fn outcome(outcome: Outcome) -> Span {
    let style = if outcome == Outcome::Applied { theme::GOOD } else { theme::BAD };
    // Nothing has been sent.
    span(if outcome == Outcome::Applied { "would apply" } else { outcome.name() }, style.bold())
}

/// `server-side apply by ci, forced`.
pub fn method(preview: &Explained) -> String {
    let options = &preview.options;
    let mut method = options.mode_title().to_owned();
    if options.mode != Mode::Structured {
        method += &format!(" by {}", options.manager_name(preview.creates));
    }
    method.extend(options.subresource.map(|it| format!(" to {}", it.name())));
    method.extend((options.force && options.mode == Mode::ServerSide).then_some(", forced"));
    method.extend((options.migrate && options.mode == Mode::ServerSide).then_some(", migrating"));
    method
}

/// `2 changes, 1 warning`.
pub fn tally(preview: &Explained) -> String {
    let mut tally = match (preview.outcome, preview.explanation.changes.len()) {
        (Outcome::Conflict, _) => count(preview.conflicts.len(), "field") + " contested",
        (Outcome::Invalid, _) => count(preview.errors.len(), "error"),
        _ if preview.action == Action::Delete => "deleted".into(),
        _ if preview.creates => "a new object".into(),
        (_, 0) => "no change".into(),
        (_, changes) => count(changes, "change"),
    };
    tally.extend(preview.restarts_pods.then_some(", pods restart"));
    let warnings = preview.explanation.warnings.len();
    tally.extend((warnings > 0).then(|| format!(", {}", count(warnings, "warning"))));
    tally
}

/// The summary line of one object.
pub fn summary(preview: &Explained) -> Line {
    Line::from(vec![
        span(format!("{}: ", preview.target), theme::STRONG),
        outcome(preview.outcome),
        span(format!(", {}", tally(preview)), theme::PLAIN),
        span(format!(" ({})", method(preview)), theme::FAINT),
    ])
}

fn look(mark: Mark) -> (&'static str, Style) {
    match mark {
        Mark::Same => ("  ", theme::PLAIN),
        Mark::Added => ("+ ", theme::GOOD),
        Mark::Removed => ("- ", theme::BAD),
        Mark::Modified => ("~ ", theme::CHANGED),
        Mark::Conflict => ("✗ ", theme::ALARM),
    }
}

fn remark_look(remark: &Remark) -> (&'static str, Style) {
    if remark.is_refusal { ("✗ ", theme::ALARM) } else { ("! ", theme::WARNING) }
}

/// The server's remark on a row, to follow it.
pub fn remark(row: &Row) -> Option<Span> {
    let remark = row.remark.as_ref()?;
    let style = if remark.is_refusal { theme::BAD } else { theme::CHANGED };
    Some(span(format!("  ← {}", remark.message), style))
}

/// One row as YAML.
pub fn yaml(row: &Row, secrets: Secrets) -> Line {
    let style = look(row.mark).1;
    let shown = |value: &str| {
        if row.is_secret && secrets == Secrets::Masked { MASK.to_owned() } else { value.into() }
    };
    let lead = row.masked_lead.as_ref().filter(|_| secrets == Secrets::Masked).unwrap_or(&row.lead);
    let mut line = text::line(lead, if row.mark == Mark::Same { theme::TYPE } else { style });
    line.extend(row.old.iter().map(|old| span(format!(" {} →", shown(old)), style)));
    line.extend((!row.value.is_empty()).then(|| span(format!(" {}", shown(&row.value)), style)));
    line.extend(row.aside.iter().map(|aside| span(format!(" ({aside})"), theme::FAINT)));
    line
}

/// One row of a diff, behind its sign.
pub fn diff_row(row: &Row, secrets: Secrets) -> Line {
    let (sign, style) = row.remark.as_ref().map_or(look(row.mark), remark_look);
    [span(sign, style)].into_iter().chain(yaml(row, secrets).spans).collect()
}

pub fn fold_row(rows: &[Row]) -> Line {
    let indent = rows.iter().map(|row| row.lead.len() - row.lead.trim_start().len()).min();
    let label =
        format!("  {:1$}⋯ {2}", "", indent.unwrap_or(0), count(rows.len(), "unchanged line"));
    text::line(label, theme::FAINT)
}

/// Errors, conflicts and warnings: what the user has to act on.
pub fn findings(preview: &Explained, width: usize) -> Vec<Line> {
    [refusals, warnings].into_iter().flat_map(|part| part(preview, width)).collect()
}

pub fn refusals(preview: &Explained, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut add = |label: &str, style, body: String| {
        lines.extend(text::wrap(span(label, style), &body, theme::PLAIN, width));
    };
    for error in &preview.errors {
        add("✗ ", theme::ALARM, error.to_string());
    }
    for same in preview.conflicts.chunk_by(|left, right| left.manager == right.manager) {
        let fields: Vec<_> = same.iter().map(|it| fieldpath::show(&it.path)).collect();
        let owner = same[0].manager.to_string();
        add(
            "✗ ",
            theme::ALARM,
            format!("Conflict with {owner} on {}. {}", fields.join(", "), reason::ways_out(&owner)),
        );
    }
    lines
}

pub fn warnings(preview: &Explained, width: usize) -> Vec<Line> {
    let lines = |warning: &Warning| {
        let body = format!(
            "{}: {}: {}",
            warning.code.name(),
            fieldpath::show(&warning.path),
            warning.message
        );
        text::wrap(span("! ", theme::WARNING), &body, theme::PLAIN, width)
    };
    preview.explanation.warnings.iter().flat_map(lines).collect()
}

/// The whole preview, as the `preview` command prints it.
pub fn report(preview: &Explained, secrets: Secrets, width: usize) -> Vec<Line> {
    let rows = &preview.explanation.rows;
    let mut lines = vec![summary(preview)];
    let mut told = String::new();
    let shown = if !preview.is_removed && rows.iter().any(Row::is_notable) {
        fold(rows)
    } else {
        Vec::new()
    };
    for part in shown {
        let Shown::Row(index) = part else {
            lines.push(fold_row(&rows[part.rows()]));
            continue;
        };
        let row = &rows[index];
        let mut line = diff_row(row, secrets);
        // In a new object every line is new, and only the server's own need a word.
        let needs_sentence =
            !preview.creates && matches!(row.mark, Mark::Added | Mark::Removed | Mark::Modified);
        line.extend(reason::tag(row).map(|tag| span(format!("  # {tag}"), theme::FAINT)));
        lines.push(line);
        let why = needs_sentence.then(|| reason::why(preview, row));
        if let Some(why) = why.filter(|why| *why != told) {
            let indent = row.lead.len() - row.lead.trim_start().len();
            let label = span(format!("  {:1$}↳ ", "", indent.min(width / 3)), theme::FAINT);
            lines.extend(text::wrap(label, &why, theme::FAINT, width));
            told = why;
        }
    }
    lines.extend(findings(preview, width));
    lines
}

/// The column in which an object's rows have their managers.
pub struct Margin {
    /// Sorted. Each has the colour of its index.
    managers: Vec<String>,
    width: usize,
}

impl Margin {
    pub fn new(rows: &[Row], widest: usize) -> Self {
        let managers: BTreeSet<_> = rows.iter().flat_map(|row| row.owners.iter()).collect();
        let mut margin = Self { managers: managers.into_iter().cloned().collect(), width: 0 };
        let changes = rows.chunk_by(|left, right| left.owners == right.owners);
        margin.width =
            changes.map(|it| margin.owners(&it[0]).width()).max().unwrap_or(0).min(widest);
        margin
    }

    fn owners(&self, row: &Row) -> Line {
        super::manifest::owners(&row.owners, &self.managers)
    }

    pub fn line(&self, row: &Row, secrets: Secrets) -> Line {
        let gap = text::spaces(if self.width > 0 { 2 } else { 0 });
        [text::cell(self.owners(row), self.width), vec![gap], yaml(row, secrets).spans]
            .concat()
            .into()
    }
}
