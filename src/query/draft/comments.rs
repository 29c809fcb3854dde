//! A document's comments: the user's own, which outlast a rewrite, and descriptions.

use std::collections::HashMap;

use crate::query::describe::Facts;
use crate::value::{self, Input, Outline, write};

const COMMENT_WIDTH: usize = 76;

/// Each stands above the value at its path.
#[derive(Default)]
pub struct Comments(HashMap<Vec<String>, Vec<String>>);

/// Visits each value below `outline`, in the order of the text.
fn each<'o>(
    outline: &'o Outline,
    path: &mut Vec<String>,
    visit: &mut impl FnMut(&[String], &'o Outline),
) {
    for child in &outline.children {
        path.push(child.name.clone());
        visit(path, child);
        each(child, path, visit);
        path.pop();
    }
}

impl Comments {
    /// A comment goes with the value on its line, or else with the next one.
    pub fn of(input: &Input, document: &value::Document) -> Self {
        let (mut lines, mut scalars) = (Vec::new(), Vec::new());
        each(input.outline(document), &mut Vec::new(), &mut |path, it| {
            lines.push((it.position.line, path.to_vec()));
            scalars.extend([
                it.key.clone(),
                if it.children.is_empty() { it.value.clone() } else { 0..0 },
            ]);
        });
        let (mut comments, range) = (Self::default(), document.range());
        let mut done = range.start;
        for (offset, _) in input.text[range.clone()].match_indices('#') {
            let offset = range.start + offset;
            if offset >= done && !scalars.iter().any(|it| it.contains(&offset)) {
                let comment = input.text[offset..].lines().next().unwrap_or_default();
                done = offset + comment.len();
                let line = input.position_of(offset).line;
                let next = lines.iter().find(|(at, _)| *at >= line);
                let path = next.map(|(_, path)| path.clone()).unwrap_or_default();
                comments.0.entry(path).or_default().push(comment.into());
            }
        }
        comments
    }

    /// With `described`, the first sentence of each field's description stands above it too.
    pub fn put_into(&self, yaml: String, described: Option<&Facts>) -> String {
        if self.0.is_empty() && described.is_none() {
            return yaml;
        }
        let input = Input::new("", yaml);
        let mut above: HashMap<usize, Vec<String>> = HashMap::new();
        for document in input.documents().unwrap_or_default() {
            each(input.outline(&document), &mut Vec::new(), &mut |path, it| {
                let comments = above.entry(it.position.line).or_default();
                match self.0.get(path) {
                    Some(own) => comments.extend_from_slice(own),
                    None => {
                        let width = COMMENT_WIDTH.saturating_sub(it.position.column + 1);
                        comments.extend(
                            described.into_iter().flat_map(|root| description(root, path, width)),
                        );
                    }
                }
            });
        }
        let mut text = String::new();
        for (number, line) in (1..).zip(input.text.lines()) {
            let indent = &line[..line.len() - line.trim_start().len()];
            text.extend(
                above.get(&number).into_iter().flatten().map(|it| format!("{indent}{it}\n")),
            );
            text += &format!("{line}\n");
        }
        text.extend(self.0.get(&[][..]).into_iter().flatten().map(|it| format!("{it}\n")));
        text
    }
}

fn description(root: &Facts, path: &[String], width: usize) -> Vec<String> {
    let Some((name, above)) = path.split_last() else { return Vec::new() };
    let parent = above.iter().fold(root.clone(), |at, name| at.child(name).unwrap_or(at));
    let is_header = above.is_empty() && ["apiVersion", "kind", "metadata"].contains(&name.as_str());
    let prose = parent.child(name).filter(|_| !is_header).and_then(|it| it.prose());
    let Some(prose) = prose else { return Vec::new() };
    let text = prose.text.split_whitespace().collect::<Vec<_>>().join(" ");
    let sentence = text.split_inclusive(". ").next().unwrap_or_default();
    let sentence = sentence.replace(write::is_unprintable, " ");
    let options = textwrap::Options::new(width).break_words(false);
    textwrap::wrap(sentence.trim_end(), options).iter().map(|line| format!("# {line}")).collect()
}
