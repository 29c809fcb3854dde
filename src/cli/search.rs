//! `fieldguide search`.

use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;

use serde_json::json;

use super::{Answer, Context, Failure};
use crate::query::search::{Hit, Index, Within};
use crate::report::{field, text, theme};

#[derive(clap::Args)]
pub struct Arguments {
    /// Words, a path or an error line; with filters such as is:atomic, type:Probe, since:1.33
    #[arg(required = true)]
    query: Vec<String>,
    /// The most hits to print
    #[arg(long, value_name = "N", default_value = "20")]
    limit: NonZeroUsize,
}

pub fn run(context: &mut Context, arguments: &Arguments) -> Result<Answer, Failure> {
    let (schema, query) = (&context.schema, arguments.query.join(" "));
    // The process ends soon, and freeing the index piece by piece would only delay that.
    let index = ManuallyDrop::new(Index::within(schema, context.common.api_version.as_deref()));
    let hits =
        index.search(schema, &query, Within::All, arguments.limit.get()).map_err(Failure::usage)?;
    let version = |hit: &Hit| schema.api_version(hit.place.root);
    if context.wants_json() {
        let row = |hit: &Hit| json!({"path": schema.path(&hit.place), "apiVersion": version(hit), "why": hit.why(schema)});
        context.output.json(&hits.iter().map(row).collect())?;
    } else {
        let row = |hit: &Hit| {
            let more =
                (hit.elsewhere > 0).then(|| format!("+{}", text::count(hit.elsewhere, "place")));
            [
                field::hit(schema, hit, usize::MAX),
                text::line(schema.node_at(&hit.place).label(), theme::TYPE),
                text::line(version(hit).unwrap_or_default(), theme::FAINT),
                text::line(more.unwrap_or_default(), theme::FAINT),
                text::line(hit.why(schema).unwrap_or_default(), theme::PLAIN),
            ]
        };
        context.output.lines(text::columns(hits.iter().map(row).collect()))?;
    }
    if hits.is_empty() {
        return Err(Failure::not_found(format!("nothing matches `{query}`")));
    }
    Ok(Answer::Yes)
}
