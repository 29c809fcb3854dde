//! Puts a path's score together from how the query's words match it. Each word counts by
//! how much it tells, and by the best evidence for it: a name, the glossary or the description.

use std::sync::Arc;

use super::english::is_light;
use super::glossary::{self, Mention};
use super::index::Index;
use super::meaning::Phrase;
use super::paths::{Entry, Member};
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
const ANCESTOR: u8 = 6;
/// What it loses more with each level between the two.
const FARTHER: u8 = 2;
/// Shorter words stand in too many descriptions to tell anything.
const SHORTEST_IN_PROSE: usize = 3;
/// The rarity of a word such as `from`, and that of a word that only names or descriptions have.
const LIGHT: f32 = 0.5;
const UNLISTED: f32 = 4.0;
/// The quality from which letters that are left out of a name still spell it: `ctnrport`.
const ABBREVIATION: u8 = 20;

#[derive(Clone, Copy)]
pub struct Scored {
    pub score: i32,
    pub entry: usize,
    /// What the glossary has for it, if that led here.
    pub phrase: Option<Phrase>,
}

/// One word of a query, and how it matches.
pub struct Term {
    pub word: String,
    is_in_path: bool,
    /// For each distinct name.
    pub in_names: Vec<Match>,
    /// For each field's description or enum. Empty if those were not looked at.
    in_prose: Vec<u8>,
    /// For each row of the glossary, likewise.
    in_glossary: Vec<Mention>,
    rarity: f32,
}

impl Term {
    pub fn new(index: &Index, schema: &Schema, word: &str, in_prose: bool) -> Self {
        let matcher = Word::new(word, in_prose && (glossary::knows(word) || is_light(word)));
        let in_names: Vec<_> = index.paths.names.iter().map(|name| matcher.matches(name)).collect();
        let mut term = Self {
            word: word.into(),
            in_names,
            is_in_path: !in_prose,
            in_prose: Vec::new(),
            in_glossary: Vec::new(),
            rarity: UNLISTED,
        };
        if !in_prose {
            return term;
        }
        if is_light(word) {
            return Self { rarity: LIGHT, ..term };
        }
        if word.len() >= SHORTEST_IN_PROSE {
            term.in_prose = index.prose(schema).qualities(word);
        }
        term.in_glossary = glossary::mentions(word);
        term.rarity = glossary::rarity(word).unwrap_or(UNLISTED);
        term
    }

    pub fn in_glossary(&self, row: usize) -> Mention {
        self.in_glossary.get(row).copied().unwrap_or_default()
    }

    pub fn is_for(&self, word: &str, in_prose: bool) -> bool {
        self.word == word && self.is_in_path != in_prose
    }

    pub fn in_prose(&self, field: u32) -> u8 {
        self.in_prose.get(field as usize).copied().unwrap_or(0)
    }
}

pub struct Query {
    pub terms: Vec<Arc<Term>>,
    /// For each term. They are 1 on average.
    pub weights: Vec<f32>,
    /// The least quality of a name that counts.
    pub least: u8,
    /// Filters pick the fields, so the words may all name ancestors: `is:set pod`.
    pub is_filtered: bool,
    text: String,
}

/// A quality for each word of the query. The processor compares all of them in one step.
type Qualities = [u8; MAX_WORDS];

fn best_of(left: &Qualities, right: &Qualities) -> Qualities {
    std::array::from_fn(|word| left[word].max(right[word]))
}

/// Each word's best match among the ancestors, of which the nearest comes first.
fn from_above(ancestors: impl Iterator<Item = Qualities>) -> Qualities {
    let mut best = Qualities::default();
    for (levels, qualities) in ancestors.enumerate() {
        let loss = ANCESTOR + FARTHER * levels.min(8) as u8;
        best = best_of(&best, &qualities.map(|it| it.saturating_sub(loss).max(it.min(1))));
    }
    best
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
        let is_path = word::is_path(text);
        let terms =
            index.terms(schema, words.iter().take(MAX_WORDS).map(|word| (word.as_str(), !is_path)));
        let mean = terms.iter().map(|term| term.rarity).sum::<f32>() / terms.len().max(1) as f32;
        let weights = terms.iter().map(|term| term.rarity / mean).collect();
        // The names around it vouch for a piece of a path.
        let least = if is_path { 1 } else { word::SOLID };
        Self { terms, weights, least, is_filtered: false, text: text.trim().into() }
    }

    /// For a lone word that nothing else matches.
    pub fn allow_abbreviation(&mut self) {
        self.least = ABBREVIATION;
    }

    /// The score of a path at which a row of the glossary holds.
    pub fn score_by_row(&self, index: &Index, entry: usize, row: usize) -> i32 {
        let member = index.paths.member(entry);
        let mut here = self.own(member).here;
        for (quality, term) in here.iter_mut().zip(&self.terms) {
            *quality = term.in_glossary(row).quality.max(*quality);
        }
        let ancestors =
            index.paths.trail(entry).skip(1).map(|it| self.own(index.paths.member(it)).as_ancestor);
        let above = from_above(ancestors);
        self.score(index, member, &here, &above, false)
            + i32::from(index.paths.entries[entry].prior)
    }

    /// The best entry of each field that matches all words but `spared`. `favour` is what an entry
    /// gains, and `None` for one that is not wanted.
    pub fn best_entries(
        &self,
        index: &Index,
        spared: usize,
        favour: impl Fn(usize) -> Option<i32>,
    ) -> Vec<Scored> {
        let (words, is_path) = (self.terms.len(), word::is_path(&self.text));
        let has_ancestors = words > 1 || self.is_filtered;
        let own: Vec<_> = index.paths.members.iter().map(|member| self.own(member)).collect();
        let own_of = |entry: usize| &own[index.paths.entries[entry].member as usize];
        let mut best: Vec<Option<Scored>> = vec![None; index.paths.fields()];
        // A member's paths mostly differ in nothing that the query cares about.
        let mut scores: Vec<Option<(Qualities, i32)>> = vec![None; index.paths.members.len()];
        // Each word's best match among the ancestors, which siblings share.
        let (mut above, mut below) = (Qualities::default(), None);
        for (entry, &Entry { member, prior, .. }) in index.paths.entries.iter().enumerate() {
            let here = &own[member as usize].here;
            if *here == Qualities::default() && !self.is_filtered {
                continue;
            }
            if has_ancestors && below != index.paths.parent(entry) {
                below = index.paths.parent(entry);
                above =
                    from_above(index.paths.trail(entry).skip(1).map(|it| own_of(it).as_ancestor));
            }
            let matched = best_of(here, &above).iter().map(|it| it.min(&1)).sum::<u8>().into();
            let ends_here = |(here, above): (&u8, &u8)| here >= above.max(&1);
            if words.saturating_sub(spared).max(words.min(1)) > matched
                || !self.is_filtered && !here.iter().zip(&above).any(ends_here)
            {
                continue;
            }
            let (last, member) =
                (&mut scores[member as usize], &index.paths.members[member as usize]);
            let known = last.filter(|(ancestors, _)| *ancestors == above).map(|(_, score)| score);
            let score = known.unwrap_or_else(|| self.score(index, member, here, &above, is_path));
            *last = Some((above, score));
            let Some(score) = favour(entry).map(|gain| score + i32::from(prior) + gain) else {
                continue;
            };
            let best = &mut best[member.field as usize];
            if best.is_none_or(|best| score > best.score) {
                *best = Some(Scored { score, entry, phrase: None });
            }
        }
        best.into_iter().flatten().collect()
    }

    fn own(&self, member: &Member) -> Own {
        let mut own = Own::default();
        for (word, term) in self.terms.iter().enumerate() {
            let quality = |name: u32| term.in_names[name as usize].quality;
            let names_type = member.type_name.is_some_and(|it| quality(it) == word::EXACT);
            // Scattered letters fit some name of almost any path.
            let by_name = Some(quality(member.name)).filter(|&it| it >= self.least).unwrap_or(0);
            own.here[word] = by_name.max(term.in_prose(member.field));
            // Which word of an ancestor's name it is says nothing about the field.
            let by_name =
                if by_name == word::EXACT { by_name } else { by_name.min(word::WHOLE_WORD) };
            own.as_ancestor[word] = by_name.max(if names_type { BY_TYPE } else { 0 });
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
        let (mut evidence, mut heaviest, mut ends_here) = (0.0, 0.0_f32, false);
        // The letters of the last name that the query spells, and how many words spell them.
        let (mut letters, mut spelling) = (0_u64, 0);
        for (word, (term, &weight)) in self.terms.iter().zip(&self.weights).enumerate() {
            let (here, above) = (here[word], above[word]);
            let name = term.in_names[member.name as usize];
            ends_here = here > 0 && here >= above;
            if name.quality >= word::WHOLE_WORD
                || ends_here && here == name.quality && here >= word::SOLID
            {
                spelling += i32::from(letters & name.letters == 0);
                letters |= name.letters;
                heaviest = heaviest.max(weight);
            }
            evidence += weight * f32::from(here.max(above));
        }
        let name = &index.paths.names[member.name as usize];
        let spelled = letters.count_ones().min(name.length());
        let mut by_name = WHOLE_NAME * spelled as i32 / name.length() as i32;
        by_name += if spelled == name.length() { NAME_IN_WORDS * (spelling - 1) } else { 0 };
        let mut score = (evidence + by_name as f32 * heaviest.min(1.0)) as i32;
        score += if member.owner.is_none() && name.text == self.text { EXACT_TYPE } else { 0 };
        score + if is_path && ends_here { SAME_END } else { 0 }
    }
}
