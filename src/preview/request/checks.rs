//! What a request is refused for before and after its merge, and what it cannot be checked for.

use super::{Record, Request};
use crate::fieldpath;
use crate::preview::{Mode, Subresource};
use crate::schema::measured;
use crate::server::Stored;
use crate::validation::{Problem, Reason};
use crate::value::Value;

const MAX_MANAGER_BYTES: usize = 128;

fn is_printable(c: char) -> bool {
    let is_invisible =
        matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}');
    c == ' ' || !(c.is_control() || c.is_whitespace() || is_invisible)
}

impl Request<'_> {
    pub(super) fn check_endpoint(&self) -> Result<(), Problem> {
        let (target, mode) = (&self.pair.target, self.options.mode);
        let manager = &self.writer.manager.name;
        Err(Problem::bad_request(match self.options.subresource {
            Some(Subresource::Status) if !self.endpoint.has_status() => {
                format!("{} has no status subresource", target.kind)
            }
            Some(Subresource::Scale) if self.endpoint.replicas_path().is_none() => {
                format!(
                    "{} has no scale subresource that {} knows of",
                    target.kind,
                    self.schema.name()
                )
            }
            _ if manager.len() > MAX_MANAGER_BYTES || !manager.chars().all(is_printable) => {
                format!(
                    "a field manager's name is at most {MAX_MANAGER_BYTES} bytes of printable text"
                )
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
            let is_named = metadata["name"].as_str().is_some_and(|name| !name.is_empty());
            // With neither, validation names what is missing.
            if is_named || metadata["generateName"].is_null() || self.options.mode == Mode::Update {
                return Ok(());
            }
            let rule = "required by an apply, which cannot use generateName";
            let problem =
                Problem::new(&fieldpath::fields(&["metadata", "name"]), Reason::Required, rule);
            return Err(problem.mend("use kubectl create (--as update), or give it a name"));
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

    /// Says what the server may still add or refuse.
    pub(super) fn note_limits(&self, stored: Stored, record: &mut Record) {
        let Some(kind) = self.endpoint.kind else { return };
        let mut added = Vec::from_iter(stored.unknowable.map(String::from));
        if !self.endpoint.knows_defaults() {
            added.push(format!("the defaults of {}", kind.name));
        }
        let mut unchecked = stored.findings.unchecked;
        unchecked.push(match &self.schema.admission {
            Some(admission) if admission.knows_webhooks() => "quotas and limit ranges".into(),
            Some(_) => "the cluster's webhooks and other policies".into(),
            None => "the cluster's webhooks and policies".into(),
        });
        let mut note = format!("Not checked: {}.", unchecked.join("; "));
        if !added.is_empty() {
            note += &format!(" Not previewed: {}.", added.join("; "));
        }
        let measured = measured::release_for(self.schema.server_release());
        if !kind.custom && self.schema.release != Some(measured) {
            note += &format!(" Defaults are those of 1.{measured}.");
        }
        record.notes.push(note);
    }
}
