//! From a manifest to the clipboard, and to the merge screen.

use std::sync::Arc;

use super::ManifestView;
use crate::preview::pairing::{Assumptions, Target};
use crate::preview::session::Session;
use crate::preview::{Options, mends, remote};
use crate::query::describe::Facts;
use crate::query::draft::Draft;
use crate::query::location::Location;
use crate::report::preview::Secrets;
use crate::shell::Destination;
use crate::source::cluster::Name;
use crate::tui::action::{Clip, Effect, Job, Merge};
use crate::tui::screens::copy_menu;
use crate::value::secret::Secrecy;
use crate::value::{self, Value};

const NO_OBJECT: &str = "This line is in no object of a known kind.";

fn name_of(object: &Value) -> Name {
    let metadata = &object["metadata"];
    Name {
        namespace: metadata["namespace"].as_str().map(Into::into),
        name: value::text(&metadata["name"]).into(),
    }
}

impl ManifestView {
    /// The object under the cursor as the server has it, if it came from one.
    fn live<'l>(&'l self, location: &Location<'l>) -> Option<&'l Value> {
        let has_owners = |it: &&Value| it["metadata"]["managedFields"].is_array();
        self.manifest.live.as_deref().or(Some(location.object).filter(has_owners))
    }

    /// With a destination, all forms are offered.
    pub(super) fn copy(&self, destination: Option<&Destination>) -> Effect {
        let Some((mark, location)) = self.location().and_then(|it| Some((it.mark()?, it))) else {
            return Effect::say("Select a line with a known field.");
        };
        if self.secrets == Secrets::Masked
            && self.manifest.has_secrets()
            && (Secrecy::of(location.object) == Secrecy::Root
                || !self.manifest.report.findings.is_empty())
        {
            return Effect::say("A copy could show a Secret's values; unmask them with `s` first.");
        }
        let (facts, Name { namespace, name }) =
            (Facts::at(&self.schema, mark.found.place.clone()), name_of(location.object));
        let mut draft = Draft::default();
        draft.name = Some(name.clone()).filter(|it| !it.is_empty());
        draft.set(&self.schema, mark);
        let Some(destination) = destination else {
            return Effect::Run(Job::Copy(Clip::new("YAML", draft.yaml(&self.schema))));
        };
        let mut clips = copy_menu::forms(
            &self.schema,
            &draft,
            Some(facts),
            &destination.within(namespace.as_deref()),
        );
        if let Some((live, kind)) = self.live(&location).zip(location.kind) {
            let target = Target {
                root: kind.ty,
                kind: kind.name.clone(),
                group: kind.group.clone(),
                namespace,
                name,
            };
            clips.extend(
                mends(&self.schema, &target, live, &location.path, None, destination)
                    .into_iter()
                    .map(Clip::from),
            );
        }
        Effect::OfferCopies(clips)
    }

    /// A live object is merged with a copy of itself, and a file with what the cluster has.
    pub(super) fn merge(&self, edits: bool) -> Effect {
        let (schema, location) = (Arc::clone(&self.schema), self.location());
        let sheet = self.manifest.sheet.clone();
        let session = Session::new(
            Arc::clone(&schema),
            None,
            sheet,
            Options::default(),
            Assumptions::default(),
        );
        if let Some(location) = location.as_ref().filter(|it| self.live(it).is_some()) {
            let Some(draft) = location.kind.map(remote::Draft::of_kind) else {
                return Effect::say(NO_OBJECT);
            };
            let (fetched, objects, index) =
                (self.manifest.live.clone(), Arc::clone(&self.part.objects), location.index);
            let open = move || {
                let live = fetched.as_deref().unwrap_or(&objects[index].value);
                draft.open(schema, &name_of(live), live)
            };
            return Effect::Preview(Box::new(match edits {
                true => Merge { edits, ..*Merge::new(open(), self.secrets) },
                false => {
                    Merge { later: Some(Box::new(open)), ..*Merge::new(session, self.secrets) }
                }
            }));
        }
        let object = location.and_then(|it| Some((it.kind?.ty, name_of(it.object).name)));
        Effect::PreviewLive(Box::new(Merge { object, ..*Merge::new(session, self.secrets) }))
    }
}
