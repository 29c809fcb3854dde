//! The table of a whole deploy: one line for each object.

use ratatui::style::Style;

use super::text::{self, Line, count, span};
use super::theme;
use crate::fieldpath;
use crate::preview::{Action, Brief, Outcome};
use crate::value::ReadError;

type Row = Result<Brief, ReadError>;

/// In the order of the tally.
const WORDS: [(&str, &str, Style); 7] = [
    ("refused", "✗", theme::ALARM),
    ("conflict", "✗", theme::ALARM),
    ("unread", "✗", theme::ALARM),
    ("create", "+", theme::GOOD),
    ("change", "~", theme::CHANGED),
    ("delete", "-", theme::BAD),
    ("none", " ", theme::FAINT),
];

fn word(row: &Row) -> &'static str {
    match row {
        Err(_) => "unread",
        Ok(Brief { outcome: Outcome::Invalid, .. }) => "refused",
        Ok(Brief { outcome: Outcome::Conflict, .. }) => "conflict",
        Ok(brief) => brief.action.name(),
    }
}

/// `1 refused, 2 change, 5 none`.
pub fn tally(rows: &[Row]) -> String {
    let counts =
        WORDS.iter().map(|(name, ..)| (rows.iter().filter(|it| word(it) == *name).count(), name));
    let parts: Vec<_> =
        counts.filter(|it| it.0 > 0).map(|(count, name)| format!("{count} {name}")).collect();
    format!("{}: {}", count(rows.len(), "object"), parts.join(", "))
}

/// What becomes of it, its kind, its name, and what matters most about it.
pub fn cells(row: &Row) -> [Line; 4] {
    let (name, sign, style) = WORDS.into_iter().find(|it| it.0 == word(row)).unwrap_or(WORDS[0]);
    let action = text::line(format!("{sign} {name}"), style);
    let Ok(brief) = row else {
        let error = row.as_ref().err().map(ToString::to_string).unwrap_or_default();
        return [action, Line::default(), Line::default(), text::line(error, theme::PLAIN)];
    };
    let within = brief.target.namespace.as_ref().map(|it| span(format!("{it}/"), theme::FAINT));
    let name = within.into_iter().chain([span(&brief.target.name, theme::STRONG)]).collect();
    let mut remarks = Vec::new();
    remarks.extend(brief.restarts_pods.then(|| "pods restart".into()));
    remarks.extend(
        (brief.is_removed && brief.action == Action::None).then(|| "not in the manifests".into()),
    );
    remarks.extend(
        brief.errors.first().map(|it| format!("{}: {}", fieldpath::show(&it.path), it.rule)),
    );
    remarks.extend(
        brief
            .conflicts
            .first()
            .map(|it| format!("{} owns {}", it.manager, fieldpath::show(&it.path))),
    );
    let more = (brief.errors.len() + brief.conflicts.len()).saturating_sub(1);
    remarks.extend((more > 0).then(|| format!("and {more} more")));
    remarks.extend(
        (!brief.server_warnings.is_empty()).then(|| count(brief.server_warnings.len(), "warning")),
    );
    [
        action,
        text::line(&brief.target.kind, theme::TYPE),
        name,
        text::line(remarks.join(", "), theme::PLAIN),
    ]
}

pub fn table(rows: &[Row]) -> Vec<Line> {
    let mut lines = vec![text::line(tally(rows), theme::HEADING)];
    lines.extend(text::columns(rows.iter().map(cells).collect()));
    lines
}

/// All that there is to say of a row.
pub fn remarks(row: &Row, width: usize) -> Vec<Line> {
    let refusal = |body: String| text::wrap(span("✗ ", theme::ALARM), &body, theme::PLAIN, width);
    let brief = match row {
        Ok(brief) => brief,
        Err(error) => return refusal(error.to_string()),
    };
    // The object's own screen has them all.
    const SHOWN: usize = 10;
    let mut lines: Vec<_> =
        brief.errors.iter().take(SHOWN).flat_map(|it| refusal(it.to_string())).collect();
    for conflict in brief.conflicts.iter().take(SHOWN) {
        lines.extend(refusal(format!(
            "Conflict with {} on {}.",
            conflict.manager,
            fieldpath::show(&conflict.path)
        )));
    }
    for warning in brief.server_warnings.iter().take(SHOWN) {
        lines.extend(text::wrap(
            span("! ", theme::WARNING),
            &warning.to_string(),
            theme::PLAIN,
            width,
        ));
    }
    lines.extend(brief.notes.iter().flat_map(|it| text::paragraph(it, theme::FAINT, width)));
    lines
}
