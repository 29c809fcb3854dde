//! Puts another schema under the tree, and keeps the user's place in it.

use std::sync::Arc;

use super::outline::{Item, Outline, View};
use super::{Bookmark, Explore};
use crate::schema::{Place, Schema};
use crate::tui::action::Effect;

impl Explore {
    pub(super) fn swap(&mut self, schema: Arc<Schema>) -> Effect {
        let here = self.bookmark();
        let old = std::mem::replace(self, Self::new(Arc::clone(&schema), None, self.is_visit));
        let carry = |item: &Item| match item {
            Item::Group(_) => Some(item.clone()),
            Item::Place(place) => schema.counterpart(&old.schema, place).map(Item::Place),
        };
        let carry_bookmark = |(view, item): &Bookmark| {
            let item = carry(item)?;
            let view = match &item {
                Item::Place(place) if *view != View::Types => old.outline.home(&schema, place.root),
                _ if *view == View::Everyday || !Outline::has_kinds(&schema) => {
                    Outline::first_view(&schema)
                }
                _ => *view,
            };
            Some((view, item))
        };
        self.back = old.back.iter().filter_map(carry_bookmark).collect();
        self.forward = old.forward.iter().filter_map(carry_bookmark).collect();
        self.draft = old.draft.carried(&old.schema, &schema);
        self.show_draft();
        let Some(here) = here else { return Effect::None };

        let there = carry_bookmark(&here);
        self.outline.switch(&schema, there.as_ref().map_or(self.outline.view, |(view, _)| *view));
        // A kind stays in the version that was shown.
        let roots = old.outline.groups.iter().flat_map(|group| &group.roots);
        let is_chosen = |&&root: &&_| {
            old.schema.kind_of(root).is_some_and(|kind| old.schema.versions(kind)[0].ty != root)
        };
        for root in roots.filter(is_chosen) {
            let root = carry(&Item::Place(Place::root(*root)));
            root.map(|root| self.outline.reveal(&schema, &root));
        }
        let is_whole = |from: &Item, to: &Item| depth(from) == depth(to);
        let opened = old.outline.opened().filter_map(|it| carry(it).filter(|to| is_whole(it, to)));
        self.outline.open_only(&schema, opened);
        self.cursor = old.cursor;
        let is_kept = there.as_ref().is_some_and(|(_, item)| is_whole(&here.1, item));
        self.show(there.unwrap_or((self.outline.view, Item::Group(String::new()))));
        self.focus = old.focus;
        match here.1 {
            Item::Place(place) if !is_kept => {
                Effect::Say(format!("{} has no {}.", schema.title, old.schema.path(&place)))
            }
            _ => Effect::None,
        }
    }
}

fn depth(item: &Item) -> usize {
    match item {
        Item::Group(_) => 0,
        Item::Place(place) => place.fields.len(),
    }
}
