//! The rule that decided a line of a result, as data. `report::reason` words it.

use std::fmt;

use crate::fieldpath::Step;
use crate::preview::Mode;

#[derive(Debug, Clone, PartialEq)]
pub struct Reason {
    pub cause: Cause,
    /// The length of the path that it speaks of, which may be that of something above the line.
    pub depth: usize,
    /// A line above has the same reason.
    pub is_repeated: bool,
}

/// Where a variant holds a text, that names the other managers concerned. It may be empty.
#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    Conflict {
        owners: String,
        is_atomic: bool,
    },
    /// The value is the stored one, but is stated in another form.
    ConflictOfForm(String),
    Forced {
        owners: String,
        is_atomic: bool,
    },
    LastApplied,

    FromStringData,
    NotStored,
    Rewritten(String),
    BackToDefault(String),
    Defaulted(String),

    Removed {
        how: Removal,
        owners: String,
    },

    Replaced(Replacement),
    Reordered,
    ChangedInside,
    MergedByItem(Matching),
    MergedByKey,

    ChangeWins,
    Created,
    NewItem,
    Added,
    NewValue,
    /// Server-side apply takes what is unchanged since a client-side apply.
    Upgraded(String),
    Overwritten(String),

    /// Why the endpoint does not write it.
    Ignored(&'static str),
    Restated(String),
    Shared(String),
    Untouched,
    /// The writer has let go of it, and these have not.
    StillOwned(String),
    /// `is_near` says that the change states what stands around it.
    NotStated {
        owners: String,
        is_near: bool,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub enum Removal {
    ByNull,
    Pruned,
    PrunedByMigration,
    LeftOut,
    ByOperation,
    LeftTheFile,
    ByDirective,
    NotRetained,
    FromPrimitiveList,
    /// It was taken for another item.
    Mistaken(Matching),
}

/// Why a value takes the live one's place whole.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Replacement {
    Atomic,
    Directive,
    Strategy,
    NoMergeKey,
    CustomResource,
    /// The mode merges no list.
    Mode(Mode),
}

/// What a mode tells a list's items apart by.
#[derive(Debug, Clone, PartialEq)]
pub enum Matching {
    Keys(Vec<String>),
    /// One key, of the several that the list has.
    OneKey(String),
    Value,
}

impl Cause {
    /// Whether it is also the reason for all that changed below.
    pub fn explains_children(&self) -> bool {
        use Cause::*;
        matches!(
            self,
            Conflict { .. }
                | ConflictOfForm(_)
                | Forced { .. }
                | Removed { .. }
                | Replaced(_)
                | NewItem
        )
    }
}

impl Reason {
    /// Whether it says more than the line's own sign does.
    pub fn is_notable(&self) -> bool {
        use Cause::*;
        let is_plain = matches!(
            self.cause,
            ChangedInside
                | MergedByItem(_)
                | MergedByKey
                | ChangeWins
                | Created
                | Added
                | NewValue
                | Restated(_)
                | Untouched
                | NotStated { is_near: false, .. }
        );
        !is_plain && !self.is_repeated
    }
}

impl Replacement {
    /// A clause, for `subject` as that gives it.
    pub fn clause(self, subject: &str) -> String {
        match self {
            Self::Atomic => format!("{subject} is atomic"),
            Self::Directive => format!("the patch has a `$patch` directive on {subject}"),
            Self::Strategy => format!("the patch strategy of {subject} is replace"),
            Self::NoMergeKey => format!("{subject} has no merge key"),
            Self::CustomResource => {
                "client-side apply never merges a custom resource's lists".into()
            }
            Self::Mode(Mode::Update) => "an update never merges".into(),
            Self::Mode(mode) => format!("a {} never merges lists", mode.title()),
        }
    }
}

impl fmt::Display for Matching {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Keys(keys) => write!(f, "{}", keys.join(" + ")),
            Self::OneKey(key) => write!(f, "{key} alone"),
            Self::Value => write!(f, "value"),
        }
    }
}

/// The last name of a path, or its last item, for use in a sentence.
pub fn subject(path: &[Step]) -> String {
    match path.last() {
        Some(Step::Field(name)) => format!("`{name}`"),
        _ => "this item".into(),
    }
}
