//! Differences between two sources, one a line.

use super::text::{self, Line, Span, span};
use super::theme;
use crate::query::compare::{Change, Difference};
use crate::query::upgrade::{Impact, Weight};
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
        [span(&difference.detail, detail)].into_iter().chain(brought(difference)).collect(),
        text::line(package.strip_prefix("io.k8s.api.").unwrap_or(package), theme::FAINT),
    ]
}

fn brought(difference: &Difference) -> Option<Span> {
    let others = difference.brings.iter().filter(|it| !difference.detail.contains(*it)).count();
    (others > 0).then(|| span(format!(", with {}", text::count(others, "type")), theme::FAINT))
}

/// The place in the user's file, how much it matters, and the difference.
pub fn impact(impact: &Impact) -> [Line; 4] {
    let [name, detail, _] = cells(&impact.difference);
    let weight = match impact.weight {
        Weight::Breaks => text::line("breaks", theme::ALARM),
        Weight::Warns => text::line("warns", theme::WARNING),
        Weight::Differs => text::line("differs", theme::FAINT),
    };
    [
        text::line(format!("{}:{}:", impact.file, impact.position.line), theme::STRONG),
        weight,
        name,
        detail,
    ]
}

/// `3 added, 1 removed, 2 changed`.
pub fn tally(differences: &[Difference]) -> String {
    let count = |change: Change| {
        format!("{} {}", differences.iter().filter(|it| it.change == change).count(), change.name())
    };
    [Change::Added, Change::Removed, Change::Changed].map(count).join(", ")
}
