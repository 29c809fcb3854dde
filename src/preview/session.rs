//! A live object and a change, which can be altered, accepted and taken back.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::pairing::{Assumptions, Pair};
use super::story::{Story, Turn};
use super::{Options, Preview, preview};
use crate::schema::Schema;
use crate::value::{self, Input, ReadError, Value, write};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Live,
    Change,
}

/// The text of one side.
#[derive(Debug, Clone)]
pub struct Sheet {
    pub input: Input,
    /// The user's file, for as long as the text is that file's.
    pub file: Option<PathBuf>,
}

impl Sheet {
    pub(super) fn of(name: &str, objects: &[&Value]) -> Self {
        let documents: Vec<_> = objects.iter().map(|it| write::yaml(it)).collect();
        let input = Input::new(name, documents.join("---\n"));
        Self { input, file: None }
    }
}

#[derive(Debug, Clone)]
struct State {
    live: Option<Sheet>,
    change: Sheet,
    options: Options,
    /// The story's step that the change came from.
    step: usize,
}

#[derive(Debug, Clone)]
pub struct Session {
    pub schema: Arc<Schema>,
    pub story: Option<Story>,
    assumptions: Assumptions,
    first_manager: Option<String>,
    state: State,
    history: Vec<State>,
}

impl Session {
    pub fn new(
        schema: Arc<Schema>,
        live: Option<Sheet>,
        change: Sheet,
        options: Options,
        assumptions: Assumptions,
    ) -> Self {
        let first_manager = options.manager.clone();
        let state = State { live, change, options, step: 0 };
        Self { schema, story: None, assumptions, first_manager, state, history: Vec::new() }
    }

    /// Opens a story, with its first steps played by the engine.
    pub fn of_story(schema: Arc<Schema>, story: Story, now: jiff::Timestamp) -> Self {
        let assumptions = Assumptions { namespace: None, ty: story.ty };
        let blank = Sheet::of("change", &[]);
        let mut session = Self::new(schema, None, blank, Options::default(), assumptions);
        let played = story.played;
        session.story = Some(story);
        session.load_step(0);
        for _ in 0..played {
            session.accept(now);
        }
        session
    }

    fn load_step(&mut self, step: usize) {
        let Some((story, turn)) =
            self.story.as_ref().and_then(|it| Some((it, it.steps.get(step)?)))
        else {
            return;
        };
        self.state.change = Sheet::of("change", &[&turn.change]);
        self.state.options = Options { unchecked: story.is_made_up, ..turn.options() };
        self.state.step = step;
    }

    /// The story's current step, counted from 0.
    pub fn turn(&self) -> Option<(usize, &Turn)> {
        Some((self.state.step, self.story.as_ref()?.steps.get(self.state.step)?))
    }

    pub fn has_next_step(&self) -> bool {
        self.story.as_ref().is_some_and(|story| self.state.step + 1 < story.steps.len())
    }

    /// The names to choose a manager from. `None` is the mode's own default.
    pub fn managers(&self, pair: &Pair) -> Vec<Option<String>> {
        let entries =
            pair.live.iter().flat_map(|live| value::items(&live["metadata"]["managedFields"]));
        let owners = entries.map(|entry| entry["manager"].as_str().map(Into::into));
        let mut names: Vec<_> = owners.chain([self.first_manager.clone(), None]).collect();
        names.extend(self.turn().map(|(_, turn)| turn.by.clone()));
        names.push(Some("someone-else".into()));
        names.sort();
        names.dedup();
        names
    }

    pub fn options(&self) -> &Options {
        &self.state.options
    }

    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.state.options
    }

    pub fn sheet(&self, side: Side) -> Option<&Sheet> {
        match side {
            Side::Live => self.state.live.as_ref(),
            Side::Change => Some(&self.state.change),
        }
    }

    /// Gives one side a new text. Only an edit of a copy can be undone: a file is as it is.
    pub fn replace(&mut self, side: Side, input: Input) {
        let file = self.sheet(side).and_then(|sheet| sheet.file.clone());
        if file.is_none() {
            self.history.push(self.state.clone());
        }
        match side {
            Side::Live => self.state.live = Some(Sheet { input, file }),
            Side::Change => self.state.change = Sheet { input, file },
        }
    }

    pub fn pairs(&self) -> Result<Vec<Result<Pair, ReadError>>, ReadError> {
        let State { live, change, options, .. } = &self.state;
        let live = live.as_ref().map(|sheet| &sheet.input);
        self.assumptions.pair(&self.schema, &change.input, live, options.mode.is_patch())
    }

    pub fn preview(&self, pair: &Pair, now: jiff::Timestamp) -> Preview {
        preview(&self.schema, pair, &self.state.options, now)
    }

    /// Makes each applied result the live object, and goes on to a story's next step, which it
    /// does after a refusal too. Returns whether anything came of it.
    pub fn accept(&mut self, now: jiff::Timestamp) -> bool {
        let live = self.state.live.as_ref().and_then(|it| it.input.objects().ok());
        let mut objects: Vec<_> = live.into_iter().flatten().map(|it| it.value).collect();
        let indices: HashMap<_, _> = objects.iter().cloned().zip(0..).collect();
        let mut applied = false;
        for pair in self.pairs().into_iter().flatten().flatten() {
            let Some(object) = self.preview(&pair, now).object else { continue };
            applied = true;
            match pair.live.as_ref().and_then(|live| indices.get(live)) {
                Some(&index) => objects[index] = object,
                None => objects.push(object),
            }
        }
        if !applied && !self.has_next_step() {
            return false;
        }
        self.history.push(self.state.clone());
        if applied {
            self.state.live = Some(Sheet::of("live", &objects.iter().collect::<Vec<_>>()));
        }
        self.load_step(self.state.step + 1);
        true
    }

    /// Returns whether there was anything to take back.
    pub fn undo(&mut self) -> bool {
        self.history.pop().map(|earlier| self.state = earlier).is_some()
    }
}
