//! Names, prepared for matching.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// A kind's, type's or field's name, prepared for matching.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Name {
    #[serde(borrow)]
    pub text: Cow<'static, str>,
    #[serde(borrow)]
    pub lower: Cow<'static, str>,
    /// A kind's plural and short names.
    pub aliases: Vec<String>,
    /// A bit for each letter that starts a word of the name.
    pub starts: u64,
    pub alphabet: u64,
}

pub fn alphabet(text: &str) -> u64 {
    text.bytes().fold(0, |bits, byte| bits | 1 << (byte % 64))
}

pub fn bit(index: usize) -> u64 {
    1_u64.checked_shl(index as u32).unwrap_or(0)
}

impl Name {
    pub fn new(text: &str, aliases: Vec<String>) -> Self {
        let (mut letters, mut starts) = (text.chars().peekable(), 0);
        let mut before = ' ';
        for index in 0..u64::BITS as usize {
            let Some(letter) = letters.next() else { break };
            // `hostIPC` has two words, and `CSIDriver` too.
            let starts_word = !before.is_alphanumeric()
                || letter.is_uppercase()
                    && (!before.is_uppercase()
                        || letters.peek().is_some_and(|it| it.is_lowercase()));
            starts |= if starts_word { bit(index) } else { 0 };
            before = letter;
        }
        let lower = text.to_lowercase();
        Self {
            starts,
            alphabet: alphabet(&lower),
            text: text.to_owned().into(),
            lower: lower.into(),
            aliases,
        }
    }

    /// The offsets at which a piece of text stands in it. `match_indices` takes longer to set up.
    pub fn offsets(&self, piece: &str) -> impl Iterator<Item = usize> {
        let (name, piece) = (self.lower.as_bytes(), piece.as_bytes());
        (0..name.len())
            .filter(move |&at| Some(&name[at]) == piece.first() && name[at..].starts_with(piece))
    }

    pub fn length(&self) -> u32 {
        self.lower.len().clamp(1, 64) as u32
    }

    pub fn is_boundary(&self, index: usize) -> bool {
        index == self.lower.len() || self.starts & bit(index) != 0
    }
}
