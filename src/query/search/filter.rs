//! The filters of a query: `is:atomic`, `type:LabelSelector`, `since:1.33`.

use crate::query::describe::Facts;
use crate::schema::{ListRule, Node};

#[derive(Debug, Clone, PartialEq)]
pub enum Filter {
    Atomic,
    Set,
    Map,
    Required,
    Deprecated,
    Differs,
    Immutable,
    Type(String),
    Since(String),
}

#[derive(Debug, thiserror::Error)]
#[error(
    "`{0}` is no filter; `is:` takes atomic, set, map, required, immutable, deprecated or differs"
)]
pub struct UnknownFilter(String);

/// The filters of a query, and the rest of its text.
pub fn split(query: &str) -> Result<(Vec<Filter>, String), UnknownFilter> {
    let (mut filters, mut rest) = (Vec::new(), Vec::new());
    for word in query.split_whitespace() {
        let lower = word.to_lowercase();
        filters.push(match lower.split_once(':') {
            Some(("is", "atomic")) => Filter::Atomic,
            Some(("is", "set")) => Filter::Set,
            Some(("is", "map")) => Filter::Map,
            Some(("is", "required")) => Filter::Required,
            Some(("is", "deprecated")) => Filter::Deprecated,
            Some(("is", "immutable")) => Filter::Immutable,
            Some(("is", "differs")) => Filter::Differs,
            Some(("is", name)) if !name.is_empty() => return Err(UnknownFilter(word.into())),
            Some(("type", name)) if !name.is_empty() => Filter::Type(name.into()),
            Some(("since", release)) if !release.is_empty() => {
                Filter::Since(release.trim_start_matches('v').into())
            }
            _ => {
                rest.push(word);
                continue;
            }
        });
    }
    Ok((filters, rest.join(" ")))
}

impl Filter {
    /// Whether it can admit a field in one place and not in another.
    pub fn depends_on_path(&self) -> bool {
        matches!(self, Self::Differs | Self::Immutable | Self::Since(_))
    }

    /// `facts` is the field as seen from its own type.
    pub fn admits_somewhere(&self, facts: &Facts) -> bool {
        match self {
            Self::Differs => {
                facts.list().is_some_and(|it| it.differ() || it.apply != ListRule::Atomic)
            }
            Self::Immutable => true,
            _ => self.admits(facts),
        }
    }

    pub fn admits(&self, facts: &Facts) -> bool {
        let rule = || facts.list().map(|rules| rules.apply);
        match self {
            Self::Atomic => {
                rule() == Some(ListRule::Atomic)
                    || facts.field.is_some() && facts.node.is_map() && facts.node.is_atomic_map()
            }
            Self::Set => rule() == Some(ListRule::Set),
            Self::Map => matches!(rule(), Some(ListRule::Keyed(_))),
            Self::Required => facts.is_required(),
            Self::Differs => facts.list().is_some_and(|rules| rules.differ()),
            Self::Immutable => facts.is_immutable(),
            Self::Deprecated => facts.is_deprecated(),
            Self::Type(name) => {
                let is_called = |layer: Node| {
                    layer.label().eq_ignore_ascii_case(name)
                        || layer.name().is_some_and(|it| it.eq_ignore_ascii_case(name))
                };
                facts.field.is_some() && facts.node.layers().any(is_called)
            }
            Self::Since(release) => facts.news().is_some_and(|since| since == *release),
        }
    }
}
