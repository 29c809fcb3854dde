//! `fieldguide snippet`.

use clap_complete::ArgValueCompleter;
use serde_json::json;

use super::output::remark;
use super::{Answer, Context, Failure};
use crate::clipboard::{self, Route};
use crate::query::draft::Draft;
use crate::query::snippet::{Format, snippet};
use crate::tty;

#[derive(clap::Args)]
pub struct Arguments {
    /// The fields. Those of one kind share a document
    #[arg(required = true, value_name = "PATH", add = ArgValueCompleter::new(super::shell_files::paths))]
    paths: Vec<String>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Make it a whole manifest
    #[arg(long)]
    complete: bool,
    /// Put each field's description above it
    #[arg(long)]
    comments: bool,
    /// Also copy it to the clipboard
    #[arg(long)]
    copy: bool,
}

pub fn run(context: &mut Context, arguments: &Arguments) -> Result<Answer, Failure> {
    let fields = arguments.paths.iter().map(|path| context.find(path));
    let fields = fields.collect::<Result<Vec<_>, _>>()?;
    if (arguments.complete || arguments.comments) && arguments.format != Format::Yaml {
        return Err(Failure::usage("--complete and --comments go with --format yaml"));
    }
    let mut draft = Draft::of(&fields);
    (draft.is_complete, draft.has_comments) = (arguments.complete, arguments.comments);
    let destination = super::destination(&context.common, &context.source);
    let text = snippet(&context.schema, &draft, arguments.format, &destination)
        .map_err(Failure::not_found)?;
    if context.wants_json() {
        context.output.json(&json!({"snippet": text}))?;
    } else {
        context.output.text(&text)?;
    }
    if arguments.copy {
        context.output.flush()?;
        let sent = |route: &Route| {
            *route != Route::Terminal
                || tty::open().and_then(|mut it| clipboard::osc52(&mut it, &text)).is_ok()
        };
        match clipboard::copy(&text).filter(sent) {
            Some(route) => remark("note", &format!("copied {}", route.phrase())),
            None => remark(
                "warning",
                "not copied: no clipboard is within reach, so select the text by hand",
            ),
        }
    }
    Ok(Answer::Yes)
}
