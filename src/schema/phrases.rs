//! Constraints in words, for descriptions and for errors alike.

use super::model::{Bound, Choice, Condition, Count};
use crate::value::write;

impl Bound {
    /// Completes "must be …".
    pub fn phrase(self, limit: f64) -> String {
        let (comparison, unit) = match self {
            Self::AtLeast => ("at least", ""),
            Self::Above => ("above", ""),
            Self::AtMost => ("at most", ""),
            Self::Below => ("below", ""),
            Self::MultipleOf => ("a multiple of", ""),
            Self::MinLength => ("at least", " character"),
            Self::MaxLength => ("at most", " character"),
            Self::MinItems => ("at least", " item"),
            Self::MaxItems => ("at most", " item"),
            Self::MinKeys => ("at least", " key"),
            Self::MaxKeys => ("at most", " key"),
        };
        let plural = if unit.is_empty() || limit == 1.0 { "" } else { "s" };
        format!("{comparison} {limit}{unit}{plural}")
    }
}

impl Choice {
    /// Completes "must satisfy …".
    pub fn phrase(&self) -> String {
        let count = match self.count {
            Count::All => "all",
            Count::AtLeastOne => "at least one",
            Count::ExactlyOne => "exactly one",
            Count::None => "none",
        };
        let options: Vec<_> = self.options.iter().map(Condition::phrase).collect();
        format!("{count} of ({})", options.join(" | "))
    }
}

impl Condition {
    /// Completes "a value that …".
    pub fn phrase(&self) -> String {
        let rules = &self.rules;
        let allowed: Vec<_> = rules.allowed.iter().map(|it| write::inline(&it.0)).collect();
        let fields = self.fields.iter().map(|(name, inner)| (name, inner.phrase()));
        let parts: Vec<_> = (self.required.iter().map(|name| format!("has {name}")))
            .chain((!allowed.is_empty()).then(|| format!("is {}", allowed.join(" or "))))
            .chain(rules.bounds.iter().map(|&(bound, limit)| format!("is {}", bound.phrase(limit))))
            .chain(rules.pattern.iter().map(|pattern| format!("matches {pattern}")))
            .chain(rules.format.iter().map(|format| format!("is {format}")))
            .chain(rules.choices.iter().map(|choice| format!("satisfies {}", choice.phrase())))
            .chain(fields.filter(|(_, it)| !it.is_empty()).map(|(name, it)| format!("{name} {it}")))
            .chain(self.item.iter().map(|inner| format!("each item {}", inner.phrase())))
            .collect();
        parts.join(", ")
    }
}
