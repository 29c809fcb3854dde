//! The kinds that most people come for, by purpose.

use super::describe::Facts;
use crate::schema::{Kind, Schema};

/// The purpose, the API group, the kind, and what it is for.
fn rows() -> impl Iterator<Item = [&'static str; 4]> {
    let lines = include_str!("../../assets/everyday.tsv").lines();
    lines.filter_map(|line| line.split('\t').collect::<Vec<_>>().try_into().ok())
}

/// Those that the schema has, each in its preferred version and after its purpose.
pub fn kinds(schema: &Schema) -> impl Iterator<Item = (&'static str, &Kind)> {
    rows().filter_map(|[purpose, group, name, _]| {
        Some((purpose, schema.kinds().iter().find(|it| it.name == name && it.group == group)?))
    })
}

/// What a kind is for, in a line.
pub fn summary(schema: &Schema, kind: &Kind) -> String {
    if let Some([.., line]) =
        rows().find(|[_, group, name, _]| kind.name == *name && kind.group == *group)
    {
        return line.into();
    }
    let text = Facts::root(schema, kind.ty).prose().map_or("", |it| it.text);
    let words: Vec<_> = text.split_whitespace().collect();
    let end =
        words.iter().position(|word| word.ends_with('.')).map_or(words.len(), |last| last + 1);
    let sentence = words[..end].join(" ");
    // Go's comments begin with the name of what they describe.
    let bare =
        sentence.trim_start_matches("A ").trim_start_matches("An ").trim_start_matches("The ");
    let rest = bare.strip_prefix(&format!("{} ", kind.name)).unwrap_or(&sentence);
    rest.trim_start_matches("is ").trim_end_matches('.').into()
}
