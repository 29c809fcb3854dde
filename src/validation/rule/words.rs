//! A rule as a sentence about its field.

use super::{Check, Members, Names, Rule, When};
use crate::schema::Node;

/// More alternatives than this are not spelled out.
const MEMBERS_NAMED: usize = 6;

fn listed(names: &[&str], last: &str) -> String {
    let names: Vec<_> = names.iter().map(|it| if it.is_empty() { "empty" } else { it }).collect();
    match names.split_last() {
        Some((only, [])) => only.to_string(),
        Some((end, rest)) => format!("{} {last} {end}", rest.join(", ")),
        None => String::new(),
    }
}

impl Rule {
    pub fn sentence(&self) -> String {
        let must = if self.warns { "should" } else { "must" };
        let demand = match self.check {
            Check::Required if self.warns => "expected".into(),
            Check::Required => "required".into(),
            Check::Forbidden if self.warns => "has no effect".into(),
            Check::Forbidden => "may not be set".into(),
            Check::Deprecated => "deprecated".into(),
            Check::Text(syntax) => format!("{must} be {}", syntax.says),
            Check::Keys(syntax) => format!("each key {must} be {}", syntax.says),
            Check::Range(least, i64::MAX) => format!("{must} be at least {least}"),
            Check::Range(least, most) if least == most => format!("{must} be {least}"),
            Check::Range(least, most) => format!("{must} be from {least} to {most}"),
            Check::Positive => format!("{must} be above 0"),
            Check::Among(allowed) => format!("{must} be {}", listed(allowed, "or")),
            Check::MaxItems(1) => format!("{must} have at most one entry"),
            Check::MaxItems(most) => format!("{must} have at most {most} entries"),
            Check::MaxBytes(most) => format!("{must} be at most {most} bytes long"),
            Check::Unique([]) => format!("{must} be unique"),
            Check::Unique(fields) => {
                format!("no two items may share their {}", listed(fields, "and"))
            }
            Check::Refers(targets) => {
                let list = |target: &&'static str| {
                    target
                        .trim_end_matches(".name")
                        .trim_end_matches(".metadata")
                        .rsplit('.')
                        .next()
                };
                let lists: Vec<_> = targets.iter().filter_map(list).collect();
                format!("{must} name one of the {}", listed(&lists, "or"))
            }
            Check::OneOf { members: Members::These(names), required } => one_of(names, required),
            Check::OneOf { members: Members::AllBut(_), required } => {
                one_of(&["its fields"], required)
            }
            Check::Immutable([]) => "cannot change after creation".into(),
            Check::Immutable(_) => "only parts of it can change after creation".into(),
            Check::Exempt => String::new(),
            Check::NeedsCluster(what) => format!("the cluster checks {what}"),
            Check::Holds(says, _) | Check::Finds(says, _) => says.into(),
        };
        let is_creating = self.when.iter().any(|it| matches!(it, When::Creating));
        let demand = if is_creating { demand + " on creation" } else { demand };
        let conditions: Vec<_> = self.when.iter().filter_map(When::clause).collect();
        match conditions.is_empty() {
            true => demand,
            false => {
                format!("{} {}", demand.replace(" after creation", ""), conditions.join(" and "))
            }
        }
    }

    /// As `sentence`, but it can name the fields of the type that has the rule.
    pub fn sentence_for(&self, owner: Node) -> String {
        let Check::OneOf { members: members @ Members::AllBut(_), required } = self.check else {
            return self.sentence();
        };
        let fields = owner.fields().iter().map(|field| field.name.as_str());
        let names: Vec<_> = fields.filter(|name| members.contains(name)).collect();
        match names.len() {
            ..=MEMBERS_NAMED => one_of(&names, required),
            _ => one_of(&["its sources"], required),
        }
    }
}

fn one_of(names: &[&str], required: bool) -> String {
    let count = if required { "needs exactly" } else { "takes at most" };
    format!("{count} one of {}", listed(names, "and"))
}

impl When {
    fn clause(&self) -> Option<String> {
        let any = |names: Names| listed(names, "or");
        Some(match *self {
            Self::Is(path, names) => format!("while {path} is {}", any(names)),
            Self::IsNot(path, names) => format!("unless {path} is {}", any(names)),
            Self::Set(path) => format!("while {path} is set"),
            Self::Unset(path) => format!("unless {path} is set"),
            Self::Was(path, names) => format!("once {path} is {}", any(names)),
            Self::WasNot(path, names) => format!("unless {path} was {}", any(names)),
            Self::WasSet(path) => format!("once {path} is set"),
            Self::WasUnset(path) => format!("unless {path} was set"),
            Self::Creating | Self::Kind(_) | Self::NotKind(_) => return None,
        })
    }
}
