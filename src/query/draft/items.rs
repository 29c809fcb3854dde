//! A tree has one row for all items of a list. This says which of them a row stands for.

use super::{Draft, Mark};
use crate::schema::path::Token;
use crate::schema::{Found, Pick, Place, Schema};
use crate::value::{self, Value};

impl Draft {
    /// The place, in the current item of each list or map of structs on the way to it.
    pub fn address(&self, schema: &Schema, place: &Place) -> Found {
        let mut found = Found::from(Place::root(place.root));
        for (name, node) in place.fields.iter().zip(schema.trail(place).into_iter().skip(1)) {
            found.place.fields.push(name.clone());
            found.picks.push(Vec::new());
            if node.inner().is_some() && !node.fields().is_empty() {
                let list = Mark { found: found.clone(), value: None };
                let current = self.current.iter().find(|(it, _)| it.is_at(schema, &list));
                let first = node.is_list().then_some(Pick::Index(0));
                found.picks[found.place.fields.len()]
                    .extend(current.map(|it| it.1.clone()).or(first));
            }
        }
        found
    }

    /// The indices of the place's own marks, within the current items. A map has one for each key.
    pub fn marks_at(&self, schema: &Schema, place: &Place) -> Vec<usize> {
        let here = || Mark { found: self.address(schema, place), value: None };
        let is_here = |mark: &Mark| {
            mark.found.place == *place && mark.steps(schema).starts_with(&here().steps(schema))
        };
        (0..self.marks.len()).filter(|&index| is_here(&self.marks[index])).collect()
    }

    /// The nearest list of structs at or above the place, and the index of its current item.
    pub fn list_around(&self, schema: &Schema, place: &Place) -> Option<(Found, usize)> {
        let mut found = self.address(schema, place);
        let depth = found.picks.iter().rposition(|it| matches!(it[..], [Pick::Index(_)]))?;
        found.place.fields.truncate(depth);
        found.picks.truncate(depth + 1);
        let Pick::Index(index) = found.picks[depth].pop()? else { return None };
        Some((found, index))
    }

    /// How many items the snippet has in this list.
    pub fn count_items(&self, schema: &Schema, list: &Found) -> usize {
        let documents = self.documents(schema, true);
        let Some(document) = documents.iter().find(|it| it.root.place.root == list.place.root)
        else {
            return 0;
        };
        let mut at = &document.value;
        for step in (Mark { found: list.clone(), value: Some(Value::Null) }).steps(schema) {
            at = match step {
                Token::Name(name) | Token::Pick(Pick::Key(name)) => &at[name],
                Token::Pick(Pick::Index(index)) => &at[index],
                Token::Pick(_) => &at[0],
            };
        }
        value::items(at).len()
    }

    /// How many items of a list of scalars are the user's own.
    pub fn count_values(&self, schema: &Schema, list: &Found) -> usize {
        let marks = self.marks_at(schema, &list.place).into_iter();
        match self.edited {
            Some(_) => self.count_items(schema, list),
            None => marks.filter(|&it| self.marks[it].value.is_some()).count(),
        }
    }

    /// Whether there is a mark of this very value, or inside it.
    pub fn has_within(&self, schema: &Schema, mark: &Mark) -> bool {
        self.edited.is_some()
            || self.marks.iter().any(|it| it.is_at(schema, mark) || it.is_below(schema, mark))
    }

    pub fn choose_item(&mut self, schema: &Schema, list: &Found, pick: Pick) {
        let list = Mark { found: list.clone(), value: None };
        self.current.retain(|(it, _)| !it.is_at(schema, &list));
        self.current.push((list, pick));
    }

    /// Removes a mark. If its item has no other, the later items move up.
    pub fn remove(&mut self, schema: &Schema, index: usize) {
        let gone = self.marks.remove(index).found;
        if gone.place.fields == ["metadata", "name"] {
            self.name = None;
        }
        // The items of an edited text stay, with or without marks.
        if self.edited.is_some() {
            return;
        }
        for depth in (1..gone.picks.len()).rev() {
            let [Pick::Index(emptied)] = gone.picks[depth][..] else { continue };
            let is_in_list = |it: &Found| {
                it.place.root == gone.place.root
                    && it.place.fields.starts_with(&gone.place.fields[..depth])
                    && it.picks[..depth] == gone.picks[..depth]
            };
            let mut neighbours = self.marks.iter().filter(|it| is_in_list(&it.found));
            if neighbours.any(|it| it.found.picks[depth] == gone.picks[depth]) {
                return;
            }
            for mark in self.marks.iter_mut().filter(|it| is_in_list(&it.found)) {
                if let [Pick::Index(later)] = &mut mark.found.picks[depth][..] {
                    *later -= usize::from(*later > emptied);
                }
            }
            let mut list = gone.clone();
            list.place.fields.truncate(depth);
            list.picks.truncate(depth + 1);
            list.picks[depth].clear();
            let last = self.count_items(schema, &list).saturating_sub(1);
            self.choose_item(schema, &list, Pick::Index(emptied.min(last)));
        }
    }
}
