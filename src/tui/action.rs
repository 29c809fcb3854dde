//! What screens are told, and what they ask for in return.

use std::rc::Rc;
use std::sync::Arc;

use ratatui::layout::Position;
use tui_input::InputRequest;

use super::errand::{Errand, Reply};
use crate::merge::remote::{Draft, Question};
use crate::merge::session::{Session, Sheet, Side};
use crate::merge::story::Story;
use crate::query::search::Index;
use crate::report::preview::Secrets;
use crate::schema::{Place, Schema};
use crate::source::Source;
use crate::source::cluster::Cluster;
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
    PickLive,
    AllNamespaces,
    AskServer,
    Warnings,
    Reload,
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
    /// The source has another schema now.
    Swap(Arc<Schema>),
    Replied(Reply),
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
    /// Offers the cluster's objects as the live side.
    Pick(Draft),
    /// Leaves, and opens the merge screen.
    Merge(Box<Session>),
    Ask(Box<Question>, Secrets),
    Call(Errand),
    Run(Job),
}

/// What only the loop can do.
#[derive(Debug)]
pub enum Job {
    Quit,
    Suspend,
    Copy(Clip),
    Edit(Side, Sheet),
    /// Loads it behind the screens, in place of any load that is running.
    Load(Source),
    CancelLoad,
    Call(Arc<Cluster>, Errand),
}

impl Effect {
    pub fn say(text: impl Into<String>) -> Self {
        Self::Say(text.into())
    }
}
