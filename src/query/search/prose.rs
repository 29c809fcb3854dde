//! Finds a word in descriptions and enums.

use memchr::memmem::Finder;

use super::english::stem;
use super::paths::Prose;
use crate::query::describe::Facts;

/// The quality of a word that is one of a field's enum values.
const IN_ENUM: u8 = 84;
/// The quality of a word that hardly any other description has. Commoner ones get less.
const RAREST: f64 = 52.0;
/// What a word gains in the first words of a description, which say what the field is.
const LEADING: u8 = 8;
const LEADING_WORDS: usize = 14;

#[derive(Clone, Copy)]
enum Standing {
    Later,
    Leading,
    Enum,
}

/// The letters that every form of a word starts with: its stem, but for an ending such as the `i`
/// of `polici`.
pub fn root(word: &str) -> &str {
    let shared = word.bytes().zip(stem(word).bytes()).take_while(|(a, b)| a == b).count();
    Some(&word[..word.floor_char_boundary(shared)]).filter(|it| it.len() >= 3).unwrap_or(word)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1)
}

impl Prose {
    /// Where a word of the same stem first stands in each description.
    fn standings(&self, word: &str) -> Vec<Option<Standing>> {
        let mut standings = vec![None; self.ends.len()];
        let (finder, mut from, mut number) = (Finder::new(root(word)), 0, 0);
        let wanted = stem(word);
        while let Some(at) = finder.find(&self.text.as_bytes()[from..]).map(|at| from + at) {
            let (before, rest) = self.text.split_at(at);
            from = at + finder.needle().len();
            if before.ends_with(char::is_alphanumeric)
                || !words(rest).next().is_some_and(|it| it == word || stem(it) == wanted)
            {
                continue;
            }
            number += self.ends[number..].partition_point(|&end| end <= at);
            let before = &before[number.checked_sub(1).map_or(0, |last| self.ends[last])..];
            let is_late = words(before).nth(LEADING_WORDS - 1).is_some();
            standings[number] = Some(if is_late { Standing::Later } else { Standing::Leading });
            from = self.ends[number];
        }
        standings
    }

    /// How well the word matches each field.
    pub fn qualities(&self, word: &str) -> Vec<u8> {
        let (standings, is_word) = (self.standings(word), is_form_of(word));
        let mut fields: Vec<_> =
            self.descriptions.iter().map(|&it| standings[it as usize]).collect();
        for (_, field) in self.allowed.iter().filter(|(value, _)| is_word(value)) {
            fields[*field] = Some(Standing::Enum);
        }
        let matches = fields.iter().flatten().count();
        let rarity = 1.0 - (matches as f64).ln() / (fields.len().max(2) as f64).ln();
        let later = (RAREST * rarity.sqrt()) as u8;
        let quality = |standing: Option<Standing>| match standing {
            Some(Standing::Enum) => IN_ENUM,
            Some(Standing::Leading) => later + LEADING,
            Some(Standing::Later) => later,
            None => 0,
        };
        fields.into_iter().map(quality).collect()
    }
}

fn is_form_of(word: &str) -> impl Fn(&str) -> bool {
    let (root, wanted) = (root(word), stem(word));
    move |other| {
        other.get(..root.len()).is_some_and(|start| start.eq_ignore_ascii_case(root))
            && stem(&other.to_ascii_lowercase()) == wanted
    }
}

/// The enum value or the stretch of description in which a word stands, `around` words either way.
pub fn excerpt(facts: &Facts, word: &str, around: usize) -> Option<String> {
    let is_word = is_form_of(word);
    if let Some(value) = facts.node.allowed().filter_map(|it| it.as_str()).find(|it| is_word(it)) {
        return Some(format!("can be {value}"));
    }
    let text: Vec<_> = facts.prose()?.text.split_whitespace().collect();
    let at = text.iter().position(|piece| words(piece).any(&is_word))?;
    let start = at.saturating_sub(around);
    let stretch = text[start..text.len().min(at + around + 1)].join(" ");
    Some(format!("{}{stretch}…", if start > 0 { "…" } else { "" }))
}
