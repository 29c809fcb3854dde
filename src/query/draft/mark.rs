//! One marked field, and the value that the user gave it.

use crate::merge::typed::{self, Duplicates};
use crate::query::snippet::picked;
use crate::schema::model::Scalar;
use crate::schema::path::{self, Token};
use crate::schema::{Found, Node, Pick, Schema};
use crate::validation::{Problem, value_problem};
use crate::value::{Input, Value, write};

/// The items before an index are made up, so there is no use in a large one.
const MAX_INDEX: usize = 99;

#[derive(Debug, Clone)]
pub struct Mark {
    pub found: Found,
    pub value: Option<Value>,
}

impl Mark {
    /// The mark with what the user typed as its value; or why that is none.
    pub fn typed(schema: &Schema, found: Found, typed: &str) -> Result<Self, String> {
        if found
            .picks
            .iter()
            .flatten()
            .any(|it| matches!(*it, Pick::Index(index) if index > MAX_INDEX))
        {
            return Err(format!("an index is at most {MAX_INDEX}"));
        }
        let mut node = schema.node_at(&found.place);
        for (layer, pick) in picked(node, &found.picks[found.place.fields.len()]) {
            node = match pick {
                None => break,
                Some(Pick::Key(key)) => layer.child(key),
                Some(_) => layer.item(),
            }
            .unwrap_or(node);
        }
        let value = match node.item().filter(|_| node.is_list() && !typed.starts_with('[')) {
            Some(item) => vec![parse(item, typed)?].into(),
            None => parse(node, typed)?,
        };
        Ok(Self { found, value: Some(value) })
    }

    /// The way from the root to the value, with an item or a key for each list and map on it.
    pub(super) fn steps(&self, schema: &Schema) -> Vec<Token> {
        let Found { place, picks, .. } = &self.found;
        let mut steps = Vec::new();
        for (depth, node) in schema.trail(place).into_iter().enumerate() {
            steps.extend(place.fields[..depth].last().cloned().map(Token::Name));
            let goes_in = depth < place.fields.len()
                || node.is_list() && !node.fields().is_empty() && self.value.is_none();
            for (layer, pick) in picked(node, &picks[depth]) {
                steps.push(Token::Pick(match pick {
                    None if !goes_in => break,
                    None | Some(Pick::Any) if layer.is_list() => Pick::Index(0),
                    None => Pick::Key("key".into()),
                    Some(pick) => pick.clone(),
                }));
            }
        }
        steps
    }

    pub(super) fn is_at(&self, schema: &Schema, other: &Self) -> bool {
        self.found.place == other.found.place && self.steps(schema) == other.steps(schema)
    }

    pub(super) fn is_below(&self, schema: &Schema, other: &Self) -> bool {
        let (ours, theirs) = (self.steps(schema), other.steps(schema));
        self.found.place.root == other.found.place.root
            && ours.len() > theirs.len()
            && ours.starts_with(&theirs)
    }

    /// As `--set` takes it.
    pub fn spelled(&self, schema: &Schema) -> String {
        let mut text = String::new();
        for step in self.steps(schema) {
            text += &match step {
                Token::Name(name) | Token::Pick(Pick::Key(name)) => {
                    format!(".{}", path::escape(&name))
                }
                Token::Pick(Pick::Index(index)) => format!("[{index}]"),
                Token::Pick(_) => "[]".into(),
            };
        }
        text.extend(self.value.iter().map(|it| format!("={}", write::inline(it))));
        match text.strip_prefix('.') {
            Some(rest) => rest.into(),
            None => schema.root_name(self.found.place.root).to_owned() + &text,
        }
    }
}

fn parse(node: Node, typed: &str) -> Result<Value, String> {
    let is_text = node.scalar() == Some(Scalar::String) && !node.is_int_or_string()
        || node.label() == "Quantity";
    let value = match is_text {
        true => typed.into(),
        false => {
            let documents = Input::new("", typed).documents().map_err(|error| error.cause)?;
            documents.into_iter().next().ok_or("type a value")?.value
        }
    };
    let misfit = || typed::validate(node, &value, Duplicates::Refused).pop().map(Problem::from);
    match value_problem(node, &value).or_else(misfit) {
        Some(problem) => Err(problem.to_string()),
        None => Ok(value),
    }
}
