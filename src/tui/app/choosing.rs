//! The other sources: to switch to, or to compare with.

use std::sync::Arc;

use super::App;
use crate::query::compare;
use crate::query::describe::Facts;
use crate::report::{text, theme};
use crate::schema::{Place, Schema};
use crate::source::{self, Base, Source, bundled};
use crate::tui::action::{Action, Choices, Comparison, Effect, Job, Other};

impl App {
    /// The bundled releases, newest first, after the user's own source if they started with one.
    /// What is shown now is left out.
    fn others(&self, action: impl Fn(Other) -> Action) -> Vec<(text::Line, Action)> {
        let origin = &self.source.origin;
        let is_own = origin.source.cluster().is_some() || !origin.source.files.is_empty();
        let own = is_own.then(|| (origin.schema.title.clone(), Other::Origin));
        let releases = bundled::names()
            .into_iter()
            .rev()
            .map(|it| (format!("Kubernetes {it}"), Other::Release(it)));
        let option = |(name, other)| (text::line(name, theme::PLAIN), action(other));
        let shown = self.source.loaded.schema.title.replace(" (bundled)", "");
        own.into_iter().chain(releases).filter(|(name, _)| *name != shown).map(option).collect()
    }

    pub(super) fn offer_sources(&self) -> Effect {
        if self.screens.len() > 1 {
            return Effect::say("Only the main tree can switch; Esc goes back to it.");
        }
        Effect::Offer(Choices { title: "Switch to".into(), options: self.others(Action::SwitchTo) })
    }

    pub(super) fn switch_to(&mut self, other: Other) -> Effect {
        let origin = &self.source.origin;
        self.source.is_away = matches!(other, Other::Release(_));
        Effect::Run(Job::Load(match other {
            Other::Release(release) => Source {
                base: Base::Release(Some(release.into())),
                // CRDs come along. A whole graph would hide the release.
                files: if origin.schema.is_from_files {
                    Vec::new()
                } else {
                    origin.source.files.clone()
                },
            },
            _ => origin.source.clone(),
        }))
    }

    /// `place` is the selection, if that is more than a group.
    pub(super) fn offer_comparisons(&self, schema: &Arc<Schema>, place: Option<&Place>) -> Effect {
        let action = |other| Action::CompareWith(other, Arc::clone(schema), place.cloned());
        let kind = place.and_then(|place| schema.kind_of(place.root));
        let versions =
            kind.iter().flat_map(|kind| schema.versions(kind).iter().filter(|it| it.ty != kind.ty));
        let versions = versions
            .map(|it| (text::line(it.api_version(), theme::TYPE), action(Other::Version(it.ty))));
        let title =
            format!("Compare {} with", place.map_or("everything".into(), |it| schema.path(it)));
        Effect::Offer(Choices { title, options: versions.chain(self.others(action)).collect() })
    }

    pub(super) fn compare_with(
        &self,
        other: Other,
        ours: Arc<Schema>,
        place: Option<Place>,
    ) -> Effect {
        let theirs = match other {
            Other::Version(_) => Arc::clone(&ours),
            Other::Origin => Arc::clone(&self.source.origin.schema),
            Other::Release(release) => match source::load(Some(release), &[]) {
                Ok(schema) => Arc::new(schema),
                Err(error) => return Effect::Say(error.to_string()),
            },
        };
        let their_place = place.as_ref().and_then(|place| {
            let found = match other {
                Other::Version(root) => theirs.closest_place(root, &place.fields),
                _ => theirs.counterpart(&ours, place)?,
            };
            (found.fields.len() == place.fields.len()).then_some(found)
        });
        let name = |schema: &Schema, root| match other {
            Other::Version(_) => schema.api_version(root?),
            _ => Some(schema.title.replace(" (bundled)", "")),
        };
        let their_root = if let Other::Version(root) = other { Some(root) } else { None };
        let mut names = [name(&theirs, their_root), name(&ours, place.as_ref().map(|it| it.root))]
            .map(Option::unwrap_or_default);
        let (mut sides, mut places) = ([theirs, ours], [their_place, place]);
        // A change reads from the older release to the newer.
        if matches!(other, Other::Release(_))
            && names[1].starts_with("Kubernetes")
            && names[0] > names[1]
        {
            names.reverse();
            sides.reverse();
            places.reverse();
        }
        let [old, new] =
            [0, 1].map(|side| places[side].clone().map(|place| Facts::at(&sides[side], place)));
        let differences = match (&old, &new) {
            (None, None) => compare::everything(&sides[0], &sides[1]),
            _ => compare::places(old.as_ref(), new.as_ref()),
        };
        let subject = new.or(old).map(|it| format!("{}: ", it.path())).unwrap_or_default();
        let title = format!("{subject}{} → {}", names[0], names[1]);
        Effect::Compare(Comparison { title, sides, differences })
    }
}
