//! The tree's snippet: marking fields, giving them values, and taking the result away.

use std::sync::Arc;

use super::Explore;
use crate::preview::Options;
use crate::preview::pairing::Assumptions;
use crate::preview::session::{Session, Sheet};
use crate::query::draft::{self, Draft};
use crate::query::snippet::{Format, snippet};
use crate::report::{text, theme};
use crate::shell::Destination;
use crate::tui::action::{Action, Choices, Clip, Command, Effect, Job, Request, Unsaved};
use crate::value::{Input, write};

const NOTHING_SELECTED: &str = "Select a kind or a field first.";

impl Explore {
    /// The marked fields, or else the selected one.
    pub(super) fn current_draft(&self) -> Option<Draft> {
        let mut draft = self.draft.clone();
        if draft.is_empty() {
            draft.toggle(&self.facts()?.place);
        }
        Some(draft)
    }

    /// The forms in which the snippet can be copied, YAML first.
    pub(super) fn offer_copies(&self, destination: &Destination) -> Effect {
        let Some(draft) = self.current_draft() else { return Effect::say(NOTHING_SELECTED) };
        let formats = [
            ("YAML", Format::Yaml),
            ("path", Format::Path),
            ("JSONPath", Format::Jsonpath),
            ("kubectl explain", Format::Explain),
            ("kubectl patch", Format::Patch),
        ];
        let clip = |(what, format)| {
            Some(Clip { what, text: snippet(&self.schema, &draft, format, destination).ok()? })
        };
        let prose = self.facts().and_then(|facts| facts.prose());
        let description =
            prose.map(|it| Clip { what: "description", text: it.text.replace('\t', "  ") });
        Effect::OfferCopies(formats.into_iter().filter_map(clip).chain(description).collect())
    }

    pub(super) fn draft_command(&mut self, command: Command) -> Effect {
        let Some(draft) = self.current_draft() else { return Effect::say(NOTHING_SELECTED) };
        let (yaml, root) = (draft.yaml(&self.schema), draft.fields()[0].place.root);
        match command {
            Command::Copy => return Effect::Run(Job::Copy(Clip { what: "YAML", text: yaml })),
            Command::Print => return Effect::Run(Job::Print(yaml)),
            Command::Save => return Effect::Save(self.as_unsaved(&draft)),
            Command::Preview => {
                let change = Sheet { input: Input::new("snippet", yaml), file: None };
                let assumptions = Assumptions { namespace: None, ty: Some(root) };
                let session = Session::new(
                    Arc::clone(&self.schema),
                    None,
                    change,
                    Options::default(),
                    assumptions,
                );
                return Effect::Preview(Box::new(session));
            }
            Command::SetValue => return self.ask_for_value(String::new(), None),
            Command::Mark => match self.facts().map(|facts| facts.place) {
                Some(place) => self.draft.toggle(&place),
                None => return Effect::say(NOTHING_SELECTED),
            },
            Command::ClearMarks => self.draft = Draft::default(),
            _ => {
                self.draft = draft;
                self.draft.is_complete ^= command == Command::Complete;
                self.draft.has_comments ^= command == Command::Comments;
            }
        }
        self.show_draft();
        Effect::None
    }

    /// Lays the snippet out again, and scrolls it to the selected field.
    pub(super) fn show_draft(&mut self) {
        let yaml = self.draft.yaml(&self.schema);
        let key = self.facts().map(|facts| format!("{}:", facts.name())).unwrap_or_default();
        let lines: Vec<_> = yaml.lines().collect();
        let line =
            lines.iter().rposition(|line| line.trim_start_matches([' ', '-']).starts_with(&key));
        self.draft_pager.show(line.unwrap_or(0));
        self.draft_lines =
            lines.into_iter().map(|line| crate::report::manifest::yaml(line).into()).collect();
    }

    fn ask_for_value(&self, text: String, complaint: Option<String>) -> Effect {
        let Some(facts) =
            self.facts().filter(|it| it.field.is_some() && it.node.fields().is_empty())
        else {
            return Effect::say("Select a field that has no fields of its own.");
        };
        let title = format!("{} ({})", facts.name(), facts.node.element().label());
        let option =
            |value| (text::line(write::inline(&value), theme::PLAIN), Action::SetValue(value));
        let options: Vec<_> = draft::choices(facts.node).into_iter().map(option).collect();
        match options.is_empty() {
            true => Effect::Prompt(Request {
                title,
                text,
                complaint,
                answer: Box::new(Action::TypedValue),
            }),
            false => Effect::Offer(Choices::new(title, options)),
        }
    }

    /// Takes the answers to this module's own questions.
    pub(super) fn draft_answer(&mut self, action: Action) -> Effect {
        let Some((place, node)) = self.facts().map(|facts| (facts.place, facts.node)) else {
            return Effect::None;
        };
        match action {
            Action::TypedValue(typed) => match draft::parse_value(node, &typed) {
                Ok(value) => self.draft.set(&place, value),
                Err(complaint) => return self.ask_for_value(typed, Some(complaint)),
            },
            Action::SetValue(value) => self.draft.set(&place, value),
            _ => {}
        }
        self.show_draft();
        Effect::None
    }

    pub(super) fn as_unsaved(&self, draft: &Draft) -> Unsaved {
        let kind = self.schema.root_name(draft.fields()[0].place.root).to_lowercase();
        Unsaved { what: "snippet", text: draft.yaml(&self.schema), file: format!("{kind}.yaml") }
    }
}
