//! Compares fieldguide's answers with the server's, and counts.

use std::fmt;

use serde_json::Value;

use super::edit::Edit;
use crate::client::Answer;
use crate::support::verdict::{Fault, Verdict};
use crate::support::{comparable, differences};

#[derive(Default)]
pub struct Tally {
    refusals: usize,
    caught: usize,
    /// Refusals that depend on the cluster, and whose field the preview names as not checked.
    unchecked: usize,
    accepted: usize,
    false_alarms: usize,
    warnings: usize,
    warned: usize,
    /// Accepted edits whose stored object differs from the previewed one.
    misstored: usize,
    pub disagreements: Vec<String>,
}

fn cut(text: &str, most: usize) -> String {
    text.chars().take(most).collect()
}

/// Whether the preview said that it cannot judge a field that the server blames or that was edited.
fn is_disclaimed(preview: &Value, server: &Verdict, edit: &Edit) -> bool {
    let notes = preview["notes"].to_string();
    let mut named = notes.split('`').skip(1).step_by(2);
    let is_gated =
        preview["warnings"].to_string().contains("unless the cluster has the feature gate");
    is_gated || named.any(|name| server.says.contains(name) || edit.pointer.contains(name))
}

/// Where the stored object differs, apart from what the preview says that the server adds.
fn misstored(preview: &Value, stored: &Value) -> Vec<String> {
    const ADDED: [&str; 11] = [
        ".spec.clusterIP",
        "odePort",
        ".spec.selector",
        "controller-uid",
        "job-name",
        ".status.conditions[0].",
        ".lastPhaseTransitionTime",
        ".spec.username",
        ".spec.uid",
        ".spec.groups",
        ".spec.extra",
    ];
    let says_so = preview["notes"].to_string().contains("Not previewed");
    let is_added = |it: &str| {
        says_so
            && (it.ends_with("is missing") || it.ends_with("got null"))
            && ADDED.iter().any(|path| it.contains(path))
    };
    let mut found = differences(&comparable(stored), &comparable(&preview["object"]), "");
    // The server writes the status of these in its own time.
    let is_late = |it: &str| {
        (stored["kind"] == "FlowSchema" || stored["kind"] == "APIService") && it.contains("status")
    };
    let is_stamped = |it: &str| says_so && it.contains(".timeAdded");
    found.retain(|it| !is_added(it) && !is_late(it) && !is_stamped(it));
    found
}

impl Tally {
    /// `validation` is given for a new object.
    pub fn add(
        &mut self,
        case: &str,
        edit: &Edit,
        server: &Answer,
        preview: &Value,
        validation: Option<&Verdict>,
    ) {
        let (ours, theirs) = (Verdict::of_preview(preview), &server.verdict);
        let edited = [edit.pointer.clone()];
        let fault_of = |ours: &Verdict| Some((ours.fault(theirs, &edited)?, ours.says.clone()));
        // `validate` is as strict as `kubectl create`, which refuses a field that an apply drops unasked.
        let is_dropped = !theirs.refuses && preview["warnings"].to_string().contains("not-applied");
        let validation = validation.filter(|it| !is_dropped || !it.says.contains("unknown field"));
        let fault = fault_of(&ours).or_else(|| fault_of(validation?));
        let sort = fault.as_ref().map(|(sort, _)| *sort);
        if sort == Some(Fault::Missed) && is_disclaimed(preview, theirs, edit) {
            self.unchecked += 1;
            return;
        }
        let mut disagreement = fault.map(|(sort, says)| (format!("{sort:?}"), says));
        if theirs.refuses {
            self.refusals += 1;
            self.caught += usize::from(sort.is_none());
        } else {
            self.accepted += 1;
            self.false_alarms += usize::from(sort == Some(Fault::FalseAlarm));
            self.warnings += usize::from(theirs.warns);
            self.warned += usize::from(theirs.warns && sort.is_none());
            let found = if ours.refuses { Vec::new() } else { misstored(preview, &server.body) };
            self.misstored += usize::from(!found.is_empty());
            if !found.is_empty() {
                disagreement.get_or_insert(("Misstored".into(), found.join("; ")));
            } else if ours.warns && !theirs.warns {
                disagreement.get_or_insert(("FalseWarning".into(), ours.says));
            }
        }
        if let Some((sort, says)) = disagreement {
            let value = edit.value.as_ref().map_or("removed".into(), Value::to_string);
            self.disagreements.push(format!(
                "{sort} {case} {} = {}\n    ours:   {}\n    server: {}",
                edit.pointer,
                cut(&value, 300),
                cut(&says, 400),
                cut(&theirs.says, 600),
            ));
        }
    }

    /// The figures that the manual promises.
    pub fn meets_targets(&self, percent_caught: usize) -> bool {
        self.caught * 100 >= self.refusals * percent_caught
            && (self.false_alarms + self.misstored) * 1000 <= self.accepted * 2
            && self.warned * 100 >= self.warnings * 80
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            refusals,
            caught,
            unchecked,
            accepted,
            false_alarms,
            warnings,
            warned,
            misstored,
            ..
        } = self;
        write!(
            f,
            "caught {caught}/{refusals} refusals, and named {unchecked} more as not checked; of {accepted} accepted \
             edits refused {false_alarms} and stored {misstored} otherwise; gave {warned}/{warnings} warnings"
        )
    }
}
