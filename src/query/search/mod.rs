//! Search over kinds, types and field paths, by name and by meaning.
//!
//! Each word of a query is matched once against each distinct name, and looked for once in the
//! glossary and the descriptions. A path's score is then put together in one pass over the index.

mod english;
mod filter;
mod glossary;
mod index;
mod lazy;
mod meaning;
mod paths;
mod prose;
mod score;
#[cfg(test)]
mod tests;
mod word;

use std::cmp::Reverse;
use std::collections::HashSet;

pub use filter::UnknownFilter;
pub use index::Index;
pub use lazy::LazyIndex;

use self::meaning::Phrase;
use self::score::{Query, Scored};
use super::describe::Facts;
use crate::schema::{LookupError, Place, Schema, TypeId, pasted};

/// How many of the best hits get a second look at their descriptions.
const SECOND_LOOK: usize = 30;
/// What a path gains in the kind that the user is working on.
const PREFERRED: i32 = 30;
/// A hit with less than this percentage of the best one's score is noise.
const FAINTEST: i32 = 33;
/// The rest of a longer query is ignored.
const MAX_QUERY_BYTES: usize = 2000;
/// What a field gains when its description has the query's words in a row.
const PHRASE: i32 = 45;

/// Which kinds to look in.
#[derive(Debug, Clone, Copy, Default)]
pub enum Within {
    #[default]
    All,
    /// All, and this one first.
    Preferring(TypeId),
    Only(TypeId),
}

/// One field, at the best of the places in which it occurs.
#[derive(Debug, Clone)]
pub struct Hit {
    pub place: Place,
    /// For the root and then each field, a bit for each matched letter of its name.
    pub letters: Vec<u64>,
    /// In how many other places the same field occurs.
    pub elsewhere: usize,
    /// A word of the query that its description or enum has, and no name on its path.
    word_in_prose: Option<String>,
    /// The glossary's phrase, if it has a word of the query that no name on the path has.
    phrase: Option<Phrase>,
    entry: usize,
}

impl Hit {
    /// Why it matched, where the marked letters do not show that.
    pub fn why(&self, schema: &Schema) -> Option<String> {
        self.phrase.map(|phrase| format!("“{}”", phrase.text())).or_else(|| self.excerpt(schema, 4))
    }

    fn excerpt(&self, schema: &Schema, around: usize) -> Option<String> {
        prose::excerpt(&Facts::at(schema, self.place.clone()), self.word_in_prose.as_ref()?, around)
    }
}

impl Index {
    /// The best hits first, one for each field.
    pub fn search(
        &self,
        schema: &Schema,
        text: &str,
        within: Within,
        limit: usize,
    ) -> Result<Vec<Hit>, UnknownFilter> {
        let (filters, text) = filter::split(&text[..text.floor_char_boundary(MAX_QUERY_BYTES)])?;
        let (text, exact) = self.read_pasted(schema, text);
        let admitted = (!filters.is_empty()).then(|| self.admitted(schema, &filters));
        let favour = |entry: usize| match within {
            _ if admitted.as_ref().is_some_and(|it| !it[entry]) => None,
            Within::All => Some(0),
            Within::Preferring(root) => {
                Some(if self.root_of(entry) == root { PREFERRED } else { 0 })
            }
            Within::Only(root) => (self.root_of(entry) == root).then_some(0),
        };
        let is_wanted = |entry: usize| favour(entry).is_some();
        let words = word::split(&text);
        if words.is_empty() && filters.is_empty() {
            return Ok(Vec::new());
        }
        let mut query = Query::new(self, schema, &text, &words);
        query.is_filtered = admitted.is_some();
        // A path or a filter is meant to narrow things down, and a question is not.
        let is_strict = word::is_path(&text) || query.is_filtered;
        let mut best = query.best_entries(self, if is_strict { 0 } else { words.len() }, favour);
        if !is_strict {
            best.extend(query.best_of_glossary(self, favour));
        }
        if best.is_empty() && words.len() == 1 {
            // With no separator, `podspeccontainers` can only be told apart by trying where to cut.
            let pieces = word::cut(&words[0], &self.paths.names);
            let cut = Query::new(self, schema, &pieces.join("."), &pieces);
            if pieces.len() > 1 {
                best = cut.best_entries(self, 0, favour);
            }
            if best.is_empty() {
                query.allow_abbreviation();
                best = query.best_entries(self, 0, favour);
            } else {
                query = cut;
            }
        } else if best.is_empty() {
            best = query.best_entries(self, 1, favour);
        }
        self.rank(schema, &query, &mut best, limit, is_wanted);
        if let Some(entry) = exact.filter(|&entry| is_wanted(entry)) {
            best.retain(|it| self.paths.member(it.entry).field != self.paths.member(entry).field);
            best.insert(0, Scored { score: i32::MAX, entry, phrase: None });
        }
        Ok(best.into_iter().take(limit).map(|it| self.hit(&query, it)).collect())
    }

    /// A pasted path or error line, as the words to search for and the entry that it names.
    fn read_pasted(&self, schema: &Schema, text: String) -> (String, Option<usize>) {
        let is_message = pasted::is_message(&text);
        let is_path = text.contains(['.', '/', '[']) && (!text.contains(' ') || text.contains('['));
        match (is_message || is_path).then(|| schema.find(&text, None)) {
            Some(Ok(found)) if is_message || found.picks.iter().any(|it| !it.is_empty()) => {
                (schema.path(&found.place), self.entry_at(&found.place))
            }
            Some(Ok(found)) if !text.ends_with('.') => (text, self.entry_at(&found.place)),
            Some(Err(LookupError::NoField { parent, name, .. })) if is_message => {
                let entry =
                    schema.exists_at(&parent, &name).first().and_then(|it| self.entry_at(it));
                (format!("{} {name}", schema.root_name(parent.root)), entry)
            }
            _ => (text, None),
        }
    }

    /// Sorts the best to the front.
    fn rank(
        &self,
        schema: &Schema,
        query: &Query,
        best: &mut Vec<Scored>,
        limit: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) {
        let rank = |it: &Scored| (Reverse(it.score), it.entry);
        let top = best.iter().map(|it| it.score).max().unwrap_or(0);
        best.retain(|it| query.is_filtered || it.score >= top.min(top * FAINTEST / 100));
        best.sort_unstable_by_key(rank);
        // A field comes again only for a row of its own: the annotations of an Ingress, of a Service.
        let (mut fields, mut entries) = (HashSet::new(), HashSet::new());
        best.retain(|it| {
            (fields.insert(self.paths.member(it.entry).field) || it.phrase.is_some())
                && entries.insert(it.entry)
        });
        best.truncate(limit.max(SECOND_LOOK));
        let words: Vec<_> = query.terms.iter().map(|term| term.word.as_str()).collect();
        for scored in best.iter_mut().take(SECOND_LOOK).filter(|it| it.phrase.is_none()) {
            let hit = self.hit(query, *scored);
            let Some(excerpt) = hit.excerpt(schema, 10).map(|it| it.to_lowercase()) else {
                continue;
            };
            scored.score +=
                if words.len() > 1 && excerpt.contains(&words.join(" ")) { PHRASE } else { 0 };
            // A shared field's description may say which of its places it means.
            let joined: String = excerpt.chars().filter(|c| c.is_alphanumeric()).collect();
            let mention = |entry: usize| {
                let parent = self.paths.name(self.paths.parent(entry)?);
                Some(prose::root(&parent.lower)).filter(|name| joined.contains(name)).map(str::len)
            };
            let grandparent = |entry: usize| self.paths.trail(entry).nth(2);
            let places = self
                .places_of(scored.entry)
                .filter(|&it| is_wanted(it) && grandparent(it) == grandparent(scored.entry));
            scored.entry =
                places.max_by_key(|&it| (mention(it), it == scored.entry)).unwrap_or(scored.entry);
        }
        best.sort_unstable_by_key(rank);
    }

    /// Every place of a hit's field, the likeliest first.
    pub fn places(&self, schema: &Schema, text: &str, hit: &Hit) -> Vec<Hit> {
        let query = Query::new(self, schema, text, &word::split(text));
        let mut entries: Vec<_> = self.places_of(hit.entry).collect();
        entries
            .sort_by_key(|&entry| (entry != hit.entry, Reverse(self.paths.entries[entry].prior)));
        let hit = |entry| self.hit(&query, Scored { score: 0, entry, phrase: None });
        entries.into_iter().map(|entry| Hit { elsewhere: 0, ..hit(entry) }).collect()
    }

    fn hit(&self, query: &Query, Scored { entry, phrase, .. }: Scored) -> Hit {
        let mut names: Vec<_> =
            self.paths.trail(entry).map(|it| self.paths.member(it).name as usize).collect();
        names.reverse();
        let (mut letters, mut word_in_prose) = (vec![0; names.len()], None);
        let mut needs_phrase = false;
        for term in &query.terms {
            let matches = &term.in_names;
            let depth =
                (0..names.len()).max_by_key(|&depth| matches[names[depth]].quality).unwrap_or(0);
            let (best, in_prose) =
                (matches[names[depth]], term.in_prose(self.paths.member(entry).field));
            let in_glossary = phrase.map_or(0, |it| term.in_glossary(it.row).quality);
            if best.quality >= in_prose.max(query.least) {
                letters[depth] |= best.letters;
            } else if in_prose > 0 {
                word_in_prose.get_or_insert_with(|| term.word.clone());
            }
            needs_phrase |= in_glossary > 0 && best.quality < word::WHOLE_WORD;
        }
        let elsewhere = self.places_of(entry).len() - 1;
        Hit {
            place: self.place(entry),
            letters,
            elsewhere,
            word_in_prose,
            phrase: phrase.filter(|_| needs_phrase),
            entry,
        }
    }
}
