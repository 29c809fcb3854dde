//! The server's answer to a dry run, as far as it is not the preview's.

use super::preview::{MASK, Secrets};
use super::text::{self, Line, count, span};
use super::theme;
use crate::fieldpath;
use crate::preview::Outcome;
use crate::preview::remote::{Difference, Verdict};
use crate::value::{Value, write};

pub fn report(verdict: &Verdict, secrets: Secrets, width: usize) -> Vec<Line> {
    let hides_words = verdict.is_secret && secrets == Secrets::Masked;
    let style = if verdict.agrees() { theme::GOOD } else { theme::WARNING };
    let mut lines = text::paragraph(&summary(verdict), style, width);
    if let Some(refusal) = &verdict.refusal {
        let fields = refusal.fields.iter().map(|field| format!(", on {field}"));
        let said = match hides_words {
            true => {
                fields.collect::<String>() + ". Its words are masked: they may quote the Secret."
            }
            false => format!(": {}", refusal.message),
        };
        let said = format!("{}{}", refusal.status, said.replace('\n', " "));
        lines.extend(text::wrap(span("✗ ", theme::ALARM), &said, theme::PLAIN, width));
    }
    lines.extend(verdict.differences.iter().flat_map(|it| difference(it, secrets, width)));
    for warning in &verdict.warnings {
        let said = format!("The server warns: {}", if hides_words { MASK } else { warning });
        lines.extend(text::wrap(span("! ", theme::WARNING), &said, theme::PLAIN, width));
    }
    let notes = verdict.notes.iter().filter(|_| !verdict.agrees());
    lines.extend(notes.flat_map(|note| text::paragraph(note, theme::FAINT, width)));
    lines
}

fn summary(verdict: &Verdict) -> String {
    let deed = |outcome| match outcome {
        Outcome::Applied => "applies it",
        Outcome::Conflict => "finds a conflict",
        Outcome::Invalid => "refuses it",
    };
    let (theirs, ours) = (deed(verdict.outcome), deed(verdict.expected));
    match verdict.differences.len() {
        _ if theirs != ours => format!("The server differs: it {theirs}, and the preview {ours}."),
        0 if verdict.outcome == Outcome::Applied => {
            "The server agrees: its dry run has the same result.".into()
        }
        0 => format!("The server agrees: it {theirs} too."),
        places => format!("The server's result differs in {}.", count(places, "place")),
    }
}

fn difference(difference: &Difference, secrets: Secrets, width: usize) -> Vec<Line> {
    let side = |label: &str, value: &Option<Value>| {
        let (shown, style) = match value {
            None => ("(nothing)".into(), theme::FAINT),
            Some(_) if difference.is_secret && secrets == Secrets::Masked => {
                (MASK.into(), theme::PLAIN)
            }
            Some(value) => (write::json(value), theme::PLAIN),
        };
        text::wrap(span(format!("    {label:9}"), theme::FAINT), &shown, style, width)
    };
    let path = fieldpath::show(&difference.path);
    [
        text::wrap(span("≠ ", theme::CHANGED), &path, theme::TYPE, width),
        side("preview", &difference.preview),
        side("server", &difference.server),
    ]
    .concat()
}
