//! What screens are told, and what they ask for in return.

use std::path::PathBuf;
use std::sync::Arc;

use ratatui::layout::Position;
use tui_input::InputRequest;

use super::errand::{Errand, Reply};
use crate::preview::remote::{Draft, Question};
use crate::preview::session::{Session, Sheet, Side};
use crate::preview::story::Story;
use crate::query::comparison::Comparison;
use crate::query::search::Index;
use crate::report::preview::Secrets;
use crate::report::text::Line;
use crate::schema::{Place, Schema, TypeId};
use crate::source::Source;
use crate::source::cluster::Cluster;
use crate::value::{Input, ReadError, Value};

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
    /// Quits, and prints nothing even if stdout is redirected.
    Abort,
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
    Mark,
    SetValue,
    Complete,
    Comments,
    ClearMarks,
    Save,
    Print,
    Preview,
    UsedBy,
    SwitchSource,
    Compare,
    ThisKind,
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
    SetValue(Value),
    TypedValue(String),
    Save {
        file: PathBuf,
        replaces: bool,
    },
    SwitchTo(Other),
    CompareWith(Other, Arc<Schema>, Option<Place>),
}

/// Something to switch to, or to compare with.
#[derive(Debug, Clone, Copy)]
pub enum Other {
    /// The source that the flags named.
    Origin,
    Release(&'static str),
    /// Another version of the selected kind.
    Version(TypeId),
}

pub struct Choices {
    pub title: String,
    pub options: Vec<(Line, Action)>,
}

/// A request for a line of text.
pub struct Request {
    pub title: String,
    pub text: String,
    /// What was wrong with the last answer.
    pub complaint: Option<String>,
    pub answer: fn(String) -> Action,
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
    /// With the kind that the search can be limited to.
    Search(Arc<Schema>, Arc<Index>, Option<TypeId>),
    Offer(Choices),
    Prompt(Request),
    /// Closes a menu or a prompt, and tells the screen below.
    Answer(Action),
    OfferComparisons(Arc<Schema>, Option<Place>),
    Compare(Comparison),
    /// Opens the merge screen on top.
    Preview(Box<Session>),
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
    Abort,
    /// Quits, and prints this.
    Print(String),
    Save {
        file: PathBuf,
        text: String,
        replaces: bool,
    },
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
