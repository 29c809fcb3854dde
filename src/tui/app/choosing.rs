//! The other sources: to switch to, or to compare with.

use std::sync::Arc;

use super::App;
use crate::query::comparison::Comparison;
use crate::report::{text, theme};
use crate::schema::{Place, Schema};
use crate::source::{self, Base, Source, bundled};
use crate::tui::action::{Action, Choices, Effect, Job, Other};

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
        let shown = self.source.loaded.schema.name();
        own.into_iter().chain(releases).filter(|(name, _)| *name != shown).map(option).collect()
    }

    pub(super) fn offer_sources(&self) -> Effect {
        if self.screens.len() > 1 {
            return Effect::say("Only the main tree can switch; Esc goes back to it.");
        }
        Effect::Offer(Choices::new("Switch to", self.others(Action::SwitchTo)))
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
                beside: origin.source.beside.clone(),
                admission: origin.source.admission.clone(),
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
        Effect::Offer(Choices::new(title, versions.chain(self.others(action)).collect()))
    }

    pub(super) fn compare_with(
        &self,
        other: Other,
        ours: Arc<Schema>,
        place: Option<Place>,
    ) -> Effect {
        let theirs = match (other, &place) {
            (Other::Version(root), Some(place)) => {
                return Effect::Compare(Comparison::of_versions(&ours, root, place));
            }
            (Other::Release(release), _) => match source::load(Some(release), &[]) {
                Ok(schema) => Arc::new(schema),
                Err(error) => return Effect::Say(error.to_string()),
            },
            _ => Arc::clone(&self.source.origin.schema),
        };
        Effect::Compare(Comparison::of_sources(theirs, ours, place))
    }
}
