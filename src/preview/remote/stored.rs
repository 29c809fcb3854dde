//! Whether a server has stored what was sent to it as a dry run.

use super::differences::differences;
use crate::fieldpath::{self, Step};
use crate::preview::pairing::Target;
use crate::preview::{Preview, Subresource};
use crate::schema::Schema;
use crate::source::cluster::{Cluster, ClusterError};
use crate::value::{self, Value};

/// A dry run that changed the cluster.
#[derive(Debug, Clone, thiserror::Error)]
#[error(
    "the server ignored dryRun=All, and stored the {mode} of {target}: {effect}. Nothing more was sent"
)]
pub struct Stored {
    target: Target,
    mode: &'static str,
    /// It names paths, and no values.
    effect: String,
}

/// Reads the object again. `before` is what it was, and `answer` what the dry run made of it.
pub(super) fn check(
    cluster: &Cluster,
    schema: &Schema,
    preview: &Preview,
    before: Option<&Value>,
    answer: &Value,
) -> Result<Option<Stored>, ClusterError> {
    let mut target = preview.target.clone();
    if target.name.is_empty() {
        target.name = value::text(&answer["metadata"]["name"]).into();
    }
    // Such as a TokenReview, which no server keeps.
    if target.name.is_empty() {
        return Ok(None);
    }
    let effect = match (before, cluster.object(&target.address(schema)?)?) {
        (_, None) => return Ok(None),
        (None, Some(_)) => "it now exists".into(),
        (Some(before), Some(after)) => {
            // Others write too, to the status above all. Only what the answer holds is ours.
            let is_status = preview.options.subresource == Some(Subresource::Status);
            let answered = differences(schema, &target, before, answer);
            let mut stored = differences(schema, &target, before, &after);
            stored.retain(|it| {
                answered.contains(it)
                    && (it.path.first() == Some(&Step::field("status"))) == is_status
            });
            let effects = stored.iter().map(|it| match (&it.preview, &it.server) {
                (None, _) => format!("{} was added", fieldpath::show(&it.path)),
                (_, None) => format!("{} was removed", fieldpath::show(&it.path)),
                _ => format!("{} was changed", fieldpath::show(&it.path)),
            });
            effects.collect::<Vec<_>>().join(", ")
        }
    };
    let mode = preview.options.mode.title();
    Ok((!effect.is_empty()).then_some(Stored { target, mode, effect }))
}
