//! The CEL rules that bear on one place.

use super::describe::Facts;
use crate::schema::model::CelRule;
use crate::validation::cel;

/// Whose rule it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holder<'p> {
    Itself,
    /// Each of its items or values.
    Each,
    /// The field or kind above it that has this name.
    Parent(&'p str),
}

impl<'s> Facts<'s> {
    /// Its own, then those of its parents that mention it, from the nearest up.
    pub fn cel_rules(&self) -> Vec<(Holder<'_>, &'s CelRule)> {
        let mut found = Vec::new();
        for (depth, node) in self.schema.trail(&self.place).into_iter().enumerate().rev() {
            let (above, below) = self.place.fields.split_at(depth);
            let name = above.last().map_or(self.schema.root_name(self.place.root), String::as_str);
            for (level, layer) in node.layers().enumerate() {
                let holder = match (below, level) {
                    ([], 0) => Holder::Itself,
                    ([], _) => Holder::Each,
                    _ => Holder::Parent(name),
                };
                let rules =
                    layer.rules().cel.iter().filter(|it| below.is_empty() || mentions(it, below));
                found.extend(rules.map(|rule| (holder, rule)));
            }
        }
        found
    }
}

fn mentions(rule: &CelRule, names: &[String]) -> bool {
    let mut paths =
        ["self", "oldSelf"].into_iter().flat_map(|it| cel::mentioned_fields(&rule.rule, it));
    paths.any(|path| path.iter().flatten().eq(names))
}
