//! The words of descriptions and enums, each with the fields that have it.

use std::collections::HashMap;

use crate::query::describe::Facts;

/// The quality of a word that is one of a field's enum values.
const IN_ENUM: u8 = 84;
/// The quality of a word that hardly any other description has. Commoner ones get less.
const RAREST: f64 = 52.0;
/// What a word gains in the first words of a description, which say what the field is.
const LEADING: u8 = 8;
const LEADING_WORDS: usize = 14;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Later,
    Leading,
    Enum,
}

#[derive(Default)]
pub struct Prose {
    fields_by_stem: HashMap<String, Vec<(u32, Standing)>>,
    fields: usize,
}

/// Enough to make `mounts`, `mounted` and `mounting` one word.
pub fn stem(word: &str) -> &str {
    let stripped = ["ations", "ation", "ing", "ies", "ed", "es", "s", "e", "y"]
        .iter()
        .filter_map(|it| word.strip_suffix(it));
    stripped.into_iter().find(|stem| stem.len() >= 3).unwrap_or(word)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1)
}

impl Prose {
    /// `fields` comes in the order of the fields' numbers.
    pub fn new<'s>(fields: impl Iterator<Item = Facts<'s>>) -> Self {
        let (mut prose, mut lower) = (Self::default(), String::new());
        for (field, facts) in (0..).zip(fields) {
            prose.fields += 1;
            let text = facts.prose().map_or("", |it| it.text);
            // Links say nothing about the field.
            let described = words(text.split("More info:").next().unwrap_or(text)).enumerate();
            let described = described.map(|(at, word)| {
                (word, if at < LEADING_WORDS { Standing::Leading } else { Standing::Later })
            });
            let allowed = facts
                .node
                .allowed()
                .filter_map(|it| it.as_str())
                .map(|word| (word, Standing::Enum));
            for (word, standing) in described.chain(allowed) {
                word.clone_into(&mut lower);
                lower.make_ascii_lowercase();
                let fields = match prose.fields_by_stem.get_mut(stem(&lower)) {
                    Some(fields) => fields,
                    None => prose.fields_by_stem.entry(stem(&lower).into()).or_default(),
                };
                match fields.last_mut().filter(|(last, _)| *last == field) {
                    Some((_, best)) => *best = standing.max(*best),
                    None => fields.push((field, standing)),
                }
            }
        }
        prose
    }

    /// How well the word matches each field.
    pub fn qualities(&self, word: &str) -> Vec<u8> {
        let mut qualities = vec![0; self.fields];
        let fields = self.fields_by_stem.get(stem(word)).map_or(&[][..], Vec::as_slice);
        let rarity = 1.0 - (fields.len() as f64).ln() / (self.fields.max(2) as f64).ln();
        for &(field, standing) in fields {
            qualities[field as usize] = match standing {
                Standing::Enum => IN_ENUM,
                Standing::Leading => (RAREST * rarity.sqrt()) as u8 + LEADING,
                Standing::Later => (RAREST * rarity.sqrt()) as u8,
            };
        }
        qualities
    }
}

/// The enum value or the stretch of description in which a word stands, `around` words either way.
pub fn excerpt(facts: &Facts, word: &str, around: usize) -> Option<String> {
    let is_word = |it: &str| stem(&it.to_ascii_lowercase()) == stem(word);
    if let Some(value) = facts.node.allowed().filter_map(|it| it.as_str()).find(|it| is_word(it)) {
        return Some(format!("can be {value}"));
    }
    let text: Vec<_> = facts.prose()?.text.split_whitespace().collect();
    let at = text.iter().position(|piece| words(piece).any(is_word))?;
    let start = at.saturating_sub(around);
    let stretch = text[start..text.len().min(at + around + 1)].join(" ");
    Some(format!("{}{stretch}…", if start > 0 { "…" } else { "" }))
}
