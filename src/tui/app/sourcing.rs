//! The app's source: loads that run behind the screens, and what needs its cluster.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::App;
use crate::preview::remote::{Draft, Question};
use crate::report::preview::Secrets;
use crate::report::text::{self, Line, span};
use crate::report::theme;
use crate::source::Loaded;
use crate::tui::action::{Action, Choices, Command, Effect, Job, Merge};
use crate::tui::errand::{Errand, Reply};
use crate::tui::jobs::Load;
use crate::tui::keymap::{self, Scope};
use crate::tui::screens::{Picker, ServerAnswer, Warnings};

const NO_CLUSTER: &str = "That needs a cluster: start fieldguide with --cluster.";

pub struct Sourcing {
    pub loaded: Loaded,
    /// The source that the flags named, as it was last loaded.
    pub origin: Loaded,
    /// The user has switched from that to a release.
    pub is_away: bool,
    /// How far the running load has come.
    activity: Option<String>,
    /// The tree still shows an earlier schema.
    is_swap_due: bool,
    /// The API groups to which the user has agreed to send dry runs.
    trusted: Vec<String>,
    /// A dry run has changed the cluster. No other is sent after that.
    has_stored: bool,
}

impl Sourcing {
    pub fn new(loaded: Loaded) -> Self {
        Self {
            origin: loaded.clone(),
            loaded,
            is_away: false,
            activity: None,
            is_swap_due: false,
            trusted: Vec::new(),
            has_stored: false,
        }
    }

    /// For the header: the running load, or else that there are warnings.
    pub fn badge(&self) -> Line {
        match (&self.activity, self.loaded.warnings.len()) {
            (Some(activity), _) => text::line(format!(" {activity}  "), theme::ACCENT),
            (None, 0) => Line::default(),
            (None, warnings) => {
                let key = keymap::key(Scope::Anywhere, Command::Warnings);
                span(format!(" {key} {}  ", text::count(warnings, "warning")), theme::WARNING)
                    .into()
            }
        }
    }

    pub fn reload(&self) -> Effect {
        match &self.loaded.source {
            source
                if source.cluster().is_none()
                    && source.files.is_empty()
                    && source.admission.files.is_empty() =>
            {
                Effect::say("A bundled release does not change.")
            }
            source => Effect::Run(Job::Load(source.clone())),
        }
    }

    /// Whether the footer should offer the command.
    pub fn allows(&self, command: Command) -> bool {
        self.loaded.source.cluster().is_some()
            || !matches!(command, Command::PickLive | Command::AskServer)
    }
}

impl App {
    /// A load has begun, and Esc in the tree cancels it.
    pub fn expect_source(&mut self) {
        self.source.activity = Some("Loading…".into());
    }

    pub fn follow_load(&mut self, load: Load) {
        match load {
            Load::At(stage) => self.source.activity = Some(stage.to_string()),
            Load::Cached(loaded) => self.adopt(loaded),
            Load::Done(Ok(loaded)) => {
                self.source.activity = None;
                self.adopt(loaded);
            }
            Load::Done(Err(error)) => {
                self.source.activity = None;
                self.source.loaded.warnings.insert(0, error.to_string());
                self.mention_warnings();
            }
        }
    }

    fn adopt(&mut self, loaded: Loaded) {
        if !self.source.is_away {
            self.source.origin = loaded.clone();
        }
        (self.source.loaded, self.source.is_swap_due) = (loaded, true);
        self.mention_warnings();
        self.swap_if_due();
    }

    pub(super) fn mention_warnings(&mut self) {
        if let Some(first) = self.source.loaded.warnings.first() {
            self.status = Some(format!("Warning: {first}"));
        }
    }

    /// Waits until the tree is uncovered: a screen above may hand it a place in the old schema.
    pub(super) fn swap_if_due(&mut self) {
        if self.screens.len() == 1 && std::mem::take(&mut self.source.is_swap_due) {
            self.broadcast(&Action::Swap(Arc::clone(&self.source.loaded.schema)));
        }
    }

    pub(super) fn can_cancel(&self) -> bool {
        self.screens.len() == 1 && self.source.activity.is_some()
    }

    pub(super) fn cancel_load(&mut self) -> Job {
        self.source.activity = None;
        self.status = Some("Loading cancelled.".into());
        Job::CancelLoad
    }

    pub(super) fn show_warnings(&mut self) -> Effect {
        match self.source.loaded.warnings.clone() {
            _ if self.top().name() == Warnings::NAME => return Effect::Leave,
            none if none.is_empty() => self.status = Some("The source has no warnings.".into()),
            warnings => self.open(Warnings::new(warnings)),
        }
        Effect::None
    }

    pub(super) fn send(&mut self, errand: Errand) -> Option<Job> {
        Some(Job::Call(Arc::clone(self.source.loaded.source.cluster()?), errand))
    }

    /// Only the screen that asked takes the reply. If that is closed, nobody does.
    pub fn deliver(&mut self, reply: Reply) -> Option<Job> {
        if let Reply::Stored(report) = &reply {
            self.source.has_stored = true;
            self.source.loaded.warnings.insert(0, report.clone());
            self.mention_warnings();
        }
        match (self.awaited.take(), &reply) {
            (Some(mut merge), Reply::Live(live)) => {
                merge.session.set_live(live.clone());
                return self.carry_out(Effect::Preview(merge));
            }
            (Some(_), Reply::Failed(error)) => return self.carry_out(Effect::say(error)),
            _ => {}
        }
        let action = Action::Replied(reply);
        let (top, covered) = self.screens.split_last_mut()?;
        covered.iter_mut().for_each(|screen| drop(screen.act(action.clone())));
        let effect = top.act(action);
        self.carry_out(effect)
    }

    pub(super) fn fetch_for(&mut self, mut merge: Box<Merge>) -> Option<Job> {
        merge.session.assumptions.namespace.clone_from(&self.destination.namespace);
        let Some(job) = self.send(Errand::FetchFor(merge.session.clone().into())) else {
            return self.carry_out(Effect::Preview(merge));
        };
        self.awaited = Some(merge);
        Some(job)
    }

    /// With a name, that object is fetched at once.
    pub(super) fn pick(&mut self, draft: Draft, name: Option<String>) -> Option<Job> {
        let Loaded { schema, source, .. } = &self.source.loaded;
        let Some(cluster) = source.cluster() else {
            return self.carry_out(Effect::say(NO_CLUSTER));
        };
        match Picker::new(Arc::clone(schema), draft, &cluster.namespace, name) {
            Ok((picker, errand)) => {
                self.open(picker);
                self.send(errand)
            }
            Err(error) => self.carry_out(Effect::Say(format!("Nothing to pick: {error}."))),
        }
    }

    pub(super) fn ask(&mut self, questions: Vec<Question>, secrets: Secrets) -> Option<Job> {
        if self.source.loaded.source.cluster().is_none() {
            return self.carry_out(Effect::say(NO_CLUSTER));
        }
        if self.source.has_stored {
            return self.carry_out(Effect::say(
                "This server has stored a dry run (`!` tells), so no more are sent.",
            ));
        }
        let untrusted =
            questions.iter().filter(|it| !self.source.trusted.contains(&it.pair.target.group));
        let risks: BTreeSet<_> = untrusted.filter_map(Question::risk).collect();
        if risks.is_empty() {
            return self.ask_anyway(questions, secrets);
        }
        let remark = Vec::from_iter(risks).join(" ");
        let options =
            [("Do not send it", Action::Nothing), ("Send it", Action::Ask(questions, secrets))];
        let options = options.map(|(label, action)| (text::line(label, theme::PLAIN), action));
        let choices = Choices { remark, ..Choices::new("Send a dry run?", options.into()) };
        self.carry_out(Effect::Offer(choices))
    }

    pub(super) fn ask_anyway(&mut self, questions: Vec<Question>, secrets: Secrets) -> Option<Job> {
        self.source.trusted.extend(questions.iter().map(|it| it.pair.target.group.clone()));
        match questions.len() {
            1 => self.open(ServerAnswer::new(secrets)),
            count => drop(self.carry_out(Effect::Say(format!("Sending {count} dry runs…")))),
        }
        self.send(Errand::Ask(questions))
    }
}
