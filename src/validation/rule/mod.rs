//! A rule of a built-in type: one row of its table. It serves the verdict and the explorer alike.

mod enforce;
mod immutable;
mod words;

pub use enforce::{Owner, is_set, values_at};

use super::syntax::Syntax;
use crate::value::Value;

pub type Names = &'static [&'static str];

#[derive(Clone, Copy)]
pub struct Rule {
    /// The path from the type that has the rule, through lists: `containers.ports.name`. Empty
    /// for the type itself.
    pub field: &'static str,
    pub check: Check,
    pub when: &'static [When],
    /// The first and the last minor release in which it holds.
    pub releases: (u32, u32),
    /// The server accepts what breaks it, and warns.
    pub warns: bool,
    /// What to do instead.
    pub mend: Option<&'static str>,
    /// The field to point at, if that is not the one that breaks it.
    pub blames: Option<&'static str>,
}

/// A check of a scalar applies to each item of a list, and to each value of a map.
#[derive(Clone, Copy)]
pub enum Check {
    Required,
    Forbidden,
    Deprecated,
    Text(&'static Syntax),
    /// Of a map.
    Keys(&'static Syntax),
    /// Of a number or a quantity.
    Range(i64, i64),
    /// Of a quantity.
    Positive,
    Among(Names),
    MaxItems(usize),
    MaxBytes(usize),
    /// No two values at the path are equal, or no two items agree in all of these fields.
    Unique(Names),
    /// The value is one of those at these other paths.
    Refers(Names),
    OneOf {
        members: Members,
        required: bool,
    },
    /// Apart from these paths below it.
    Immutable(Names),
    /// The rules of the value's own type do not apply here.
    Exempt,
    /// The verdict depends on this, which only a cluster knows.
    NeedsCluster(&'static str),
    /// A sentence, and whether a value that is set obeys it.
    Holds(&'static str, fn(At) -> bool),
    /// A sentence, and the values inside the owner that do not obey it.
    Finds(&'static str, for<'v> fn(&Owner<'v>) -> Vec<&'v Value>),
}

#[derive(Clone, Copy)]
pub enum Members {
    These(Names),
    AllBut(Names),
}

impl Members {
    pub fn contains(self, name: &str) -> bool {
        match self {
            Self::These(names) => names.contains(&name),
            Self::AllBut(names) => !names.contains(&name),
        }
    }
}

/// A value that a rule reaches, and its surroundings.
#[derive(Clone, Copy)]
pub struct At<'a, 'v> {
    pub value: &'v Value,
    /// The struct that has the rule's last field.
    pub parent: &'v Value,
    pub owner: &'a Owner<'v>,
}

/// Paths start from the type that has the rule.
#[derive(Clone, Copy)]
pub enum When {
    Is(&'static str, Names),
    /// Also if it is unset.
    IsNot(&'static str, Names),
    Set(&'static str),
    Unset(&'static str),
    /// In the live object.
    Was(&'static str, Names),
    WasNot(&'static str, Names),
    WasSet(&'static str),
    WasUnset(&'static str),
    Kind(Names),
    NotKind(Names),
    Creating,
}

impl Rule {
    const fn new(field: &'static str, check: Check) -> Self {
        Self {
            field,
            check,
            when: &[],
            releases: (0, u32::MAX),
            warns: false,
            mend: None,
            blames: None,
        }
    }

    pub const fn when(self, when: &'static [When]) -> Self {
        Self { when, ..self }
    }

    pub const fn since(self, minor: u32) -> Self {
        Self { releases: (minor, self.releases.1), ..self }
    }

    pub const fn until(self, minor: u32) -> Self {
        Self { releases: (self.releases.0, minor), ..self }
    }

    pub const fn warns(self) -> Self {
        Self { warns: true, ..self }
    }

    pub const fn mend(self, mend: &'static str) -> Self {
        Self { mend: Some(mend), ..self }
    }

    pub const fn blames(self, field: &'static str) -> Self {
        Self { blames: Some(field), ..self }
    }

    /// Whether it can apply to this kind in this release, whatever the object holds.
    pub fn concerns(&self, kind: &str, release: u32) -> bool {
        let fits = |when: &When| match when {
            When::Kind(kinds) => kinds.contains(&kind),
            When::NotKind(kinds) => !kinds.contains(&kind),
            _ => true,
        };
        (self.releases.0..=self.releases.1).contains(&release) && self.when.iter().all(fits)
    }

    pub fn is_conditional(&self) -> bool {
        self.when.iter().any(|it| !matches!(it, When::Kind(_) | When::NotKind(_)))
    }
}

/// The words in which the tables are written.
pub mod rows {
    pub use super::When::{self, *};
    pub use super::{At, Owner, Rule, is_set, values_at};
    use super::{Check, Members, Names, Syntax, Value};

    type Field = &'static str;

    pub const fn required(field: Field) -> Rule {
        Rule::new(field, Check::Required)
    }

    pub const fn forbidden(field: Field) -> Rule {
        Rule::new(field, Check::Forbidden)
    }

    pub const fn deprecated(field: Field) -> Rule {
        Rule::new(field, Check::Deprecated).warns()
    }

    pub const fn text(field: Field, syntax: &'static Syntax) -> Rule {
        Rule::new(field, Check::Text(syntax))
    }

    pub const fn keys(field: Field, syntax: &'static Syntax) -> Rule {
        Rule::new(field, Check::Keys(syntax))
    }

    pub const fn range(field: Field, least: i64, most: i64) -> Rule {
        Rule::new(field, Check::Range(least, most))
    }

    pub const fn at_least(field: Field, least: i64) -> Rule {
        range(field, least, i64::MAX)
    }

    pub const fn port(field: Field) -> Rule {
        range(field, 1, 65535)
    }

    pub const fn positive(field: Field) -> Rule {
        Rule::new(field, Check::Positive)
    }

    pub const fn among(field: Field, allowed: Names) -> Rule {
        Rule::new(field, Check::Among(allowed))
    }

    pub const fn max_items(field: Field, most: usize) -> Rule {
        Rule::new(field, Check::MaxItems(most))
    }

    pub const fn max_bytes(field: Field, most: usize) -> Rule {
        Rule::new(field, Check::MaxBytes(most))
    }

    pub const fn unique(field: Field) -> Rule {
        Rule::new(field, Check::Unique(&[]))
    }

    pub const fn unique_by(list: Field, fields: Names) -> Rule {
        Rule::new(list, Check::Unique(fields))
    }

    pub const fn refers(field: Field, targets: Names) -> Rule {
        Rule::new(field, Check::Refers(targets))
    }

    pub const fn one_of(members: Names) -> Rule {
        Rule::new("", Check::OneOf { members: Members::These(members), required: true })
    }

    pub const fn at_most_one_of(members: Names) -> Rule {
        Rule::new("", Check::OneOf { members: Members::These(members), required: false })
    }

    pub const fn one_besides(others: Names) -> Rule {
        Rule::new("", Check::OneOf { members: Members::AllBut(others), required: true })
    }

    pub const fn at_most_one_besides(others: Names) -> Rule {
        Rule::new("", Check::OneOf { members: Members::AllBut(others), required: false })
    }

    pub const fn immutable(field: Field) -> Rule {
        immutable_except(field, &[])
    }

    pub const fn immutable_except(field: Field, exceptions: Names) -> Rule {
        Rule::new(field, Check::Immutable(exceptions))
    }

    pub const fn exempt(field: Field) -> Rule {
        Rule::new(field, Check::Exempt)
    }

    pub const fn needs_cluster(field: Field, what: &'static str) -> Rule {
        Rule::new(field, Check::NeedsCluster(what))
    }

    pub const fn holds(field: Field, says: &'static str, test: fn(At) -> bool) -> Rule {
        Rule::new(field, Check::Holds(says, test))
    }

    pub const fn finds(
        field: Field,
        says: &'static str,
        search: for<'v> fn(&Owner<'v>) -> Vec<&'v Value>,
    ) -> Rule {
        Rule::new(field, Check::Finds(says, search))
    }
}
