//! What screens are told, and what they ask for in return.

use std::rc::Rc;
use std::sync::Arc;

use ratatui::layout::Position;
use tui_input::InputRequest;

use crate::merge::session::{Sheet, Side};
use crate::merge::story::Story;
use crate::query::search::Index;
use crate::schema::{Place, Schema};
use crate::value::{Input, ReadError};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    Up,
    Down,
    HalfPageUp,
    HalfPageDown,
    PageUp,
    PageDown,
    First,
    Last,
}

/// What a key can be bound to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Quit,
    Suspend,
    Help,
    Leave,
    Move(Motion),
    Open,
    Close,
    Choose,
    NextPane,
    PreviousPane,
    ScrollDetailDown,
    ScrollDetailUp,
    Search,
    Copy,
    CopyOther,
    ShowText,
    Merge,
    Samples,
    Definition,
    Back,
    Forward,
    NextVersion,
    SwitchView,
    OtherPlaces,
    Force,
    NextMode,
    AllModes,
    NextManager,
    Migrate,
    Accept,
    Undo,
    Edit,
    NextChange,
    PreviousChange,
    NextObject,
    PreviousObject,
    Fold,
    Secrets,
}

#[derive(Debug, Clone)]
pub enum Action {
    Do(Command),
    Type(InputRequest),
    Click(Position),
    /// The wheel turned by this many lines over this cell.
    Wheel(Position, isize),
    Reveal(Place),
    /// The editor has closed.
    Loaded(Side, Result<Input, ReadError>),
    /// The user's file has changed on disk.
    Reloaded(Side, Result<Input, ReadError>),
}

/// Text for the clipboard.
#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    /// Completes "Copied …".
    pub what: &'static str,
    pub text: String,
}

#[must_use]
pub enum Effect {
    None,
    /// Shows a line in place of the footer, until the next key.
    Say(String),
    Leave,
    /// Leaves, and has the screen below reveal the place.
    LeaveAt(Place),
    /// Opens another tree on top, from which Esc comes back.
    Visit(Arc<Schema>, Place),
    Search(Arc<Schema>, Rc<Index>),
    Samples,
    Play(Arc<Schema>, Story),
    OfferCopies(Vec<Clip>),
    ShowText(Clip),
    Run(Job),
}

/// What only the loop can do.
#[derive(Debug)]
pub enum Job {
    Quit,
    Suspend,
    Copy(Clip),
    Edit(Side, Sheet),
}

impl Effect {
    pub fn say(text: impl Into<String>) -> Self {
        Self::Say(text.into())
    }
}
