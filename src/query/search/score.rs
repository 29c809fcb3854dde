//! Puts a path's score together from how the query's words match its names.

use std::sync::Arc;

use super::index::{Entry, Index, Member};
use super::word::{self, Match, Word};
use crate::schema::Schema;

/// Further words are ignored.
const MAX_WORDS: usize = 16;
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

/// One word of a query, and how it matches.
pub struct Term {
    pub word: String,
    /// For each distinct name.
    pub in_names: Vec<Match>,
    /// For each field's description or enum. Empty if those were not looked at.
    in_prose: Vec<u8>,
}

impl Term {
    pub fn new(index: &Index, schema: &Schema, word: &str, in_prose: bool) -> Self {
        let matcher = Word::new(word);
        Self {
            word: word.into(),
            in_names: index.names.iter().map(|name| matcher.matches(name)).collect(),
            in_prose: match in_prose {
                true => index.prose(schema).qualities(word),
                false => Vec::new(),
            },
        }
    }

    pub fn is_for(&self, word: &str, in_prose: bool) -> bool {
        self.word == word && self.in_prose.is_empty() != in_prose
    }

    pub fn in_prose(&self, field: u32) -> u8 {
        self.in_prose.get(field as usize).copied().unwrap_or(0)
    }
}

pub struct Query {
    pub terms: Vec<Arc<Term>>,
    /// Filters pick the fields, so the words may all name ancestors: `is:set pod`.
    pub is_filtered: bool,
    text: String,
}

/// A quality for each word of the query. The processor compares all of them in one step.
type Qualities = [u8; MAX_WORDS];

fn best_of(left: &Qualities, right: &Qualities) -> Qualities {
    std::array::from_fn(|word| left[word].max(right[word]))
}

/// What a member makes of the words, whatever path leads to it.
#[derive(Default)]
struct Own {
    /// By its name or its description.
    here: Qualities,
    /// What it passes on to the paths below it.
    as_ancestor: Qualities,
}

impl Query {
    pub fn new(index: &Index, schema: &Schema, text: &str, words: &[String]) -> Self {
        // A path is made of names.
        let is_path = text.contains(['.', '/']) && !text.contains(' ');
        let words = words.iter().take(MAX_WORDS).map(String::as_str);
        let words = words.map(|word| (word, !is_path && word.len() >= SHORTEST_IN_PROSE));
        let terms = index.terms(schema, words);
        Self { terms, is_filtered: false, text: text.trim().into() }
    }

    /// The best entry of each field that matches all words but `spared`.
    pub fn best_entries(
        &self,
        index: &Index,
        spared: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Vec<Scored> {
        let (words, is_path) = (self.terms.len(), self.text.contains(['.', '/']));
        let has_ancestors = words > 1 || self.is_filtered;
        let own: Vec<_> = index.members.iter().map(|member| self.own(member, is_path)).collect();
        let own_of = |entry: usize| &own[index.entries[entry].member as usize];
        let mut best: Vec<Option<Scored>> = vec![None; index.fields()];
        // A member's paths mostly differ in nothing that the query cares about.
        let mut scores: Vec<Option<(Qualities, i32)>> = vec![None; index.members.len()];
        // Each word's best match among the ancestors, which siblings share.
        let (mut above, mut below) = (Qualities::default(), None);
        for (entry, &Entry { member, prior, .. }) in index.entries.iter().enumerate() {
            let here = &own[member as usize].here;
            if *here == Qualities::default() && !self.is_filtered {
                continue;
            }
            if has_ancestors && below != index.parent(entry) {
                below = index.parent(entry);
                let ancestors = index.trail(entry).skip(1).map(|it| &own_of(it).as_ancestor);
                let reached = ancestors.fold(Qualities::default(), |all, it| best_of(&all, it));
                above = reached.map(|best| best.saturating_sub(ANCESTOR).max(best.min(1)));
            }
            let matched = best_of(here, &above).iter().map(|it| it.min(&1)).sum::<u8>().into();
            let ends_here = |(here, above): (&u8, &u8)| here >= above.max(&1);
            if words.saturating_sub(spared).max(words.min(1)) > matched
                || !self.is_filtered && !here.iter().zip(&above).any(ends_here)
            {
                continue;
            }
            let (last, member) = (&mut scores[member as usize], &index.members[member as usize]);
            let known = last.filter(|(ancestors, _)| *ancestors == above).map(|(_, score)| score);
            let score = known.unwrap_or_else(|| self.score(index, member, here, &above, is_path));
            *last = Some((above, score));
            let score = score + i32::from(prior);
            let best = &mut best[member.field as usize];
            if best.is_none_or(|best| score > best.score) && is_wanted(entry) {
                *best = Some(Scored { score, entry });
            }
        }
        best.into_iter().flatten().collect()
    }

    fn own(&self, member: &Member, is_path: bool) -> Own {
        let mut own = Own::default();
        for (word, term) in self.terms.iter().enumerate() {
            let quality = |name: u32| term.in_names[name as usize].quality;
            let names_type = member.type_name.is_some_and(|it| quality(it) == word::EXACT);
            let by_name = quality(member.name);
            // Scattered letters fit some ancestor of almost any path.
            let as_ancestor = if is_path || by_name >= word::SOLID { by_name } else { 0 };
            own.here[word] = by_name.max(term.in_prose(member.field));
            own.as_ancestor[word] = as_ancestor.max(if names_type { BY_TYPE } else { 0 });
        }
        own
    }

    /// `above` has each word's best match among the ancestors.
    fn score(
        &self,
        index: &Index,
        member: &Member,
        here: &Qualities,
        above: &Qualities,
        is_path: bool,
    ) -> i32 {
        let (mut score, mut ends_here) = (0, false);
        // The letters of the last name that the query spells, and how many words spell them.
        let (mut letters, mut spelling) = (0_u64, 0);
        for ((term, &here), &above) in self.terms.iter().zip(here).zip(above) {
            let name = term.in_names[member.name as usize];
            ends_here = here > 0 && here >= above;
            if name.quality >= word::WHOLE_WORD
                || ends_here && here == name.quality && here >= word::SOLID
            {
                spelling += i32::from(letters & name.letters == 0);
                letters |= name.letters;
            }
            score += i32::from(here.max(above));
        }
        let name = &index.names[member.name as usize];
        let spelled = letters.count_ones().min(name.length());
        score += WHOLE_NAME * spelled as i32 / name.length() as i32;
        score += if spelled == name.length() { NAME_IN_WORDS * (spelling - 1) } else { 0 };
        score += if member.owner.is_none() && name.text == self.text { EXACT_TYPE } else { 0 };
        score + if is_path && ends_here { SAME_END } else { 0 }
    }
}
