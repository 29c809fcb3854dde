//! The tree's snippet as a whole: showing it, editing it, and taking it away.

use std::sync::Arc;

use super::{Explore, Pane};
use crate::preview::Options;
use crate::preview::pairing::Assumptions;
use crate::preview::session::{Session, Sheet};
use crate::query::draft::{Draft, Mark};
use crate::query::manifest::{Manifest, Part};
use crate::query::validate::Setting;
use crate::report::preview::Secrets;
use crate::schema::Place;
use crate::shell::Destination;
use crate::tui::action::{Action, Clip, Command, Effect, Job, Merge, Request, Unsaved};
use crate::tui::screens::copy_menu;
use crate::value::{Input, ReadError};

pub(super) const NOTHING_SELECTED: &str = "Select a kind or a field first.";

impl Explore {
    /// The marked fields, or else the selected one.
    pub(super) fn current_draft(&self) -> Option<Draft> {
        let mut draft = self.draft.clone();
        if draft.is_empty() {
            draft.set(&self.schema, Mark { found: self.facts()?.place.into(), value: None });
        }
        Some(draft)
    }

    pub(super) fn offer_copies(&self, destination: &Destination) -> Effect {
        match self.current_draft() {
            Some(draft) => Effect::OfferCopies(copy_menu::forms(
                &self.schema,
                &draft,
                self.facts(),
                destination,
            )),
            None => Effect::say(NOTHING_SELECTED),
        }
    }

    pub(super) fn draft_command(&mut self, command: Command) -> Effect {
        let draft = self.current_draft().unwrap_or_default();
        let Some(root) = draft.root() else { return Effect::say(NOTHING_SELECTED) };
        let sheet = || Sheet::new(Input::new("snippet", draft.yaml(&self.schema)), None);
        match command {
            Command::Copy => {
                return Effect::Run(Job::Copy(Clip::new("YAML", draft.yaml(&self.schema))));
            }
            Command::Print => return Effect::Run(Job::Print(draft.yaml(&self.schema))),
            Command::Save => return Effect::Save(self.as_unsaved(&draft)),
            Command::Edit => {
                return Effect::Run(Job::Edit(sheet(), self.line_of_row().map(|it| it + 1)));
            }
            Command::Preview => {
                let assumptions = Assumptions { namespace: None, ty: Some(root) };
                let session = Session::new(
                    Arc::clone(&self.schema),
                    None,
                    sheet(),
                    Options::default(),
                    assumptions,
                );
                return Effect::Preview(Merge::new(session, Secrets::Shown));
            }
            Command::SetName => {
                let name = self.draft.name.clone().unwrap_or_default();
                let advice =
                    "It also goes into the labels, the selector and the names inside.".into();
                return Effect::Prompt(Request {
                    advice,
                    ..Request::new("The object's name".into(), name, Action::TypedName)
                });
            }
            Command::ClearMarks => self.draft = Draft::default(),
            Command::Complete => {
                self.draft.is_complete ^= true;
                self.begin_manifest();
            }
            _ => {
                self.draft = draft;
                self.draft.has_comments ^= true;
            }
        }
        self.show_draft();
        Effect::None
    }

    /// With no marks yet, the snippet becomes the selected kind, and nothing of the selected row.
    fn begin_manifest(&mut self) {
        if let Some(root) = self.facts().map(|it| it.place.root).filter(|_| self.draft.is_empty()) {
            self.draft.set(&self.schema, Mark { found: Place::root(root).into(), value: None });
            self.draft.is_complete = true;
        }
    }

    pub(super) fn take_name(&mut self, name: String) -> Effect {
        self.begin_manifest();
        self.draft.name = Some(name).filter(|it| !it.is_empty());
        self.show_draft();
        Effect::None
    }

    pub(super) fn take_edited(&mut self, input: Result<Input, ReadError>) -> Effect {
        let draft = self.current_draft().unwrap_or_default();
        match (input, draft.root()) {
            (Err(error), _) => return Effect::Say(error.to_string()),
            (Ok(input), Some(root)) if input.text != draft.yaml(&self.schema) => {
                self.draft.replace(input, root)
            }
            _ => return Effect::None,
        }
        self.show_draft();
        Effect::None
    }

    /// The snippet's line for the selected field, in the item that is being worked on.
    fn line_of_row(&self) -> Option<usize> {
        let (snippet, place, mut part) =
            (self.snippet.as_ref()?, self.facts()?.place, Part::default());
        let address = self.draft.address(&self.schema, &place);
        snippet.starts().find_map(|start| {
            snippet.turn_to(&self.schema, start, &mut part);
            snippet.line_of(&self.schema, &part, &address)
        })
    }

    /// Lays the snippet out again, and scrolls it to the selected field.
    pub(super) fn show_draft(&mut self) {
        let sheet = Sheet::new(Input::new("snippet", self.draft.yaml(&self.schema)), None);
        let setting = Setting { is_partial: !self.draft.is_complete, ..Setting::default() };
        self.snippet =
            Manifest::new(&self.schema, sheet, setting).ok().filter(|_| !self.draft.is_empty());
        if self.snippet.is_none() && self.focus == Pane::Snippet {
            self.focus = Pane::Tree;
        }
        self.follow_row();
    }

    pub(super) fn follow_row(&mut self) {
        if let Some(line) = self.line_of_row() {
            self.draft_pager.show(line);
        }
    }

    pub(super) fn as_unsaved(&self, draft: &Draft) -> Unsaved {
        let kind =
            draft.root().map_or("snippet", |root| self.schema.root_name(root)).to_lowercase();
        let file = format!("{}.yaml", draft.name.as_ref().unwrap_or(&kind));
        Unsaved { what: "snippet", text: draft.yaml(&self.schema), file }
    }
}
