//! A kind's objects in the cluster, to look at one, or to merge a change into it.

use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use tui_input::Input;

use super::Screen;
use crate::preview::remote::Draft;
use crate::report::text::{self, Line, span};
use crate::report::theme;
use crate::schema::{Kind, Schema};
use crate::source::cluster::{Address, ClusterError, Name};
use crate::tui::action::{Action, Command, Effect, Motion};
use crate::tui::errand::{Errand, Reply};
use crate::tui::keymap::Scope;
use crate::tui::widgets::{self, Cursor};

const PROMPT: &str = "/ ";

enum State {
    Listing,
    Listed,
    Fetching(Name),
    Failed(String),
}

pub struct Picker {
    schema: Arc<Schema>,
    kind: Kind,
    draft: Draft,
    /// `None` for a kind outside all namespaces.
    namespace: Option<String>,
    is_everywhere: bool,
    names: Vec<Name>,
    state: State,
    filter: Input,
    cursor: Cursor,
}

impl Picker {
    /// The screen, and the errand that will fill it.
    pub fn new(
        schema: Arc<Schema>,
        draft: Draft,
        default_namespace: &str,
        name: Option<String>,
    ) -> Result<(Self, Errand), ClusterError> {
        let kind = schema.kind(&draft.api_version, &draft.kind).cloned();
        let kind = kind.ok_or_else(|| ClusterError::NotStored(draft.kind.clone()))?;
        let is_namespaced = kind.resource.as_ref().is_some_and(|it| it.namespaced != Some(false));
        let namespace = draft.namespace.as_deref().unwrap_or(default_namespace);
        let mut picker = Self {
            namespace: is_namespaced.then(|| namespace.into()),
            schema,
            kind,
            draft,
            is_everywhere: false,
            names: Vec::new(),
            state: State::Listing,
            filter: Input::default(),
            cursor: Cursor::default(),
        };
        let Some(name) = name else { return picker.list().map(|errand| (picker, errand)) };
        picker.filter = Input::new(name.clone());
        let name = Name { namespace: picker.namespace.clone(), name };
        let errand = Errand::Fetch(Address::object(&picker.kind, &name)?);
        picker.state = State::Fetching(name);
        Ok((picker, errand))
    }

    fn shown_namespace(&self) -> Option<&str> {
        self.namespace.as_deref().filter(|_| !self.is_everywhere)
    }

    fn list(&mut self) -> Result<Errand, ClusterError> {
        (self.names, self.state, self.cursor.selected) = (Vec::new(), State::Listing, 0);
        Address::collection(&self.kind, self.shown_namespace()).map(Errand::List)
    }

    fn label(&self, name: &Name) -> String {
        match name.namespace.as_ref().filter(|_| self.is_everywhere) {
            Some(namespace) => format!("{namespace}/{}", name.name),
            None => name.name.clone(),
        }
    }

    fn matches(&self) -> Vec<&Name> {
        self.names.iter().filter(|it| self.label(it).contains(self.filter.value())).collect()
    }

    /// With no match the filter is taken for a name, since a user may get what they may not list.
    fn choose(&mut self) -> Effect {
        let typed = Name { namespace: self.namespace.clone(), name: self.filter.value().into() };
        let name = self.matches().get(self.cursor.selected).map_or(typed, |&it| it.clone());
        if name.name.is_empty() || matches!(self.state, State::Listing) {
            return Effect::None;
        }
        let errand = Address::object(&self.kind, &name).map(Errand::Fetch);
        self.state = State::Fetching(name);
        self.start(errand)
    }

    fn start(&mut self, errand: Result<Errand, ClusterError>) -> Effect {
        errand.map_or_else(|error| self.take(Reply::Failed(error.to_string())), Effect::Call)
    }

    fn take(&mut self, reply: Reply) -> Effect {
        match (std::mem::replace(&mut self.state, State::Listed), reply) {
            (State::Listing, Reply::Names(names)) => self.names = names,
            (State::Fetching(_), Reply::Object(Some(live))) if self.draft.change.is_none() => {
                return Effect::Live(live);
            }
            (State::Fetching(name), Reply::Object(Some(live))) => {
                let session = self.draft.open(Arc::clone(&self.schema), &name, &live);
                return Effect::Merge(Box::new(session));
            }
            (State::Fetching(name), Reply::Object(None)) => {
                self.state =
                    State::Failed(format!("There is no {} {}.", self.kind.name, name.name));
            }
            (State::Listing | State::Fetching(_), Reply::Failed(error)) => {
                self.state = State::Failed(error);
            }
            (state, _) => self.state = state,
        }
        Effect::None
    }

    /// What stands above the names, if anything.
    fn remark(&self, width: usize) -> Vec<Line> {
        let faint = |remark: &str| text::paragraph(remark, theme::FAINT, width);
        match &self.state {
            State::Listing => faint("Asking the cluster…"),
            State::Fetching(name) => faint(&format!("Fetching {}…", name.name)),
            State::Failed(error) => {
                text::wrap(span("✗ ", theme::ALARM), error, theme::PLAIN, width)
            }
            State::Listed if self.names.is_empty() => faint("There are none."),
            State::Listed if self.matches().is_empty() => faint("No name holds that."),
            State::Listed => Vec::new(),
        }
    }
}

impl Screen for Picker {
    fn name(&self) -> &'static str {
        "Live objects"
    }

    fn scope(&self) -> Scope {
        Scope::Picker
    }

    fn subject(&self) -> Option<String> {
        Some(self.schema.title.clone())
    }

    fn act(&mut self, action: Action) -> Effect {
        let count = self.matches().len();
        match action {
            Action::Replied(reply) => return self.take(reply),
            Action::Do(Command::Choose) => return self.choose(),
            Action::Do(Command::Leave) => return Effect::Leave,
            Action::Do(Command::AllNamespaces) if self.namespace.is_some() => {
                self.is_everywhere ^= true;
                let errand = self.list();
                return self.start(errand);
            }
            Action::Do(Command::Move(motion)) => self.cursor.go(motion, count),
            Action::Wheel(_, lines) => self.cursor.shift(lines, count),
            Action::Click(at) => match self.cursor.row_at(at, count) {
                Some(index) if index == self.cursor.selected => return self.choose(),
                index => self.cursor.selected = index.unwrap_or(self.cursor.selected),
            },
            Action::Type(request) => {
                self.filter.handle(request);
                self.cursor.selected = 0;
            }
            _ => {}
        }
        Effect::None
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let mut head = vec![
            vec![span(PROMPT, theme::HEADING), span(self.filter.value(), theme::STRONG)].into(),
        ];
        head.extend(self.remark(widgets::inside(area).width.into()));
        let rows = [Constraint::Length(head.len() as u16 + 2), Constraint::Fill(1)];
        let [top, list] = widgets::split(area, Layout::vertical(rows));
        widgets::borders(frame, &[top, list]);
        let place = match self.shown_namespace() {
            Some(namespace) => format!("the namespace {namespace}"),
            None => "the whole cluster".into(),
        };
        let title = format!("Pick a {} in {place}", self.kind.name);
        widgets::title(frame, top, text::line(title, theme::STRONG));
        let inside = widgets::inside(top);
        widgets::lines(frame, inside, head);
        let column = (PROMPT.len() + self.filter.visual_cursor()).min(inside.width.into());
        frame.set_cursor_position((inside.x + column as u16, inside.y));
        let labels: Vec<_> = self.matches().into_iter().map(|it| self.label(it)).collect();
        self.cursor.draw(frame, list, labels.len(), true, |index, _| {
            text::line(&labels[index], theme::PLAIN)
        });
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        let others = if self.is_everywhere { "one namespace" } else { "all namespaces" };
        let count = self.matches().len();
        super::applicable([
            (
                count > 0 || !self.filter.value().is_empty(),
                Command::Choose,
                if self.draft.change.is_some() { "merge into it" } else { "open" },
            ),
            (count > 1, Command::Move(Motion::Down), "next"),
            (self.namespace.is_some(), Command::AllNamespaces, others),
            (true, Command::Leave, "back"),
        ])
    }
}
