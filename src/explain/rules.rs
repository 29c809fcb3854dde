//! Which merge rule holds at a spot in the request's mode.

use super::spot::Spot;
use super::why::{Reasons, subject};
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
    pub(super) fn matched_by(&self, list: &Spot) -> String {
        match self.list_rule(list) {
            ListRule::Keyed([key]) if list.node.is_some_and(|node| node.keys().len() > 1) => {
                format!("{key} alone")
            }
            ListRule::Keyed(keys) => keys.join(" + "),
            _ => "value".into(),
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
    pub(super) fn replacement(&self, spot: &Spot, path: &[Step]) -> Option<String> {
        let stated = spot.sides.stated.filter(|it| value::is_container(it))?;
        let (subject, mode) = (subject(path), self.mode().title());
        let directs =
            |it: &Value| it[PATCH] == "replace" || it[PATCH] == "delete" && stated.is_object();
        let strategy = spot.node.and_then(|node| node.patch_strategy());
        Some(match self.mode() {
            Mode::Json => return None,
            Mode::ServerSide | Mode::Structured if spot.is_atomic() => {
                format!("{subject} is atomic")
            }
            Mode::ServerSide | Mode::Structured => return None,
            Mode::Strategic if directs(stated) || value::items(stated).iter().any(directs) => {
                format!("the patch has a `$patch` directive on {subject}")
            }
            _ if self.is_strategic() && strategy.is_some_and(|it| it.replace) => {
                format!("the patch strategy of {subject} is replace")
            }
            _ if !stated.is_array() || self.list_rule(spot) != ListRule::Atomic => return None,
            _ if self.is_strategic() => format!("{subject} has no merge key"),
            Mode::ClientSide => "client-side apply never merges a custom resource's lists".into(),
            Mode::Update => "an update never merges".into(),
            _ => format!("a {mode} never merges lists"),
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
