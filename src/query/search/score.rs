//! Puts a path's score together from how the query's words match its names.

use super::index::{Entry, Index};
use super::word::{self, Match, Word};
use crate::schema::Schema;

/// Further words are ignored.
const MAX_WORDS: usize = 12;
/// What a path gains when the query spells out all of its last name.
const WHOLE_NAME: i32 = 45;
/// What each further word gains when words spell one name together, as in `container port`.
const NAME_IN_WORDS: i32 = 30;
/// What a kind or type gains over fields of its name when the query has its capitals.
const EXACT_TYPE: i32 = 40;
/// What a dotted path gains when it ends where the query ends.
const SAME_END: i32 = 40;
/// The quality of a word that is the name of an ancestor's type.
const BY_TYPE: u8 = 70;
/// What a word loses when it matches an ancestor rather than the last name.
const ANCESTOR: u8 = 8;
/// Shorter words stand in too many descriptions to tell anything.
const SHORTEST_IN_PROSE: usize = 3;

#[derive(Clone, Copy)]
pub struct Scored {
    pub score: i32,
    pub entry: usize,
}

pub struct Query {
    pub words: Vec<String>,
    /// For each word, how it matches each distinct name.
    pub matches: Vec<Vec<Match>>,
    /// For each word, how it matches each field's description or enum.
    pub in_prose: Vec<Vec<u8>>,
    /// Filters pick the fields, so the words may all name ancestors: `is:set pod`.
    pub is_filtered: bool,
    text: String,
}

impl Query {
    pub fn new(index: &Index, schema: &Schema, text: &str, mut words: Vec<String>) -> Self {
        words.truncate(MAX_WORDS);
        let matches = |text: &String| {
            let word = Word::new(text);
            index.names.iter().map(|name| word.matches(name)).collect()
        };
        // A path is made of names.
        let is_path = text.contains(['.', '/']) && !text.contains(' ');
        let in_prose = |word: &String| match is_path || word.len() < SHORTEST_IN_PROSE {
            true => vec![0; index.places.len()],
            false => index.prose(schema).qualities(word),
        };
        Self {
            matches: words.iter().map(matches).collect(),
            in_prose: words.iter().map(in_prose).collect(),
            is_filtered: false,
            text: text.trim().into(),
            words,
        }
    }

    /// The best entry of each field that matches all words but `spared`.
    pub fn best_entries(
        &self,
        index: &Index,
        spared: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Vec<Scored> {
        let (words, is_path) = (self.words.len(), self.text.contains(['.', '/']));
        let has_ancestors = words > 1 || self.is_filtered;
        // For each entry and word, the best match among the entry's own name and its ancestors'.
        let mut reached = vec![0_u8; if has_ancestors { index.entries.len() * words } else { 0 }];
        let mut best: Vec<Option<Scored>> = vec![None; index.places.len()];
        for (entry, &Entry { parent, name, type_name, field, prior }) in
            index.entries.iter().enumerate()
        {
            let (mut score, mut missing, mut anchored, mut ends_here) =
                (i32::from(prior), 0, self.is_filtered, false);
            // The letters of the last name that the query spells, and how many words spell them.
            let (mut letters, mut spelling) = (0_u64, 0);
            for (word, (matches, in_prose)) in self.matches.iter().zip(&self.in_prose).enumerate() {
                let own = matches[name as usize];
                let mut above = 0;
                if has_ancestors {
                    above = parent.map_or(0, |parent| reached[parent as usize * words + word]);
                    let names_type =
                        type_name.is_some_and(|it| matches[it as usize].quality == word::EXACT);
                    // Scattered letters fit some ancestor of almost any path.
                    let as_ancestor =
                        if is_path || own.quality >= word::SOLID { own.quality } else { 0 };
                    reached[entry * words + word] =
                        as_ancestor.max(above).max(if names_type { BY_TYPE } else { 0 });
                    above = above.saturating_sub(ANCESTOR).max(above.min(1));
                }
                let here = own.quality.max(in_prose[field as usize]);
                ends_here = here > 0 && here >= above;
                if own.quality >= word::WHOLE_WORD
                    || ends_here && here == own.quality && here >= word::SOLID
                {
                    spelling += i32::from(letters & own.letters == 0);
                    letters |= own.letters;
                }
                anchored |= ends_here;
                missing += usize::from(here.max(above) == 0);
                score += i32::from(here.max(above));
            }
            if missing > spared || missing == words.max(1) || !anchored {
                continue;
            }
            let name = &index.names[name as usize];
            let spelled = letters.count_ones().min(name.length());
            score += WHOLE_NAME * spelled as i32 / name.length() as i32;
            score += if spelled == name.length() { NAME_IN_WORDS * (spelling - 1) } else { 0 };
            score += if parent.is_none() && name.text == self.text { EXACT_TYPE } else { 0 };
            score += if is_path && ends_here { SAME_END } else { 0 };
            let best = &mut best[field as usize];
            if best.is_none_or(|best| score > best.score) && is_wanted(entry) {
                *best = Some(Scored { score, entry });
            }
        }
        best.into_iter().flatten().collect()
    }
}
