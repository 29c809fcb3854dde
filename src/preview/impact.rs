//! What a change comes to, in a word: for the table of a whole deploy.

use rayon::prelude::*;

use super::pairing::{Pair, Target};
use super::request::Record;
use super::session::Session;
use super::{Options, Outcome, Preview, helm};
use crate::merge::Conflict;
use crate::validation::Problem;
use crate::value::{self, ReadError, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Create,
    Change,
    None,
    Delete,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Change => "change",
            Self::None => "none",
            Self::Delete => "delete",
        }
    }

    /// For a change that is refused, what it is meant to do.
    pub(super) fn of(pair: &Pair, outcome: Outcome, record: &Record) -> Self {
        match pair.live {
            None => Self::Create,
            Some(_) if outcome == Outcome::Applied && record.live == record.result => Self::None,
            Some(_) => Self::Change,
        }
    }

    /// For an object that only the last release has; and why, if it stays.
    pub(super) fn of_removed(pair: &Pair, options: &Options) -> (Self, Option<&'static str>) {
        match &pair.live {
            None => (Self::None, Some("It left the manifests, and is already gone.")),
            Some(live) if options.helm.is_some() && helm::is_kept(live) => (
                Self::None,
                Some("It left the chart, but its resource policy keeps it in the cluster."),
            ),
            Some(_) if options.helm.is_some() => (Self::Delete, None),
            Some(_) => {
                (Self::Delete, Some("kubectl deletes what left the manifests only with --prune."))
            }
        }
    }
}

/// Whether running pods are replaced, or their containers started again.
pub(super) fn restarts_pods(target: &Target, live: &Value, result: &Value) -> bool {
    let (before, after) = (&live["spec"], &result["spec"]);
    let images = |spec: &Value| {
        value::items(&spec["containers"]).iter().map(|it| it["image"].clone()).collect::<Vec<_>>()
    };
    let has_pods = before["replicas"] != 0 && after["replicas"] != 0;
    let strategy = &after["updateStrategy"];
    let is_held = after["paused"] == true
        || strategy["type"] == "OnDelete"
        || strategy["rollingUpdate"]["partition"]
            .as_i64()
            .is_some_and(|it| Some(it) >= after["replicas"].as_i64());
    match (target.group.as_str(), target.kind.as_str()) {
        ("", "Pod") => images(before) != images(after),
        ("apps" | "extensions", "Deployment" | "StatefulSet" | "DaemonSet") => {
            has_pods && !is_held && before["template"] != after["template"]
        }
        _ => false,
    }
}

/// A preview without its object.
#[derive(Debug, Clone)]
pub struct Brief {
    pub target: Target,
    pub outcome: Outcome,
    pub action: Action,
    pub restarts_pods: bool,
    pub conflicts: Vec<Conflict>,
    pub errors: Vec<Problem>,
    pub server_warnings: Vec<Problem>,
    pub notes: Vec<String>,
    pub is_removed: bool,
}

impl Session {
    pub fn briefs(
        &self,
        pairs: &[Result<Pair, ReadError>],
        now: jiff::Timestamp,
    ) -> Vec<Result<Brief, ReadError>> {
        let brief = |pair: &Result<Pair, ReadError>| {
            let pair = pair.as_ref().map_err(ReadError::clone)?;
            let Preview {
                target,
                outcome,
                action,
                restarts_pods,
                conflicts,
                errors,
                server_warnings,
                notes,
                ..
            } = self.preview(pair, now);
            Ok(Brief {
                target,
                outcome,
                action,
                restarts_pods,
                conflicts,
                errors,
                server_warnings,
                notes,
                is_removed: pair.is_removed,
            })
        };
        pairs.par_iter().map(brief).collect()
    }
}
