//! How well one word of a query matches one name.

use std::borrow::Cow;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use super::english::{self, stem};
use super::paths::{Name, alphabet, bit};
use super::prose::root;

const SMALL_WORDS: [&str; 16] = [
    "a", "an", "the", "of", "to", "for", "in", "on", "with", "how", "do", "i", "my", "is", "and",
    "which",
];

pub const EXACT: u8 = 100;
/// From this quality on, a match is more than scattered letters.
pub const SOLID: u8 = 40;
/// The quality of a match with whole words of a name, such as `port` in `containerPort`.
pub const WHOLE_WORD: u8 = 78;

#[derive(Debug, Clone, Copy, Default)]
pub struct Match {
    /// From 0 (no match) to 100.
    pub quality: u8,
    /// A bit for each matched letter.
    pub letters: u64,
}

/// The bits of a run of letters. Past the 64th letter of a name, the last bit stands for them.
fn run(start: usize, length: usize) -> u64 {
    (start..start + length).fold(0, |bits, index| bits | bit(index.min(63)))
}

/// A path is made of names, and is looked for nowhere else.
pub fn is_path(query: &str) -> bool {
    query.contains(['.', '/']) && !query.contains(' ')
}

/// The words of a query. Indices, as in `[0]` or `/0/`, are no part of any path.
pub fn split(query: &str) -> Vec<String> {
    let outside_brackets =
        query.split('[').map(|part| part.split_once(']').map_or(part, |(_, rest)| rest));
    let mut words: Vec<_> = outside_brackets.flat_map(english::words).collect();
    // In a question, `137` or `502` tells much.
    words.retain(|word| !word.chars().all(char::is_numeric) || !is_path(query) && word.len() > 1);
    // The last word may be the start of a longer one, and a path has no small words.
    let is_small = |(at, word): &(usize, &String)| {
        query.contains(' ') && at + 1 < words.len() && SMALL_WORDS.contains(&word.as_str())
    };
    words.iter().enumerate().filter(|it| !is_small(it)).map(|(_, word)| word.clone()).collect()
}

/// Cuts a word that runs names together, taking each time the longest piece that starts a name.
pub fn cut(word: &str, names: &[Name]) -> Vec<String> {
    const SHORTEST_PIECE: usize = 3;
    let mut pieces = Vec::new();
    let mut rest = word;
    while !rest.is_empty() {
        let known = names
            .iter()
            .flat_map(|name| name.aliases.iter().map(String::as_str).chain([&*name.lower]));
        let shared =
            |name: &str| name.bytes().zip(rest.bytes()).take_while(|(a, b)| a == b).count();
        // A whole name is a better piece than a slightly longer part of one.
        let longest = known
            .map(|name| (shared(name), name.len()))
            .max_by_key(|&(shared, all)| shared + 2 * usize::from(shared == all));
        let halves = longest
            .filter(|&(length, _)| length >= SHORTEST_PIECE)
            .and_then(|(length, _)| rest.split_at_checked(length));
        let (piece, tail) = halves.unwrap_or((rest, ""));
        pieces.push(piece.into());
        rest = tail;
    }
    pieces
}

pub struct Word<'q> {
    text: &'q str,
    alphabet: u64,
    /// It is a word in its own right: `node` is no slip for `mode`, nor `run` the start of `runtime`.
    is_whole: bool,
    stem: Cow<'q, str>,
    root: &'q str,
    root_alphabet: u64,
    matcher: SkimMatcherV2,
    /// The matcher's score for the word against itself.
    perfect: i64,
}

impl<'q> Word<'q> {
    pub fn new(text: &'q str, is_whole: bool) -> Self {
        let matcher = SkimMatcherV2::default().ignore_case();
        let perfect = matcher.fuzzy_match(text, text).unwrap_or(1).max(1);
        Self {
            text,
            alphabet: alphabet(text),
            stem: stem(text),
            is_whole,
            root: root(text),
            root_alphabet: alphabet(root(text)),
            matcher,
            perfect,
        }
    }

    /// How many typing errors the word may have.
    fn slips(&self) -> usize {
        match self.text.len() {
            _ if self.is_whole => 0,
            0..4 => 0,
            4..9 => 1,
            _ => 2,
        }
    }

    pub fn matches(&self, name: &Name) -> Match {
        let missing = (self.alphabet & !name.alphabet).count_ones();
        let lacks_stem = self.root_alphabet & !name.alphabet != 0;
        if missing as usize > self.slips() && lacks_stem && name.aliases.is_empty() {
            return Match::default();
        }
        if name.lower == self.text || name.aliases.iter().any(|alias| alias == self.text) {
            return Match { quality: EXACT, letters: run(0, name.lower.len()) };
        }
        let literal = || self.substring(name).or_else(|| self.scattered(name));
        let inflected = self.inflected(name);
        let found =
            [(missing == 0).then(literal).flatten(), self.mistyped(name, missing), inflected];
        found.into_iter().flatten().max_by_key(|it| it.quality).unwrap_or_default()
    }

    fn substring(&self, name: &Name) -> Option<Match> {
        let found = name.offsets(self.text).map(|start| {
            let end = start + self.text.len();
            let is_plural = name.lower[end..].starts_with('s') && name.is_boundary(end + 1);
            let quality = match (name.is_boundary(start), name.is_boundary(end) || is_plural) {
                (true, true) => WHOLE_WORD,
                (true, false) if self.is_whole => 42,
                (true, false) => 66,
                (false, _) if self.is_whole => 20,
                (false, _) => 40,
            };
            Match {
                quality: quality + if start == 0 { 8 } else { 0 },
                letters: run(start, self.text.len()),
            }
        });
        found.max_by_key(|it| it.quality)
    }

    /// Another form of one of the name's words: `limits` for `limit`, `scaling` for `scale`.
    fn inflected(&self, name: &Name) -> Option<Match> {
        if self.root_alphabet & !name.alphabet != 0 {
            return None;
        }
        let mut starts = name.offsets(self.root).filter(|&it| name.is_boundary(it));
        starts.find_map(|start| {
            let end =
                (start + self.root.len()..=name.lower.len()).find(|&end| name.is_boundary(end))?;
            (stem(name.lower.get(start..end)?) == self.stem)
                .then(|| Match { quality: 70, letters: run(start, end - start) })
        })
    }

    /// The word's letters in order, with gaps: `ctnrport`, or the initials `tgps`.
    fn scattered(&self, name: &Name) -> Option<Match> {
        let mut letters = name.lower.bytes();
        if !self.text.bytes().all(|wanted| letters.any(|it| it == wanted)) {
            return None;
        }
        let (score, indices) = self.matcher.fuzzy_indices(&name.text, self.text)?;
        let letters = indices.into_iter().fold(0, |bits, index| bits | run(index, 1));
        let quality = match letters {
            _ if letters == name.starts && !self.is_whole => 60,
            // Letters from all over a long name match almost anything.
            _ if (letters & !(letters << 1) & !name.starts).count_ones() > 3 => return None,
            _ if letters & 1 == 0 || 2 * self.text.len() < name.lower.len() => 1,
            _ => (32 * score / self.perfect).clamp(1, 30) as u8,
        };
        Some(Match { quality, letters })
    }

    /// The word against the name, or its first words, allowing a slip or two.
    fn mistyped(&self, name: &Name, missing: u32) -> Option<Match> {
        let (length, slips) = (self.text.len(), Some(self.slips()).filter(|&it| it > 0)?);
        let ends = (length - slips..=length + slips)
            .filter(|&end| missing as usize <= slips && name.is_boundary(end));
        let found = ends.filter_map(|end| {
            let start = name.lower.get(..end)?;
            // A slip takes away one letter at most, and brings in one at most.
            if (self.alphabet ^ alphabet(start)).count_ones() as usize > 2 * slips {
                return None;
            }
            let distance = strsim::osa_distance(self.text, start);
            let base = if end == name.lower.len() { 76 } else { 60 };
            (1..=slips)
                .contains(&distance)
                .then(|| Match { quality: base - 12 * distance as u8, letters: run(0, end) })
        });
        found.max_by_key(|it| it.quality)
    }
}
