//! The merge screen: the live object with its owners, the change, the result, and why.

mod board;
mod copying;
mod directory;
mod remote;
mod selection;
mod view;

use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::Rect;

use self::board::{Board, Look, Texts};
use super::Screen;
use crate::preview::pairing::Pair;
use crate::preview::session::{Session, Sheet, Side};
use crate::preview::{Mode, Outcome};
use crate::report::preview::Secrets;
use crate::tui::action::{Action, Command, Effect, Job, Unsaved};
use crate::tui::errand::Reply;
use crate::tui::keymap::Scope;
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
    pairs: Vec<Result<Pair, ReadError>>,
    object: usize,
    /// The server has been asked about the board as it is now.
    is_asking: bool,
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
    pub fn new(session: Session, secrets: Secrets, all_modes: bool) -> Self {
        let look = Look { secrets, is_folded: true, all_modes };
        let pairs = session.pairs().unwrap_or_else(|error| vec![Err(error)]);
        let mut screen = Self {
            board: pairs[0].clone().map(|pair| Board::new(&session, pair)),
            session,
            look,
            texts: Texts::default(),
            pairs,
            object: 0,
            is_asking: false,
            is_edited: false,
            focus: Pane::Result,
            cursors: Default::default(),
            why: Pager::default(),
            contrast: Pager::default(),
            tabs: Vec::new(),
        };
        screen.select_first_change();
        screen
    }

    /// Reads the session's texts again, and stays on the selected line if that still matters.
    fn reread(&mut self) -> Effect {
        self.pairs = self.session.pairs().unwrap_or_else(|error| vec![Err(error)]);
        self.object = self.object.min(self.pairs.len() - 1);
        self.recompute()
    }

    fn recompute(&mut self) -> Effect {
        self.is_asking = false;
        self.keeping_line(|screen| {
            let pair = screen.pairs[screen.object].clone();
            screen.board = pair.map(|pair| Board::new(&screen.session, pair));
        })
    }

    /// Changes the board or the look, and stays on the selected line if that still matters.
    fn keeping_line(&mut self, change: impl FnOnce(&mut Self)) -> Effect {
        let path = self.row(Pane::Result).map(|row| row.path.clone());
        change(self);
        self.texts = Texts::default();
        match self.find_row(0..self.count(Pane::Result), |row| {
            Some(&row.path) == path.as_ref() && row.is_notable()
        }) {
            Some(index) => self.select(index),
            None => self.select_first_change(),
        }
        Effect::None
    }

    /// So that another object or another step opens on its own first change.
    fn forget_line(&mut self) -> &mut Self {
        self.cursors[Pane::Result as usize].selected = usize::MAX;
        self
    }

    fn change_options(&mut self, command: Command) -> Effect {
        let Ok(board) = &self.board else { return Effect::None };
        let options = self.session.options_mut();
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
            Command::NextMode => {
                options.mode =
                    after(&Mode::fitting(&board.pair.change), &options.mode).unwrap_or_default();
                self.look.all_modes = false;
                // A patch is paired more loosely than a manifest.
                return self.reread();
            }
            _ => {
                let current = options.manager.clone();
                self.session.options_mut().manager =
                    after(&self.session.managers(&board.pair), &current).flatten();
            }
        }
        self.recompute()
    }

    fn edit(&self) -> Effect {
        let is_broken =
            |sheet: &Sheet| self.board.as_ref().is_err_and(|error| error.file == sheet.input.name);
        let edits_live =
            self.focus == Pane::Live || self.session.sheet(Side::Live).is_some_and(is_broken);
        let side = if edits_live { Side::Live } else { Side::Change };
        let blank = Sheet { input: Input::new("live", ""), file: None };
        Effect::Run(Job::Edit(side, self.session.sheet(side).cloned().unwrap_or(blank)))
    }

    fn load(&mut self, side: Side, input: Result<Input, ReadError>) -> Effect {
        match input {
            Ok(input) if self.session.sheet(side).is_some_and(|it| it.input.text == input.text) => {
                // An earlier complaint about the file no longer holds.
                Effect::Unsay
            }
            Ok(input) => {
                self.session.replace(side, input);
                self.is_edited |= side == Side::Change;
                let _ = self.reread();
                Effect::Unsay
            }
            Err(error) => Effect::Say(error.to_string()),
        }
    }

    fn command(&mut self, command: Command) -> Effect {
        match command {
            Command::Leave if self.look.all_modes => return self.command(Command::AllModes),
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
            Command::Choose => {
                let Some((board, row)) = self.board.as_ref().ok().zip(self.row(self.focus)) else {
                    return self.command(Command::Fold);
                };
                return Effect::Visit(
                    Arc::clone(&self.session.schema),
                    row.place(&self.session.schema, board.pair.target.root),
                );
            }
            Command::AllModes => self.look.all_modes ^= true,
            Command::Fold => return self.keeping_line(|it| it.look.is_folded ^= true),
            Command::Secrets => {
                self.look.secrets = self.look.secrets.toggled();
                self.texts = Texts::default();
            }
            Command::NextObject | Command::PreviousObject => {
                let step = if command == Command::NextObject { 1 } else { self.pairs.len() - 1 };
                self.object = (self.object + step) % self.pairs.len();
                return self.forget_line().recompute();
            }
            Command::Accept if self.session.accept(jiff::Timestamp::now()) => {
                return self.forget_line().reread();
            }
            Command::Accept => {
                return Effect::say("The change is refused, so there is no result to accept.");
            }
            Command::Undo if self.session.undo() => return self.forget_line().reread(),
            Command::Undo => return Effect::say("Nothing to undo."),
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
        let file = self.session.sheet(Side::Change).map(|sheet| sheet.input.name.clone());
        self.session.story.as_ref().map(|story| story.title.clone()).or(file)
    }

    fn unsaved(&self) -> Option<Unsaved> {
        let is_own =
            |it: &&Sheet| self.is_edited && it.file.is_none() && self.session.story.is_none();
        let text = self.session.sheet(Side::Change).filter(is_own)?.input.text.clone();
        Some(Unsaved { what: "edited change", text, file: "change.yaml".into() })
    }

    fn act(&mut self, action: Action) -> Effect {
        match action {
            Action::Do(Command::Move(_)) | Action::Wheel(..) | Action::Click(_)
                if self.look.all_modes =>
            {
                self.contrast.act(&action)
            }
            Action::Do(command) => return self.command(command),
            Action::CopyAs(destination) => return self.offer_copies(&destination),
            Action::Replied(Reply::Verdict(verdict)) if self.is_asking => {
                self.is_asking = false;
                self.board.iter_mut().for_each(|board| board.verdict = Some(verdict.clone()));
            }
            Action::Click(at) => self.click(at),
            Action::Wheel(at, lines) => self.wheel(at, lines),
            Action::Loaded(side, input) => return self.load(side, input),
            Action::Reloaded(side, input)
                if self.session.sheet(side).is_some_and(|it| it.file.is_some()) =>
            {
                return self.load(side, input);
            }
            _ => {}
        }
        Effect::None
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        view::draw(self, frame, area);
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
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
            (true, Command::Leave, "back"),
            (!has_next && preview.outcome == Outcome::Applied, Command::Accept, "accept"),
            (single, Command::NextChange, "next change"),
            (true, Command::Edit, "edit"),
            (true, Command::NextManager, "manager"),
            (true, Command::Undo, "undo"),
            (single, Command::Fold, if self.look.is_folded { "unfold" } else { "fold" }),
            (true, Command::CopyOther, "copy"),
        ])
    }
}
