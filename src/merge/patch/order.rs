//! The order of a list after a strategic merge patch.

use foldhash::HashMap;

use super::PATCH;
use crate::value::Value;

/// What a patch matches an item by: its merge key, or for a scalar its value.
#[derive(Clone, Copy)]
pub struct MergeKey<'s>(pub Option<&'s str>);

impl MergeKey<'_> {
    pub fn of(self, item: &Value) -> &Value {
        self.0.map_or(item, |key| &item[key])
    }

    /// Where each identity first stands.
    pub fn positions(self, items: &[Value]) -> HashMap<Value, usize> {
        let items = items.iter().enumerate().rev();
        items.map(|(index, item)| (self.of(item).clone(), index)).collect()
    }

    /// Whether the items that are no directives come in the order that `order` states.
    pub fn follows(self, items: &[Value], order: &[Value]) -> bool {
        let mut wanted = order.iter();
        let mut items = items.iter().filter(|item| item.get(PATCH).is_none());
        order.is_empty() || items.all(|item| wanted.any(|it| self.of(it) == self.of(item)))
    }

    /// Puts the items that `named` lists in that order, and weaves the others in. An unnamed item
    /// comes first only if both stood in the live list, so new items precede untouched ones.
    pub fn arrange(self, merged: Vec<Value>, named: &[Value], live: &[Value]) -> Vec<Value> {
        let (named, live) = (self.positions(named), self.positions(live));
        let in_live = |item: &Value| live.get(self.of(item)).copied();
        let (mut listed, mut others): (Vec<_>, Vec<_>) =
            (merged.into_iter()).partition(|item| named.contains_key(self.of(item)));
        listed.sort_by_key(|item| named.get(self.of(item)));
        others.sort_by_key(|item| in_live(item).unwrap_or(usize::MAX));

        let mut arranged = Vec::new();
        let mut others = others.into_iter().peekable();
        for item in listed {
            let comes_first =
                |other: &Value| in_live(other).is_some() && in_live(other) < in_live(&item);
            arranged.extend(std::iter::from_fn(|| others.next_if(comes_first)));
            arranged.push(item);
        }
        arranged.extend(others);
        arranged
    }
}
