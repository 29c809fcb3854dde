//! The server's answer to a dry run, as far as it is not the preview's.

use super::preview::Secrets;
use super::text::{self, Line, Span, count, span};
use super::theme;
use crate::fieldpath;
use crate::preview::Outcome;
use crate::preview::remote::{Difference, Verdict};
use crate::value::secret::MASK;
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

fn deed(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Applied => "would apply it",
        Outcome::Conflict => "finds a conflict",
        Outcome::Invalid => "refuses it",
    }
}

fn expectation(verdict: &Verdict) -> &'static str {
    match verdict.expected {
        Outcome::Applied => "it to go through",
        Outcome::Conflict => "a conflict",
        Outcome::Invalid => "a refusal",
    }
}

/// The verdict in a few words, to stand in place of the preview's own.
pub fn headline(verdict: &Verdict) -> Span {
    let status = verdict.refusal.as_ref().map(|it| format!(" ({})", it.status.as_u16()));
    let words = match verdict.differences.len() {
        0 => format!("the server {}{}", deed(verdict.outcome), status.unwrap_or_default()),
        places => format!("the server's result differs in {}", count(places, "place")),
    };
    let style = match verdict.outcome {
        Outcome::Applied if verdict.agrees() => theme::GOOD,
        Outcome::Applied => theme::CHANGED,
        _ => theme::BAD,
    };
    span(words, style.bold())
}

fn summary(verdict: &Verdict) -> String {
    let theirs = deed(verdict.outcome);
    match verdict.differences.len() {
        _ if verdict.outcome != verdict.expected => {
            format!("The server {theirs}, where the preview expected {}.", expectation(verdict))
        }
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
