//! Fuzzy search over kinds, types and field paths.
//!
//! Each word of a query is matched once against each distinct name. A path's score is then put
//! together from the scores of its names, in one pass over the index.

mod index;
mod word;

use std::cmp::Reverse;

pub use index::Index;

use self::index::Entry;
use self::word::{Match, Word};
use crate::schema::{Place, Schema};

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

/// One field, at the best of the places in which it occurs.
#[derive(Debug, Clone)]
pub struct Hit {
    pub place: Place,
    /// For the root and then each field, a bit for each matched letter of its name.
    pub letters: Vec<u64>,
    /// In how many other places the same field occurs.
    pub elsewhere: usize,
    entry: usize,
}

struct Query {
    /// For each word, how it matches each distinct name.
    matches: Vec<Vec<Match>>,
    is_path: bool,
    text: String,
}

impl Index {
    /// The best hits first, one for each field.
    pub fn search(&self, schema: &Schema, text: &str, limit: usize) -> Vec<Hit> {
        let mut query = self.query(text, false);
        let mut best = self.best_entries(&query);
        // With no separator, `podspeccontainers` can only be told apart by trying where to cut.
        if best.is_empty() {
            query = self.query(text, true);
            best = self.best_entries(&query);
        }
        let rank = |&(score, entry): &(i32, usize)| (Reverse(score), entry);
        if best.len() > limit {
            best.select_nth_unstable_by_key(limit, rank);
            best.truncate(limit);
        }
        best.sort_unstable_by_key(rank);
        best.into_iter().map(|(_, entry)| self.hit(schema, &query, entry)).collect()
    }

    /// Every place of a hit's field, the likeliest first.
    pub fn places(&self, schema: &Schema, text: &str, hit: &Hit) -> Vec<Hit> {
        let query = self.query(text, false);
        let field = self.entries[hit.entry].field;
        let mut entries: Vec<_> = (0..self.entries.len()).collect();
        entries.retain(|&entry| self.entries[entry].field == field);
        entries.sort_by_key(|&entry| (entry != hit.entry, Reverse(self.entries[entry].prior)));
        let place = |entry| Hit { elsewhere: 0, ..self.hit(schema, &query, entry) };
        entries.into_iter().map(place).collect()
    }

    fn query(&self, text: &str, run_together: bool) -> Query {
        let mut words = word::split(text);
        if run_together {
            words = words.iter().flat_map(|word| word::cut(word, &self.names)).collect();
        }
        let matches = |text: &String| {
            let word = Word::new(text);
            self.names.iter().map(|name| word.matches(name)).collect()
        };
        Query {
            matches: words.iter().take(MAX_WORDS).map(matches).collect(),
            is_path: text.contains(['.', '/']),
            text: text.trim().into(),
        }
    }

    /// The score and the index of the best entry of each field that matches.
    fn best_entries(&self, query: &Query) -> Vec<(i32, usize)> {
        let words = query.matches.len();
        // For each entry and word, the best match among the entry's own name and its ancestors'.
        let mut reached = vec![0_u8; self.entries.len() * words];
        let mut best: Vec<Option<(i32, usize)>> = vec![None; self.places_of_field.len()];
        for (index, &Entry { parent, name, type_name, field, prior }) in
            self.entries.iter().enumerate()
        {
            let (mut score, mut complete, mut ends_here) = (i32::from(prior), true, false);
            // The letters of the last name that the query spells, and how many words spell them.
            let (mut letters, mut spelling, mut anchored) = (0_u64, 0, false);
            for (word, matches) in query.matches.iter().enumerate() {
                let own = matches[name as usize];
                let above = parent.map_or(0, |parent| reached[parent as usize * words + word]);
                let names_type =
                    type_name.is_some_and(|it| matches[it as usize].quality == word::EXACT);
                reached[index * words + word] =
                    own.quality.max(above).max(if names_type { BY_TYPE } else { 0 });
                let above = above.saturating_sub(ANCESTOR).max(above.min(1));
                ends_here = own.quality > 0 && own.quality >= above;
                if ends_here || own.quality >= word::WHOLE_WORD {
                    spelling += i32::from(letters & own.letters == 0);
                    letters |= own.letters;
                }
                anchored |= ends_here;
                complete &= own.quality.max(above) > 0;
                score += i32::from(own.quality.max(above));
            }
            if complete && anchored {
                let length = self.names[name as usize].length();
                let spelled = letters.count_ones().min(length);
                score += WHOLE_NAME * spelled as i32 / length as i32;
                score += if spelled == length { NAME_IN_WORDS * (spelling - 1) } else { 0 };
                score += if parent.is_none() && self.names[name as usize].text == query.text {
                    EXACT_TYPE
                } else {
                    0
                };
                score += if query.is_path && ends_here { SAME_END } else { 0 };
                let best = &mut best[field as usize];
                if best.is_none_or(|(best, _)| score > best) {
                    *best = Some((score, index));
                }
            }
        }
        best.into_iter().flatten().collect()
    }

    fn hit(&self, schema: &Schema, query: &Query, entry: usize) -> Hit {
        let parent = |&entry: &usize| self.entries[entry].parent.map(|it| it as usize);
        let mut trail: Vec<_> = std::iter::successors(Some(entry), parent).collect();
        trail.reverse();
        let names: Vec<_> = trail.iter().map(|&it| self.entries[it].name as usize).collect();
        let mut letters = vec![0; names.len()];
        for matches in &query.matches {
            let best = (0..names.len()).max_by_key(|&depth| matches[names[depth]].quality);
            best.into_iter().for_each(|depth| letters[depth] |= matches[names[depth]].letters);
        }
        let fields: Vec<_> = names[1..].iter().map(|&name| self.names[name].text.clone()).collect();
        Hit {
            place: schema.closest_place(self.roots[trail[0]], &fields),
            elsewhere: self.places_of_field[self.entries[entry].field as usize] - 1,
            letters,
            entry,
        }
    }
}
