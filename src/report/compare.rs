//! Differences between two sources, one a line.

use super::text::{self, Line, span};
use super::theme;
use crate::query::compare::{Change, Difference};
use crate::schema::{package, short_name};

/// The sign and the name, the detail, and the type's group and version.
pub fn cells(difference: &Difference) -> [Line; 3] {
    let (sign, style) = match difference.change {
        Change::Added => ("+", theme::GOOD),
        Change::Removed => ("-", theme::BAD),
        Change::Changed => ("~", theme::CHANGED),
    };
    let field = difference.field.as_ref().map(|field| format!(".{field}"));
    let name =
        span(format!("{sign} {}{}", short_name(&difference.ty), field.unwrap_or_default()), style);
    let package = package(&difference.ty);
    let detail =
        if difference.detail.starts_with("merge rule") { theme::RULE } else { theme::PLAIN };
    [
        name.into(),
        text::line(&difference.detail, detail),
        text::line(package.strip_prefix("io.k8s.api.").unwrap_or(package), theme::FAINT),
    ]
}

/// `3 added, 1 removed, 2 changed`.
pub fn tally(differences: &[Difference]) -> String {
    let count = |change: Change| {
        format!("{} {}", differences.iter().filter(|it| it.change == change).count(), change.name())
    };
    [Change::Added, Change::Removed, Change::Changed].map(count).join(", ")
}
