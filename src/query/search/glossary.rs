//! What people call things: `assets/glossary.tsv`, as `build/glossary.rs` indexed it.

use super::english::stem;

/// The quality of a word that stands in one, two, three, or more of a row's phrases.
const BY_COUNT: [f32; 4] = [72.0, 82.0, 87.0, 90.0];
/// What is left of that for a word of the same meaning, and for one that is mistyped or half typed.
pub const SYNONYM: f32 = 0.72;
const GUESSED: f32 = 0.85;
/// Fewer letters start too many words, and are a slip away from too many.
const SHORTEST_GUESSED: usize = 5;

pub struct Row {
    /// A kind or a type, and any fields below it.
    pub path: &'static str,
    phrases: &'static str,
    /// How many words of each phrase carry meaning.
    pub lengths: &'static [u8],
}

struct Stem {
    text: &'static str,
    /// Each row that has it, with a bit for each phrase that does.
    rows: &'static [(u16, u32)],
    synonyms: &'static [&'static str],
}

include!(concat!(env!("OUT_DIR"), "/glossary.rs"));

pub fn rows() -> &'static [Row] {
    ROWS
}

impl Row {
    pub fn phrase(&self, number: usize) -> &'static str {
        self.phrases.split("; ").nth(number).unwrap_or_default()
    }
}

/// How one word matches one row.
#[derive(Clone, Copy, Default)]
pub struct Mention {
    pub quality: u8,
    /// A bit for each phrase.
    pub phrases: u32,
    /// Those of them that have the very word.
    pub literal: u32,
}

fn find(stem: &str) -> Option<&'static Stem> {
    STEMS.binary_search_by_key(&stem, |it| it.text).ok().map(|index| &STEMS[index])
}

/// Whether it is a word in its own right, and so neither a slip nor half of one.
pub fn knows(word: &str) -> bool {
    find(&stem(word)).is_some()
}

/// How much a word tells, from about 1 for `pod` to 6 for one that a single row has.
pub fn rarity(word: &str) -> Option<f32> {
    let rows = find(&stem(word))?.rows.len().max(3) as f32;
    Some((1.0 + ROWS.len() as f32 / rows).ln())
}

/// For each row.
pub fn mentions(word: &str) -> Vec<Mention> {
    let (wanted, mut mentions) = (stem(word), vec![Mention::default(); ROWS.len()]);
    let mut add = |stem: &Stem, share: f32| {
        for &(row, phrases) in stem.rows {
            let quality = BY_COUNT[(phrases.count_ones() as usize).min(BY_COUNT.len()) - 1] * share;
            let mention = &mut mentions[usize::from(row)];
            mention.quality = mention.quality.max(quality as u8);
            mention.phrases |= phrases;
            mention.literal |= if share > SYNONYM { phrases } else { 0 };
        }
    };
    if let Some(known) = find(&wanted) {
        add(known, 1.0);
        known.synonyms.iter().filter_map(|it| find(it)).for_each(|it| add(it, SYNONYM));
    } else if word.len() >= SHORTEST_GUESSED {
        let is_slip = |text: &str| {
            text.len().abs_diff(wanted.len()) <= 1
                && text.as_bytes()[0] == word.as_bytes()[0]
                && strsim::osa_distance(text, &wanted) == 1
        };
        let guesses = STEMS.iter().filter(|it| it.text.starts_with(word) || is_slip(it.text));
        guesses.for_each(|it| add(it, GUESSED));
    }
    mentions
}
