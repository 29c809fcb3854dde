//! Indexes the glossary for `src/query/search/glossary.rs`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::english::{is_light, stem, words};

/// A row's phrases are told apart by one bit each.
const MAX_PHRASES: usize = 32;

fn stems(text: &str) -> BTreeSet<String> {
    words(text).iter().filter(|word| !is_light(word)).map(|word| stem(word).into()).collect()
}

/// `OOMKilled` as `OOM Killed`, for those who type it so.
fn spaced(phrase: &str) -> String {
    let letters: Vec<_> = phrase.chars().collect();
    let mut spaced = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let follows_word = index > 0 && letters[index - 1].is_lowercase();
        let leads_word = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        spaced.extend((letter.is_uppercase() && (follows_word || leads_word)).then_some(' '));
        spaced.push(letter);
    }
    spaced
}

fn rows(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.starts_with('#'))
}

/// The statics of `src/query/search/glossary.rs`, as Rust.
pub fn tables(glossary: &str, synonyms: &str) -> Result<String, String> {
    let mut postings: BTreeMap<String, BTreeMap<usize, u32>> = BTreeMap::new();
    let mut rust = String::from("static ROWS: &[Row] = &[");
    for (row, line) in rows(glossary).enumerate() {
        let (path, phrases) = line.split_once('\t').ok_or(format!("no tab in `{line}`"))?;
        let lengths: Vec<_> = phrases.split("; ").map(|it| stems(it).len()).collect();
        if lengths.len() > MAX_PHRASES {
            return Err(format!("{path} has more than {MAX_PHRASES} phrases"));
        }
        for (number, phrase) in phrases.split("; ").enumerate() {
            for stem in stems(phrase).into_iter().chain(stems(&spaced(phrase))) {
                *postings.entry(stem).or_default().entry(row).or_default() |= 1 << number;
            }
        }
        let _ =
            write!(rust, "Row {{ path: {path:?}, phrases: {phrases:?}, lengths: &{lengths:?} }},");
    }
    let mut related: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for group in rows(synonyms).map(stems) {
        for stem in &group {
            postings.entry(stem.clone()).or_default();
            related
                .entry(stem.clone())
                .or_default()
                .extend(group.iter().filter(|it| *it != stem).cloned());
        }
    }
    rust += "];\nstatic STEMS: &[Stem] = &[";
    for (stem, rows) in &postings {
        let (rows, synonyms) =
            (Vec::from_iter(rows), Vec::from_iter(related.get(stem).into_iter().flatten()));
        let _ =
            write!(rust, "Stem {{ text: {stem:?}, rows: &{rows:?}, synonyms: &{synonyms:?} }},");
    }
    Ok(rust + "];")
}
