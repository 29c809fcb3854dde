//! Puts a path's score together from how the query's words match its names.

use std::sync::Arc;

use super::index::{Entry, Index, Member};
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
            in_prose: match in_prose && word.len() >= SHORTEST_IN_PROSE {
                true => index.prose(schema).qualities(word),
                false => Vec::new(),
            },
        }
    }

    pub fn is_for(&self, word: &str, in_prose: bool) -> bool {
        self.word == word
            && self.in_prose.is_empty() != (in_prose && word.len() >= SHORTEST_IN_PROSE)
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

/// What a member makes of one word, whatever path leads to it.
#[derive(Clone, Copy)]
struct Own {
    /// By its name or its description.
    here: u8,
    /// What it passes on to the paths below it.
    as_ancestor: u8,
}

impl Query {
    pub fn new(index: &Index, schema: &Schema, text: &str, words: &[String]) -> Self {
        // A path is made of names.
        let is_path = text.contains(['.', '/']) && !text.contains(' ');
        let terms = index.terms(schema, &words[..words.len().min(MAX_WORDS)], !is_path);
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
        let own = |member| self.terms.iter().map(move |term| own(term, member, is_path));
        let own: Vec<_> = index.members.iter().flat_map(own).collect();
        // For each entry and word, the best match among the entry's own name and its ancestors'.
        let mut reached = vec![0_u8; if has_ancestors { index.entries.len() * words } else { 0 }];
        let mut best: Vec<Option<Scored>> = vec![None; index.fields()];
        let mut above = [0; MAX_WORDS];
        for (entry, &Entry { parent, member, prior }) in index.entries.iter().enumerate() {
            let own = &own[member as usize * words..][..words];
            let (mut is_anchored, mut missing) = (self.is_filtered, 0);
            for (word, own) in own.iter().enumerate() {
                if has_ancestors {
                    // A root is its own parent, and has reached nothing yet.
                    let best = reached[parent as usize * words + word];
                    reached[entry * words + word] = own.as_ancestor.max(best);
                    above[word] = best.saturating_sub(ANCESTOR).max(best.min(1));
                }
                is_anchored |= own.here > 0 && own.here >= above[word];
                missing += usize::from(own.here.max(above[word]) == 0);
            }
            if missing > spared || missing == words.max(1) || !is_anchored {
                continue;
            }
            let member = &index.members[member as usize];
            let score = i32::from(prior) + self.score(index, member, own, &above, is_path);
            let best = &mut best[member.field as usize];
            if best.is_none_or(|best| score > best.score) && is_wanted(entry) {
                *best = Some(Scored { score, entry });
            }
        }
        best.into_iter().flatten().collect()
    }

    /// `above` has each word's best match among the ancestors.
    fn score(
        &self,
        index: &Index,
        member: &Member,
        own: &[Own],
        above: &[u8],
        is_path: bool,
    ) -> i32 {
        let (mut score, mut ends_here) = (0, false);
        // The letters of the last name that the query spells, and how many words spell them.
        let (mut letters, mut spelling) = (0_u64, 0);
        for ((term, &Own { here, .. }), &above) in self.terms.iter().zip(own).zip(above) {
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

fn own(term: &Term, member: &Member, is_path: bool) -> Own {
    let quality = |name: u32| term.in_names[name as usize].quality;
    let by_type = member.type_name.filter(|&it| quality(it) == word::EXACT).map_or(0, |_| BY_TYPE);
    let by_name = quality(member.name);
    // Scattered letters fit some ancestor of almost any path.
    let as_ancestor = if is_path || by_name >= word::SOLID { by_name } else { 0 };
    Own { here: by_name.max(term.in_prose(member.field)), as_ancestor: as_ancestor.max(by_type) }
}
