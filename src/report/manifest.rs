//! A manifest's lines, with their problems in the margin.

use ratatui::style::Style;

use super::preview::Secrets;
use super::text::{self, Line, Span, span};
use super::theme;
use crate::fieldpath::Step;
use crate::query::manifest::Manifest;
use crate::query::validate::Severity;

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
    let (source, finding) = (&manifest.lines[index], manifest.findings(index).first());
    let masked = source.masked.as_ref().filter(|_| secrets == Secrets::Masked);
    let shown = masked.unwrap_or(&source.text);
    let digits = manifest.lines.len().to_string().len();
    let margin = [
        finding.map_or(text::spaces(2), |it| mark(it.severity)),
        span(format!("{:digits$} ", index + 1), theme::FAINT),
    ];
    let aside = finding.map(|it| {
        // What is missing has no line of its own, and is told on its parent's.
        let name = it.path.last().and_then(Step::name).filter(|name| !source.text.contains(name));
        let name = name.map(|name| format!("{name}: ")).unwrap_or_default();
        span(format!("  ← {name}{}", it.message), style(it.severity).not_bold())
    });
    margin.into_iter().chain(yaml(shown)).chain(aside).collect()
}

/// What the file itself adds to a field's details: its problems, its owners, and what is not set.
pub fn remarks(manifest: &Manifest, index: usize, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for finding in manifest.findings(index) {
        let message = format!("{}: {}", crate::fieldpath::show(&finding.path), finding.message);
        lines.extend(text::wrap(mark(finding.severity), &message, theme::PLAIN, width));
    }
    let source = &manifest.lines[index];
    if !source.owners.is_empty() {
        lines.extend(text::wrap(
            span("OWNERS   ", theme::HEADING),
            &source.owners.join(", "),
            theme::PLAIN,
            width,
        ));
    }
    lines
}

pub fn could_set(manifest: &Manifest, index: usize, width: usize) -> Vec<Line> {
    let names = manifest.lines[index].unset_siblings.join(", ");
    let heading = [Line::default(), text::line("COULD ALSO BE SET HERE", theme::HEADING)];
    heading
        .into_iter()
        .chain(text::paragraph(&names, theme::PLAIN, width))
        .filter(|_| !names.is_empty())
        .collect()
}
