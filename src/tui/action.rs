//! What screens are told, and what they ask for in return.

use std::path::PathBuf;
use std::sync::Arc;

use ratatui::layout::Position;
use tui_input::InputRequest;

use super::errand::{Errand, Reply};
use crate::preview::remote::{Draft, Question};
use crate::preview::session::{Session, Sheet};
use crate::preview::story::Story;
use crate::query::comparison::Comparison;
use crate::query::repository::File;
use crate::query::search::{LazyIndex, Within};
use crate::report::preview::Secrets;
use crate::report::text::Line;
use crate::schema::{Place, Schema, TypeId};
use crate::shell::Destination;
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
    AllKinds,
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
    ToggleCel,
    SwitchSource,
    Compare,
    ThisKind,
    NewItem,
    NextItem,
    PreviousItem,
    RemoveMark,
    SetName,
}

#[derive(Debug, Clone)]
pub enum Action {
    /// The choice to leave things as they are.
    Nothing,
    Do(Command),
    Type(InputRequest),
    Click(Position),
    /// The wheel turned by this many lines over this cell.
    Wheel(Position, isize),
    Reveal(Place),
    /// The editor has closed.
    Edited(Result<Input, ReadError>),
    /// One of the screen's files, or something in its folder, has changed on disk.
    Changed(PathBuf),
    /// A task has ended, perhaps the screen's own.
    Woken,
    /// The user will not wait for the screen's task.
    Cancel,
    /// The source has another schema now.
    Swap(Arc<Schema>),
    Replied(Reply),
    TypedValue(String),
    TypedName(String),
    RemoveMark(usize),
    /// Asks for the forms in which to copy, with commands that go there.
    CopyAs(Destination),
    /// Asks under which name to save the text.
    NameFile(Unsaved),
    Save(Unsaved, PathBuf, Replace),
    /// The user knows that the screen's work is lost by this.
    Discard(Command),
    /// The user knows the risk of this dry run.
    Ask(Vec<Question>, Secrets),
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
    /// What to know before choosing. It may be empty.
    pub remark: String,
    pub options: Vec<(Line, Action)>,
}

impl Choices {
    pub fn new(title: impl Into<String>, options: Vec<(Line, Action)>) -> Self {
        Self { title: title.into(), remark: String::new(), options }
    }
}

/// A text that exists only on a screen.
#[derive(Debug, Clone)]
pub struct Unsaved {
    /// `snippet`, `edited change`.
    pub what: &'static str,
    pub text: String,
    /// The name to suggest for its file.
    pub file: String,
}

/// What to do if the file to save to exists.
#[derive(Debug, Clone)]
pub enum Replace {
    /// Only if it still holds this text, which was saved there last.
    IfItHolds(Option<String>),
    Always,
}

/// A request for a line of text.
pub struct Request {
    pub title: String,
    pub text: String,
    /// What was wrong with the last answer.
    pub complaint: Option<String>,
    /// How to answer. It may be empty.
    pub advice: String,
    /// The only answers, if there are only a few. Typing narrows them down.
    pub options: Vec<String>,
    pub answer: Box<dyn Fn(String) -> Action>,
}

impl Request {
    pub fn new(title: String, text: String, answer: impl Fn(String) -> Action + 'static) -> Self {
        Self {
            title,
            text,
            complaint: None,
            advice: String::new(),
            options: Vec::new(),
            answer: Box::new(answer),
        }
    }
}

/// A merge screen to open.
pub struct Merge {
    pub session: Session,
    pub secrets: Secrets,
    pub all_modes: bool,
    /// The type and the name of the object to open on. Without one, several open on their table.
    pub object: Option<(TypeId, String)>,
    /// The change goes to the editor at once.
    pub edits: bool,
    /// Makes the real session, behind the frames. `session` only stands in until then.
    pub later: Option<Box<dyn FnOnce() -> Session + Send>>,
}

impl Merge {
    pub fn new(session: Session, secrets: Secrets) -> Box<Self> {
        Box::new(Self {
            session,
            secrets,
            all_modes: false,
            object: None,
            edits: false,
            later: None,
        })
    }
}

/// Text for the clipboard.
#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    /// Completes "Copied …".
    pub what: String,
    pub text: String,
}

impl Clip {
    pub fn new(what: impl Into<String>, text: String) -> Self {
        Self { what: what.into(), text }
    }
}

#[must_use]
pub enum Effect {
    None,
    /// Shows a line in place of the footer, until the next key.
    Say(String),
    /// Brings the footer back.
    Unsay,
    Leave,
    /// Leaves, and has the screen below reveal the place.
    LeaveAt(Place),
    /// Opens another tree on top, from which Esc comes back.
    Visit(Arc<Schema>, Place),
    /// With the kind that the search can be limited to.
    Search(Arc<Schema>, Within, Option<TypeId>),
    Offer(Choices),
    Prompt(Request),
    /// Closes a menu or a prompt, and tells the screen below.
    Answer(Action),
    OfferComparisons(Arc<Schema>, Option<Place>),
    Compare(Comparison),
    /// Opens the merge screen on top.
    Preview(Box<Merge>),
    /// The same, once the cluster has given the live objects, if there is a cluster.
    PreviewLive(Box<Merge>),
    OpenFile(File),
    Samples,
    Play(Arc<Schema>, Story),
    OfferCopies(Vec<Clip>),
    ShowText(Clip),
    /// Offers the cluster's objects as the live side.
    Pick(Draft),
    /// Leaves, and opens the merge screen.
    Merge(Box<Session>),
    /// Leaves, and shows the cluster's object with its owners.
    Live(Value),
    Ask(Vec<Question>, Secrets),
    Save(Unsaved),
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
    Save(Unsaved, PathBuf, Replace),
    Suspend,
    Copy(Clip),
    /// At this line, counted from 1.
    Edit(Sheet, Option<usize>),
    /// Loads it behind the screens, in place of any load that is running.
    Load(Source),
    CancelLoad,
    Index(LazyIndex),
    Call(Arc<Cluster>, Errand),
}

impl Effect {
    pub fn say(text: impl Into<String>) -> Self {
        Self::Say(text.into())
    }
}
