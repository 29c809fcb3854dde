//! A live object and a change, which can be altered, accepted and taken back.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::pairing::{Assumptions, Inputs, Pair};
use super::story::{Story, Turn};
use super::{Action, Options, Preview, preview};
use crate::schema::Schema;
use crate::value::{self, Input, ReadError, Value, write};

/// Of a longer live text, an accept rewrites nothing.
const LONG_LIVE: usize = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Live,
    /// One of the change's files.
    Change(usize),
    Previous,
}

/// The text of one side.
#[derive(Debug, Clone)]
pub struct Sheet {
    pub input: Arc<Input>,
    /// The user's file, for as long as the text is that file's.
    pub file: Option<PathBuf>,
}

impl Sheet {
    pub fn new(input: Input, file: Option<PathBuf>) -> Self {
        Self { input: input.into(), file }
    }

    pub fn of(name: &str, objects: &[&Value]) -> Self {
        let documents: Vec<_> = objects.iter().map(|it| write::yaml(it)).collect();
        Self::new(Input::new(name, documents.join("---\n")), None)
    }
}

#[derive(Debug, Clone)]
struct State {
    live: Option<Sheet>,
    changes: Vec<Sheet>,
    previous: Option<Sheet>,
    options: Options,
    /// The story's step that the change came from.
    step: usize,
}

#[derive(Debug, Clone)]
pub struct Session {
    pub schema: Arc<Schema>,
    pub story: Option<Story>,
    pub assumptions: Assumptions,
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
        let state = State { live, changes: vec![change], previous: None, options, step: 0 };
        Self { schema, story: None, assumptions, first_manager, state, history: Vec::new() }
    }

    /// The same, for a change of several files, or one that follows an earlier release.
    pub fn of_deploy(mut self, changes: Vec<Sheet>, previous: Option<Sheet>) -> Self {
        (self.state.changes, self.state.previous) = (changes, previous);
        self
    }

    pub fn set_live(&mut self, live: Option<Sheet>) {
        self.state.live = live;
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
        self.state.changes = vec![Sheet::of("change", &[&turn.change])];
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
            Side::Change(file) => self.state.changes.get(file),
            Side::Previous => self.state.previous.as_ref(),
        }
    }

    pub fn sheets(&self) -> impl Iterator<Item = (Side, &Sheet)> {
        let changes = (0..self.state.changes.len()).map(Side::Change);
        changes
            .chain([Side::Live, Side::Previous])
            .filter_map(|side| Some((side, self.sheet(side)?)))
    }

    /// Gives one side a new text. Only an edit of a copy can be undone: a file is as it is.
    pub fn replace(&mut self, side: Side, input: Input) {
        let sheet = Sheet::new(input, self.sheet(side).and_then(|sheet| sheet.file.clone()));
        if sheet.file.is_none() {
            self.history.push(self.state.clone());
        }
        match side {
            Side::Live => self.state.live = Some(sheet),
            Side::Change(file) => self.state.changes[file] = sheet,
            Side::Previous => self.state.previous = Some(sheet),
        }
    }

    pub fn pairs(&self) -> Result<Vec<Result<Pair, ReadError>>, ReadError> {
        let State { live, changes, previous, options, .. } = &self.state;
        let [live, previous] = [live, previous].map(|it| it.as_ref().map(|sheet| &*sheet.input));
        let inputs =
            Inputs { changes: changes.iter().map(|it| &*it.input).collect(), live, previous };
        let mut pairs = self.assumptions.pair(&self.schema, &inputs, options.mode.is_patch())?;
        if let Some(release) = &options.helm {
            release.prepare(&mut pairs);
        }
        match changes.first().filter(|_| pairs.is_empty()) {
            Some(sheet) => {
                Err(sheet.input.error("this holds only Helm's hooks, which are not previewed"))
            }
            None => Ok(pairs),
        }
    }

    pub fn preview(&self, pair: &Pair, now: jiff::Timestamp) -> Preview {
        preview(&self.schema, pair, &self.state.options, now)
    }

    /// Makes each applied result the live object, and goes on to a story's next step, which it
    /// does after a refusal too. Returns whether anything came of it.
    pub fn accept(&mut self, now: jiff::Timestamp) -> bool {
        let mut results = Vec::new();
        for pair in self.pairs().into_iter().flatten().flatten() {
            let Preview { object, action, .. } = self.preview(&pair, now);
            if object.is_some() || action == Action::Delete {
                results.push((pair.live, object));
            }
        }
        if results.is_empty() && !self.has_next_step() {
            return false;
        }
        self.history.push(self.state.clone());
        if !results.is_empty() {
            self.state.live = Some(self.live_after(results));
        }
        // What was accepted is now the last release.
        if self.state.previous.is_some() {
            let texts: Vec<_> =
                self.state.changes.iter().map(|it| it.input.text.as_str()).collect();
            self.state.previous =
                Some(Sheet::new(Input::new("previous", texts.join("---\n")), None));
        }
        self.load_step(self.state.step + 1);
        true
    }

    /// Each result is an object before and after.
    fn live_after(&self, results: Vec<(Option<Value>, Option<Value>)>) -> Sheet {
        let live = self.state.live.as_ref().map(|it| &it.input);
        if let Some(live) = live.filter(|it| it.text.len() > LONG_LIVE && it.pieces().len() > 1) {
            // Of two objects with one name, the later counts.
            let results = Sheet::of("", &results.iter().flat_map(|it| &it.1).collect::<Vec<_>>());
            return Sheet::new(
                Input::new("live", [&*live.text, "---\n", &results.input.text].concat()),
                None,
            );
        }
        let objects = live.and_then(|it| it.objects().ok()).unwrap_or_default();
        let indices: HashMap<_, _> = objects.iter().map(|it| &it.value).zip(0..).collect();
        let mut after: Vec<_> = objects.iter().map(|it| Some(&it.value)).collect();
        for (before, object) in &results {
            match before.as_ref().and_then(|it| indices.get(it)) {
                Some(&index) => after[index] = object.as_ref(),
                None => after.push(object.as_ref()),
            }
        }
        Sheet::of("live", &after.into_iter().flatten().collect::<Vec<_>>())
    }

    /// Returns whether there was anything to take back.
    pub fn undo(&mut self) -> bool {
        self.history.pop().map(|earlier| self.state = earlier).is_some()
    }
}
