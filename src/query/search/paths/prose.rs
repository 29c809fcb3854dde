//! The descriptions and enums of the fields, prepared for searching.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};
use serde::{Deserialize, Serialize};

use super::Paths;
use crate::schema::Node;
use crate::schema::model::Graph;

/// About what a description takes. Growing the text step by step would cost a copy each time.
const USUAL_BYTES: usize = 200;

/// All descriptions in one text. Scanning it for a word is quicker than indexing it ever pays for.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Prose {
    /// Each distinct description once, in lower case, and ended by a newline.
    #[serde(borrow)]
    pub text: Cow<'static, str>,
    /// Where each description ends in `text`.
    pub ends: Vec<usize>,
    /// The number of each field's description.
    pub descriptions: Vec<u32>,
    /// Each enum value in lower case, with its field.
    pub allowed: Vec<(String, usize)>,
}

impl Prose {
    /// `lent` gives the description of a built-in type, or of its field.
    pub fn new<'d>(
        paths: &Paths,
        graph: &'d Graph,
        lent: impl Fn(&str, Option<&str>) -> Option<&'d str>,
    ) -> Self {
        let mut text = String::with_capacity(paths.fields() * USUAL_BYTES);
        let mut numbers = HashMap::with_capacity(paths.fields());
        let (mut ends, mut descriptions, mut allowed) = (Vec::new(), Vec::new(), Vec::new());
        for (field, entry) in
            (0..paths.fields()).filter_map(|it| paths.entries_of(it).next()).enumerate()
        {
            let (member, name) = (paths.member(entry), &*paths.name(entry).text);
            let owner = member.owner.map(|it| Node::root(graph, it).element());
            let node =
                owner.and_then(|it| it.field(name)).unwrap_or(Node::root(graph, member.element));
            let in_place = |it: Node<'d>| it.slot?.description.as_deref();
            let of_type =
                |it: Node<'d>| it.ty().description.as_deref().or_else(|| lent(it.name()?, None));
            let own = in_place(node).or_else(|| lent(owner?.name()?, Some(name)));
            let prose = own
                .or_else(|| node.layers().find_map(of_type))
                .or_else(|| node.layers().find_map(in_place))
                .unwrap_or_default();
            descriptions.push(*numbers.entry(prose).or_insert_with(|| {
                // Links say nothing about the field.
                text += prose.split_once("More info:").map_or(prose, |it| it.0);
                text.push('\n');
                ends.push(text.len());
                ends.len() as u32 - 1
            }));
            let words = node.allowed().filter_map(|it| it.as_str());
            allowed.extend(words.map(|word| (word.to_ascii_lowercase(), field)));
        }
        text.make_ascii_lowercase();
        Self { text: text.into(), ends, descriptions, allowed }
    }
}
