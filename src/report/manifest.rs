//! A manifest's lines, with their problems in the margin.

use ratatui::style::Style;

use super::preview::Secrets;
use super::text::{self, Line, Span, span};
use super::theme;
use crate::fieldpath::Step;
use crate::query::location::Location;
use crate::query::manifest::Manifest;
use crate::query::repository::Repository;
use crate::query::validate::{Finding, Report, Severity};

pub fn style(severity: Severity) -> Style {
    if severity == Severity::Error { theme::ALARM } else { theme::WARNING }
}

fn mark(severity: Severity) -> Span {
    span(if severity == Severity::Error { "✗ " } else { "! " }, style(severity))
}

/// A line of YAML, with its key or its comment set off.
pub fn yaml(text: &str) -> Vec<Span> {
    let text = text.replace('\t', "    ");
    let key_end =
        text.find(": ").or(text.strip_suffix(':').map(str::len)).map_or(0, |colon| colon + 1);
    match text.trim_start().starts_with('#') {
        true => vec![span(text, theme::FAINT)],
        false => vec![span(&text[..key_end], theme::TYPE), span(&text[key_end..], theme::PLAIN)],
    }
}

pub fn line(manifest: &Manifest, index: usize, secrets: Secrets) -> Line {
    let (shown, finding) =
        (manifest.line(index, secrets == Secrets::Masked), manifest.findings(index).first());
    let digits = manifest.len().to_string().len();
    let margin = [
        finding.map_or(text::spaces(2), |it| mark(it.severity)),
        span(format!("{:digits$} ", index + 1), theme::FAINT),
    ];
    let aside = finding.map(|it| {
        // What is missing has no line of its own, and is told on its parent's.
        let name = it.path.last().and_then(Step::name).filter(|name| !shown.contains(name));
        let name = name.map(|name| format!("{name}: ")).unwrap_or_default();
        span(format!("  ← {name}{}", it.message), style(it.severity).not_bold())
    });
    margin.into_iter().chain(yaml(shown)).chain(aside).collect()
}

/// `2 problems`, and what was not checked.
pub fn verdict(report: &Report) -> Line {
    let mut verdict = match (report.count(Severity::Error), report.findings.len()) {
        (_, 0) => text::line("No problems", theme::GOOD),
        (0, warnings) => text::line(text::count(warnings, "warning"), theme::WARNING),
        (_, problems) => text::line(text::count(problems, "problem"), theme::ALARM),
    };
    let unchecked: Vec<_> = report.kinds_without_schema.iter().map(String::as_str).collect();
    if !unchecked.is_empty() {
        verdict
            .push_span(span(format!("; no schema for {}", unchecked.join(", ")), theme::CHANGED));
    }
    verdict
}

/// `2 Helm templates, 1 kustomization`.
pub fn skipped(repository: &Repository) -> String {
    let counts: Vec<_> =
        repository.skipped.iter().map(|(skip, &files)| text::count(files, skip.noun())).collect();
    counts.join(", ")
}

pub fn problems(findings: &[Finding], width: usize) -> Vec<Line> {
    /// A file of one line can have thousands.
    const SHOWN: usize = 50;
    findings
        .iter()
        .take(SHOWN)
        .flat_map(|it| text::wrap(mark(it.severity), &it.sentence(), theme::PLAIN, width))
        .collect()
}

/// The managers of a line, each in the colour of its place among `all`.
pub fn owners(owners: &[String], all: &[String]) -> Line {
    let name = |(index, name): (usize, &String)| {
        let colour = all.binary_search(name).unwrap_or(0) % theme::MANAGERS.len();
        span(format!("{}{name}", if index > 0 { ", " } else { "" }), theme::MANAGERS[colour])
    };
    owners.iter().enumerate().map(name).collect()
}

pub fn could_set(location: &Location, width: usize) -> Vec<Line> {
    let holder = location.path.split_last().map_or(&[][..], |(_, above)| above);
    let names: Vec<_> = location.unset_at(holder).iter().map(|it| it.name()).collect();
    if names.is_empty() {
        return Vec::new();
    }
    let heading = vec![Line::default(), text::line("COULD ALSO BE SET HERE", theme::HEADING)];
    [heading, text::paragraph(&names.join(", "), theme::PLAIN, width)].concat()
}
