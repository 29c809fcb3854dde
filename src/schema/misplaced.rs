//! Where a field belongs that stands at the wrong level.

use super::{Node, Place, Schema};
use crate::value::MAX_DEPTH;

/// How many paths of a kind are looked through.
const MAX_VISITS: usize = 20_000;
const PLACES_NAMED: usize = 3;

struct Visit<'s> {
    parent: Option<usize>,
    name: &'s str,
    element: Node<'s>,
}

/// A visit, then its ancestors.
fn trail<'v, 's>(visits: &'v [Visit<'s>], index: usize) -> impl Iterator<Item = &'v Visit<'s>> {
    std::iter::successors(visits.get(index), |visit| visits.get(visit.parent?))
}

impl Schema {
    /// Where else in its kind a field of this name stands, the nearest to `parent` first.
    pub fn exists_at(&self, parent: &Place, name: &str) -> Vec<Place> {
        let element = self.node(parent.root).element();
        let (mut visits, mut found) = (vec![Visit { parent: None, name: "", element }], Vec::new());
        for index in 0..MAX_VISITS {
            let Some(&Visit { element, .. }) = visits.get(index) else { break };
            let ends =
                |(depth, it): (usize, &Visit)| it.element.id == element.id || depth == MAX_DEPTH;
            if trail(&visits, index).enumerate().skip(1).any(ends) {
                continue;
            }
            for field in element.fields() {
                if field.name.eq_ignore_ascii_case(name) {
                    let mut names: Vec<_> = trail(&visits, index).map(|it| it.name).collect();
                    names.pop();
                    names.reverse();
                    found.push((names, &field.name));
                }
                let element = element.at(&field.slot).element();
                if !element.fields().is_empty() && visits.len() < MAX_VISITS {
                    visits.push(Visit { parent: Some(index), name: &field.name, element });
                }
            }
        }
        let wanted: Vec<_> = parent.fields.iter().map(String::as_str).collect();
        found.sort_by_cached_key(|(names, last)| {
            let is_status = names.contains(&"status") || *last == "status";
            (strsim::generic_levenshtein(names, &wanted), is_status)
        });
        let place = |(names, last): (Vec<&str>, &String)| {
            Place { root: parent.root, fields: names.into_iter().map(Into::into).collect() }
                .child(last)
        };
        found.into_iter().take(PLACES_NAMED).map(place).collect()
    }
}
