//! A field on one line: its name, its type, and how it merges.

use super::text::{self, Line, Span, span};
use super::theme;
use crate::query::describe::Facts;
use crate::query::search::Hit;
use crate::schema::{Kind, ListRule, Schema};
use crate::value::{self, write};

/// The name, with a star if it is required.
pub fn name(facts: &Facts) -> Line {
    match facts.is_required() {
        true => vec![span(facts.name(), theme::STRONG), span("*", theme::ALARM)].into(),
        false if facts.is_deprecated() => text::line(facts.name(), theme::FAINT),
        false => text::line(facts.name(), theme::PLAIN),
    }
}

/// The type, with the default if that is short.
pub fn ty(facts: &Facts) -> Line {
    let default =
        facts.default().filter(|it| it.condition.is_none() && !value::is_container(it.value));
    let default = default.map(|it| span(format!(" = {}", write::inline(it.value)), theme::FAINT));
    let since = facts.news().map(|release| span(format!(" since {release}"), theme::FAINT));
    let immutable = facts.is_immutable().then(|| span(" immutable", theme::CHANGED));
    let style = if facts.is_deprecated() { theme::FAINT } else { theme::TYPE };
    [span(facts.node.label(), style)]
        .into_iter()
        .chain(immutable)
        .chain(default)
        .chain(since)
        .collect()
}

/// What is amiss with a kind's version, if anything.
pub fn standing(kind: &Kind) -> Option<&'static str> {
    let resource = kind.resource.as_ref()?;
    if resource.served {
        resource.deprecation.as_ref().map(|_| "deprecated")
    } else {
        Some("not served")
    }
}

pub fn rule(rule: ListRule) -> String {
    match rule {
        ListRule::Keyed(keys) => format!("by {}", keys.join("+")),
        other => other.name().into(),
    }
}

/// How it merges, in `width` columns, with `!` if a patch merges it differently; or that it is
/// deprecated or gated, which matters more.
pub fn relationship(facts: &Facts, width: usize) -> Line {
    if facts.field.is_some() && facts.is_deprecated() {
        return text::clip(text::line("deprecated", theme::FAINT), width);
    }
    if facts.is_gated() {
        return text::clip(
            text::line(if facts.is_alpha() { "alpha" } else { "gate off" }, theme::CHANGED),
            width,
        );
    }
    let list = facts.node.layers().find_map(|layer| facts.rules_of(layer));
    let words = match list {
        _ if facts.node.element().is_missing() => return text::line("undefined", theme::BAD),
        Some(rules) => rule(rules.apply),
        None if facts.is_key() => "key".into(),
        None if facts.node.is_map() && facts.node.is_atomic_map() => "atomic".into(),
        None => String::new(),
    };
    let flag = list.filter(|rules| rules.differ()).map(|_| span(" !", theme::WARNING));
    let room = width.saturating_sub(flag.as_ref().map_or(0, Span::width));
    let words = match list.map(|rules| rules.apply.keys().len()) {
        Some(keys @ 2..) if words.len() > room => format!("by {keys} keys"),
        _ => words,
    };
    let mut line = text::clip(text::line(words, theme::RULE), room);
    line.extend(flag);
    line
}

/// Fields as a table, each indented by its depth.
pub fn table(fields: &[(usize, Facts)]) -> Vec<Line> {
    let cells = |(depth, facts): &(usize, Facts)| {
        let mut name = name(facts);
        name.spans.insert(0, text::spaces(2 + 2 * depth));
        let mut relationship = relationship(facts, usize::MAX);
        relationship.extend(facts.is_cycle().then(|| span(" (recursive)", theme::FAINT)));
        [name, ty(facts), relationship]
    };
    text::columns(fields.iter().map(cells).collect())
}

/// A hit's path in `width` columns, with the matched letters marked.
pub fn hit(schema: &Schema, hit: &Hit, width: usize) -> Line {
    let fields = hit.place.fields.iter().map(String::as_str);
    let names = [schema.root_name(hit.place.root)].into_iter().chain(fields);
    let mark = |(depth, (name, &letters)): (usize, (&str, &u64))| {
        let style = if depth == hit.place.fields.len() { theme::STRONG } else { theme::PLAIN };
        let letters: Vec<_> =
            name.chars().zip(0..).map(|(c, at)| (c, at < 64 && letters >> at & 1 == 1)).collect();
        let run = |run: &[(char, bool)]| {
            let text: String = run.iter().map(|(c, _)| c).collect();
            let text = if depth == 0 { text } else { crate::schema::path::escape(&text) };
            span(text, if run[0].1 { theme::MATCHED } else { style })
        };
        letters.chunk_by(|left, right| left.1 == right.1).map(run).collect()
    };
    text::trail(names.zip(&hit.letters).enumerate().map(mark).collect(), ".", width)
}

/// What the marks on a field's line mean.
pub fn legend(width: usize) -> Vec<Line> {
    let marks = [
        ("name*", theme::STRONG, "a required field"),
        ("by name", theme::RULE, "a list whose items merge by this key"),
        ("set", theme::RULE, "a list whose items merge by value"),
        ("atomic", theme::RULE, "a list or map that is replaced whole"),
        ("!", theme::WARNING, "a patch merges it unlike server-side apply"),
        ("immutable", theme::CHANGED, "it cannot change after creation"),
        ("gate off", theme::CHANGED, "or alpha: the server discards it by default"),
    ];
    let line = |(mark, style, meaning)| {
        text::wrap(span(format!("{mark:10}"), style), meaning, theme::PLAIN, width)
    };
    marks.into_iter().flat_map(line).collect()
}
