//! The merge screen: the live object with its owners, the change, the result, and why.

mod board;
mod copying;
mod directory;
mod remote;
mod selection;
mod table;
mod view;
mod working;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::Rect;

use self::board::{Board, Look, Texts};
use self::working::{Redo, Work};
use super::Screen;
use crate::preview::pairing::Pair;
use crate::preview::remote::Verdict;
use crate::preview::session::{Session, Sheet, Side};
use crate::preview::{Brief, Mode, Outcome};
use crate::query::search::Within;
use crate::tui::action::{Action, Command, Effect, Job, Merge, Unsaved};
use crate::tui::keymap::Scope;
use crate::tui::task::{self, Task};
use crate::tui::widgets::{Cursor, Pager};
use crate::value::{Input, ReadError};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Pane {
    Live,
    Change,
    Result,
    Why,
}

const PANES: [Pane; 4] = [Pane::Live, Pane::Change, Pane::Result, Pane::Why];

pub struct Workbench {
    session: Session,
    look: Look,
    board: Result<Board, ReadError>,
    texts: Texts,
    /// The change's objects, and which of them is shown. There is at least one.
    pairs: Arc<[Result<Pair, ReadError>]>,
    object: usize,
    /// One for each object, if there are several.
    briefs: Arc<[Result<Brief, ReadError>]>,
    table: Cursor,
    shows_table: bool,
    work: Task<Work>,
    /// The first work has not ended yet.
    is_blank: bool,
    /// The objects about which the server has been asked, as they are now.
    asked: Vec<usize>,
    /// Its answers, by object.
    verdicts: HashMap<usize, Result<Verdict, String>>,
    /// The side that the editor has.
    editing: Side,
    /// The columns that a text had in the last frame.
    width: usize,
    /// The change has no file, and the user has edited it.
    is_edited: bool,
    focus: Pane,
    /// For Live, Change and Result.
    cursors: [Cursor; 3],
    why: Pager,
    contrast: Pager,
    /// Where each pane's name was drawn, when they share one frame.
    tabs: Vec<(Rect, Pane)>,
}

impl Workbench {
    pub fn new(Merge { session, secrets, all_modes, object, later, .. }: Merge) -> Self {
        let unread = Input::new("", "").error("Reading…");
        let mut screen = Self {
            board: Err(unread.clone()),
            session,
            look: Look { secrets, is_folded: true, all_modes },
            texts: Texts::default(),
            pairs: [Err(unread)].into(),
            object: 0,
            briefs: [].into(),
            table: Cursor::default(),
            shows_table: object.is_none() && !all_modes,
            work: Task::default(),
            is_blank: true,
            asked: Vec::new(),
            verdicts: HashMap::new(),
            editing: Side::Change(0),
            width: 0,
            is_edited: false,
            focus: Pane::Result,
            cursors: Default::default(),
            why: Pager::default(),
            contrast: Pager::default(),
            tabs: Vec::new(),
        };
        let _ = screen.redo(Redo::Opening(object), |session| {
            if let Some(make) = later {
                *session = make();
            }
            Ok(true)
        });
        screen
    }

    /// Changes the board or the look, and stays on the selected line if that still matters.
    fn keeping_line(&mut self, change: impl FnOnce(&mut Self)) {
        let path = self.row(Pane::Result).map(|row| row.path.clone());
        change(self);
        let is_it =
            |row: &crate::explain::Row| Some(&row.path) == path.as_ref() && row.is_notable();
        match self.find_row(0..self.count(Pane::Result), is_it) {
            Some(index) => self.select(index),
            None => self.select_first_change(),
        }
    }

    fn change_options(&mut self, command: Command) -> Effect {
        let Ok(board) = &self.board else { return Effect::None };
        let (mut options, mut redo) = (self.session.options().clone(), Redo::Previews);
        match command {
            Command::Force | Command::Migrate
                if options.mode != Mode::ServerSide && !self.look.all_modes =>
            {
                return Effect::say(
                    "That goes with server-side apply only; `a` switches the mode.",
                );
            }
            Command::Force => options.force ^= true,
            Command::Migrate => options.migrate ^= true,
            // Helm has only these two.
            Command::NextMode if options.helm.is_some() => {
                options.mode =
                    after(&[Mode::ServerSide, Mode::ClientSide], &options.mode).unwrap_or_default();
            }
            Command::NextMode => {
                options.mode =
                    after(&Mode::fitting(&board.pair.change), &options.mode).unwrap_or_default();
                self.look.all_modes = false;
                // A patch is paired more loosely than a manifest.
                redo = Redo::Pairs;
            }
            _ => {
                options.manager =
                    after(&self.session.managers(&board.pair), &options.manager).flatten()
            }
        }
        self.redo(redo, |session| {
            *session.options_mut() = options;
            Ok(true)
        })
    }

    fn edit(&mut self) -> Effect {
        let object = if self.is_on_table() { self.table.selected } else { self.object };
        self.editing = match &self.pairs[object] {
            Err(error) => self
                .session
                .sheets()
                .find(|(_, it)| it.input.name == error.file)
                .map_or(Side::Change(0), |it| it.0),
            Ok(_) if self.focus == Pane::Live && !self.is_on_table() => Side::Live,
            Ok(pair) => Side::Change(pair.file),
        };
        let blank = || Sheet::new(Input::new("live", ""), None);
        Effect::Run(Job::Edit(
            self.session.sheet(self.editing).cloned().unwrap_or_else(blank),
            None,
        ))
    }

    fn load(
        &mut self,
        side: Side,
        input: impl FnOnce() -> Result<Input, ReadError> + Send + 'static,
    ) -> Effect {
        self.redo(Redo::Texts(side), move |session| {
            let input = input().map_err(|error| error.to_string())?;
            let is_new = session.sheet(side).is_none_or(|it| it.input.text != input.text);
            if is_new {
                session.replace(side, input);
            }
            Ok(is_new)
        })
    }

    fn visit(&self) -> Option<Effect> {
        let (board, row) = self.board.as_ref().ok().zip(self.row(self.focus))?;
        let schema = &self.session.schema;
        Some(Effect::Visit(Arc::clone(schema), schema.place_of(board.pair.target.root, &row.path)))
    }

    fn command(&mut self, command: Command) -> Effect {
        match command {
            Command::Leave if self.look.all_modes => return self.command(Command::AllModes),
            Command::Leave if self.pairs.len() > 1 && !self.shows_table => self.show_table(),
            Command::Leave => return Effect::Leave,
            Command::Samples => return Effect::Samples,
            Command::Move(motion) if self.focus == Pane::Why => self.why.go(motion),
            Command::Move(motion) => {
                let count = self.count(self.focus);
                self.cursors[self.focus as usize].go(motion, count);
                self.follow(self.focus);
            }
            Command::NextPane => self.shift_focus(1),
            Command::PreviousPane => self.shift_focus(PANES.len() - 1),
            Command::NextChange | Command::PreviousChange => {
                return self.step_to_change(command == Command::NextChange);
            }
            Command::Force | Command::Migrate | Command::NextMode | Command::NextManager => {
                return self.change_options(command);
            }
            Command::Choose => return self.visit().unwrap_or_else(|| self.command(Command::Fold)),
            Command::Search => {
                let root = self.board.as_ref().ok().map(|it| it.pair.target.root);
                let within = root.map(Within::Preferring).unwrap_or_default();
                return Effect::Search(Arc::clone(&self.session.schema), within, root);
            }
            Command::AllModes => {
                self.look.all_modes ^= true;
                if self.look.all_modes
                    && task::is_long(self.size())
                    && self.board.as_ref().is_ok_and(|it| !it.has_all_modes())
                {
                    return self.redo(Redo::Board(self.object), |_| Ok(true));
                }
            }
            Command::Fold => self.keeping_line(|it| it.look.is_folded ^= true),
            Command::Secrets => {
                self.look.secrets = self.look.secrets.toggled();
                self.texts = Texts::default();
            }
            Command::NextObject | Command::PreviousObject => {
                let step = if command == Command::NextObject { 1 } else { self.pairs.len() - 1 };
                return self
                    .redo(Redo::Board((self.object + step) % self.pairs.len()), |_| Ok(true));
            }
            Command::Accept => {
                return self.redo(Redo::Step, |session| {
                    match session.accept(jiff::Timestamp::now()) {
                        true => Ok(true),
                        false => {
                            Err("The change is refused, so there is no result to accept.".into())
                        }
                    }
                });
            }
            Command::Undo => {
                return self.redo(Redo::Step, |session| {
                    if session.undo() { Ok(true) } else { Err("Nothing to undo.".into()) }
                });
            }
            Command::Copy => return self.copy_result(),
            Command::PickLive => return self.pick_live(),
            Command::AskServer => return self.ask_server(),
            Command::Edit => return self.edit(),
            _ => {}
        }
        Effect::None
    }
}

/// The choice after `current`, going round.
fn after<T: Clone + PartialEq>(choices: &[T], current: &T) -> Option<T> {
    let next = choices.iter().position(|it| it == current).map_or(0, |index| index + 1);
    choices.get(next).or(choices.first()).cloned()
}

impl Screen for Workbench {
    fn name(&self) -> &'static str {
        "Merge"
    }

    fn scope(&self) -> Scope {
        Scope::Merge
    }

    fn subject(&self) -> Option<String> {
        let pair = self.pairs[self.object].as_ref().ok().filter(|_| !self.is_on_table());
        let mut name =
            self.session.sheet(Side::Change(pair.map_or(0, |it| it.file)))?.input.name.clone();
        if pair.is_none() && self.session.sheet(Side::Change(1)).is_some() {
            name += " and others";
        }
        Some(self.session.story.as_ref().map_or(name, |story| story.title.clone()))
    }

    fn files(&self) -> Vec<PathBuf> {
        self.session.sheets().filter_map(|(_, sheet)| sheet.file.clone()).collect()
    }

    fn is_busy(&self) -> bool {
        self.work.is_running()
    }

    fn unsaved(&self) -> Option<Unsaved> {
        let is_own =
            |it: &&Sheet| self.is_edited && it.file.is_none() && self.session.story.is_none();
        let text = self.session.sheet(self.editing).filter(is_own)?.input.text.clone();
        Some(Unsaved { what: "edited change", text, file: "change.yaml".into() })
    }

    fn act(&mut self, action: Action) -> Effect {
        if self.is_on_table()
            && let Some(effect) = self.act_on_table(&action)
        {
            return effect;
        }
        match action {
            Action::Do(Command::Move(_)) | Action::Wheel(..) | Action::Click(_)
                if self.look.all_modes =>
            {
                self.contrast.act(&action)
            }
            Action::Do(command) => return self.command(command),
            Action::CopyAs(destination) => return self.offer_copies(&destination),
            Action::Replied(reply) => return self.take_reply(reply),
            Action::Reveal(place) => return Effect::Visit(Arc::clone(&self.session.schema), place),
            Action::Click(at) => self.click(at),
            Action::Wheel(at, lines) => self.wheel(at, lines),
            Action::Edited(input) => return self.load(self.editing, || input),
            Action::Changed(path) => {
                let side = self
                    .session
                    .sheets()
                    .find(|(_, it)| it.file.as_ref() == Some(&path))
                    .map(|it| it.0);
                return side
                    .map_or(Effect::None, |side| self.load(side, move || Input::read(&path)));
            }
            Action::Woken => return self.take_work(),
            Action::Cancel if self.is_blank => return Effect::Leave,
            Action::Cancel => {
                self.work.cancel();
                self.look.all_modes &= self.board.as_ref().is_ok_and(Board::has_all_modes);
            }
            _ => {}
        }
        Effect::None
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        if self.is_on_table() {
            self.draw_table(frame, area)
        } else {
            view::draw(self, frame, area)
        }
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        if self.is_on_table() {
            return self.table_hints();
        }
        let Ok(Board { preview, pair, .. }) = &self.board else {
            let others = (self.pairs.len() > 1, Command::NextObject, "next object");
            return super::applicable([
                (true, Command::Edit, "edit"),
                others,
                (true, Command::Undo, "undo"),
                (true, Command::Leave, "back"),
            ]);
        };
        let (options, single) = (&preview.options, !self.look.all_modes);
        let is_apply = options.mode == Mode::ServerSide;
        let has_next = self.session.has_next_step();
        super::applicable([
            (
                is_apply && (options.force || preview.outcome == Outcome::Conflict),
                Command::Force,
                if options.force { "unforce" } else { "force" },
            ),
            (has_next, Command::Accept, "next step"),
            (self.pairs.len() > 1, Command::NextObject, "next object"),
            (
                pair.target.is_secret(),
                Command::Secrets,
                if self.is_masked() { "unmask" } else { "mask" },
            ),
            (self.session.story.is_none(), Command::AskServer, "ask server"),
            (true, Command::PickLive, "live object"),
            (single, Command::NextPane, "pane"),
            (true, Command::NextMode, "mode"),
            (true, Command::AllModes, if single { "all modes" } else { "one mode" }),
            (
                single,
                Command::Choose,
                if self.row(self.focus).is_some() { "tree" } else { "unfold" },
            ),
            (true, Command::Leave, if self.pairs.len() > 1 { "table" } else { "back" }),
            (!has_next && preview.outcome == Outcome::Applied, Command::Accept, "accept"),
            (single, Command::NextChange, "next change"),
            (true, Command::Edit, "edit"),
            (true, Command::NextManager, "manager"),
            (true, Command::Undo, "undo"),
            (single, Command::Fold, if self.look.is_folded { "unfold" } else { "fold" }),
            (true, Command::CopyOther, "copy, mend"),
        ])
    }
}
