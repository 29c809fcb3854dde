//! What a request is refused for before and after its merge, and what it cannot be checked for.

use super::{Record, Request};
use crate::fieldpath;
use crate::preview::{Mode, Subresource};
use crate::schema::{measured, minor_number};
use crate::validation::{Problem, Reason};
use crate::value::Value;

impl Request<'_> {
    pub(super) fn check_endpoint(&self) -> Result<(), Problem> {
        let (target, mode) = (&self.pair.target, self.options.mode);
        let spec = self.endpoint.root.field("spec");
        let scales = spec.is_some_and(|spec| spec.field("replicas").is_some());
        Err(Problem::bad_request(match self.options.subresource {
            Some(Subresource::Status) if !self.endpoint.has_status() => {
                format!("{} has no status subresource", target.kind)
            }
            Some(Subresource::Scale) if !scales => {
                format!("{} has no spec.replicas to scale", target.kind)
            }
            Some(_) if mode == Mode::ClientSide => {
                "client-side apply cannot write a subresource".into()
            }
            subresource
                if self.pair.live.is_none() && (mode.is_patch() || subresource.is_some()) =>
            {
                format!("{target} does not exist, and this cannot create it; give it with --live")
            }
            _ if matches!(mode, Mode::Strategic | Mode::ClientSide)
                && !self.schema.graph().has_patch_rules
                && !self.endpoint.is_custom() =>
            {
                format!("{} does not say how a {} merges", self.schema.title, mode.title())
            }
            _ if mode == Mode::Strategic && self.endpoint.is_custom() => {
                "custom resources take no strategic merge patch; use a JSON merge patch".into()
            }
            _ => return Ok(()),
        }))
    }

    /// The result has to be the object that the request is for, and based on its latest version.
    pub(super) fn check_identity(&self, object: &Value, record: &Record) -> Result<(), Problem> {
        let refuse = |keys: &[&str], cause: &str| {
            Err(Problem::new(&fieldpath::fields(keys), Reason::Invalid, cause))
        };
        let metadata = &object["metadata"];
        if self.endpoint.kind.is_none() {
            return Ok(());
        }
        if !metadata.is_object() {
            return refuse(&["metadata"], "expected a map");
        }
        let Some(live) = &record.live else {
            let generates =
                self.options.mode == Mode::Update && metadata["generateName"].is_string();
            return match metadata["name"].is_string() || generates {
                true => Ok(()),
                false => refuse(&["metadata", "name"], "required, but missing"),
            };
        };
        if let Some(key) = ["apiVersion", "kind"].into_iter().find(|key| object[key] != live[key]) {
            return refuse(&[key], "this cannot be changed");
        }
        let differs = |key: &str| {
            let sides = metadata.get(key).zip(live["metadata"].get(key));
            sides.is_some_and(|(new, old)| new != old)
        };
        match ["name", "namespace", "uid"].into_iter().find(|key| differs(key)) {
            Some(key) => refuse(&["metadata", key], "this cannot be changed"),
            None if differs("resourceVersion") => refuse(
                &["metadata", "resourceVersion"],
                "the object has been modified since this copy was taken; remove the field, or start again",
            ),
            None => Ok(()),
        }
    }

    /// Says in one line what the server may still do or refuse.
    pub(super) fn note_limits(&self, unknowable: Option<&str>, record: &mut Record) {
        let Some(kind) = self.endpoint.kind else { return };
        let defaults = format!("the defaults of {}", kind.name);
        let mut limits = Vec::from_iter(unknowable);
        limits.extend((!self.endpoint.knows_defaults()).then_some(defaults.as_str()));
        limits.push("admission");
        let checks = if kind.custom { "CEL rules" } else { "hand-written validation" };
        let mut note = format!("Not previewed: {} and {checks}.", limits.join(", "));
        if !kind.custom && self.schema.release != minor_number(measured::RELEASE) {
            note += &format!(" Defaults are those of {}.", measured::RELEASE);
        }
        record.notes.push(note);
    }
}
