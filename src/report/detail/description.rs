//! What a place is for: the start of its description at the top, and the rest further down.

use std::collections::HashSet;

use super::Page;
use crate::query::describe::Facts;
use crate::report::{prose, text, theme};

/// A description of up to this many bytes is not parted.
const SHORT: usize = 240;
/// The start of a longer one ends with the first sentence that reaches this far.
const LEAD: usize = 70;

/// The start of a description, and the rest.
fn parted(description: &str) -> (&str, &str) {
    let description = description.trim();
    let link = description.find("More info:").filter(|&at| at > 0).unwrap_or(description.len());
    if link <= SHORT {
        return description.split_at(link);
    }
    let ends_sentence = |&at: &usize| {
        let (before, rest) = description.split_at(at);
        let next = rest.trim_start();
        rest.starts_with("\n\n")
            || at >= LEAD
                && before.ends_with('.')
                && !before.ends_with(".g.")
                && next.starts_with(char::is_uppercase)
    };
    let mut gaps = description[..link].match_indices([' ', '\n']).map(|(at, _)| at);
    description.split_at(gaps.find(ends_sentence).unwrap_or(link))
}

/// Whether most of the longer words of `text` stand in `known`.
fn repeats(text: &str, known: &str) -> bool {
    let words = |text: &str| -> HashSet<String> {
        text.split(|c: char| !c.is_alphabetic())
            .filter(|it| it.len() > 3)
            .map(str::to_lowercase)
            .collect()
    };
    let words = [text, known].map(words);
    2 * words[0].intersection(&words[1]).count() >= words[0].len()
}

impl Page {
    pub(super) fn lead(&mut self, facts: &Facts) {
        match facts.prose() {
            Some(own) => self.lines.extend(prose::reflow(parted(own.text).0, self.width)),
            None => self.lines.push(text::line("No description.", theme::FAINT)),
        }
    }

    pub(super) fn rest_of_description(&mut self, facts: &Facts) {
        let Some(own) = facts.prose() else { return };
        self.gap();
        self.lines.extend(prose::reflow(parted(own.text).1, self.width));
        if let Some(release) = own.borrowed_from {
            let note = format!("(Description borrowed from Kubernetes {release}.)");
            self.lines.extend(text::paragraph(&note, theme::FAINT, self.width));
        }
    }

    /// That of the field's type, if it has anything to add.
    pub(super) fn type_description(&mut self, facts: &Facts) {
        let own = facts.prose().map_or("", |it| it.text);
        if let Some(of_type) = facts.type_prose().filter(|it| !repeats(it.text, own)) {
            self.indented(prose::reflow(of_type.text, self.body_width()));
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_description_is_parted_after_a_sentence() {
        let first =
            "The spouts that pour, e.g. One for each cup, in the order in which they were fitted.";
        let long = format!("{first} {}", "It goes on. ".repeat(20));
        assert_eq!(super::parted(&long).0, first);
        assert_eq!(super::parted("Short. Too. More info: a"), ("Short. Too. ", "More info: a"));
        assert!(super::repeats(
            "Spout is a spout that pours.",
            first.replace("pour", "spout pours").as_str()
        ));
    }
}
