//! Which merge rule holds at a spot in the request's mode.

use super::spot::Spot;
use super::why::Reasons;
use super::{Matching, Replacement};
use crate::fieldpath::Step;
use crate::merge::patch::PATCH;
use crate::preview::{Mode, Subresource};
use crate::schema::ListRule;
use crate::value::{self, Value};

impl Reasons<'_> {
    /// Whether lists follow their patch strategy in this mode.
    pub(super) fn is_strategic(&self) -> bool {
        matches!(self.mode(), Mode::Strategic | Mode::ClientSide)
            && !self.request.endpoint.is_custom()
    }

    /// What this mode matches the list's items by.
    pub(super) fn matched_by(&self, list: &Spot) -> Matching {
        match self.list_rule(list) {
            ListRule::Keyed([key]) if list.node.is_some_and(|node| node.keys().len() > 1) => {
                Matching::OneKey(key.clone())
            }
            ListRule::Keyed(keys) => Matching::Keys(keys.to_vec()),
            _ => Matching::Value,
        }
    }

    pub(super) fn list_rule<'s>(&self, list: &Spot<'s>) -> ListRule<'s> {
        let rule = list.node.and_then(|node| match self.mode() {
            Mode::ServerSide | Mode::Structured => node.apply_rule(),
            _ => self.is_strategic().then(|| node.patch_rule()),
        });
        rule.unwrap_or(ListRule::Atomic)
    }

    /// Why the stated value replaces the live one whole, if it does.
    pub(super) fn replacement(&self, spot: &Spot) -> Option<Replacement> {
        let stated = spot.sides.stated.filter(|it| value::is_container(it))?;
        let directs =
            |it: &Value| it[PATCH] == "replace" || it[PATCH] == "delete" && stated.is_object();
        let strategy = spot.node.and_then(|node| node.patch_strategy());
        Some(match self.mode() {
            Mode::Json => return None,
            Mode::ServerSide | Mode::Structured if spot.is_atomic() => Replacement::Atomic,
            Mode::ServerSide | Mode::Structured => return None,
            Mode::Strategic if directs(stated) || value::items(stated).iter().any(directs) => {
                Replacement::Directive
            }
            _ if self.is_strategic() && strategy.is_some_and(|it| it.replace) => {
                Replacement::Strategy
            }
            _ if !stated.is_array() || self.list_rule(spot) != ListRule::Atomic => return None,
            _ if self.is_strategic() => Replacement::NoMergeKey,
            Mode::ClientSide => Replacement::CustomResource,
            mode => Replacement::Mode(mode),
        })
    }

    /// Why this endpoint does not write the path, if it does not.
    pub(super) fn ignored(&self, path: &[Step]) -> Option<&'static str> {
        let ignored = &self.request.writer.ignored;
        let is_status = path.first() == Some(&Step::field("status"));
        match self.request.options.subresource {
            _ if self.mode() == Mode::Structured => None,
            Some(Subresource::Status)
                if !is_status
                    && (self.request.endpoint.is_custom() && path.len() > 1
                        || ignored.iter().any(|it| path.starts_with(it))) =>
            {
                Some("the status subresource writes only status")
            }
            None if ignored.iter().any(|it| path.starts_with(it)) => {
                Some("status is written only through the status subresource")
            }
            _ => None,
        }
    }
}
