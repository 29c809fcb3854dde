//! `fieldguide snippet`.

use clap_complete::ArgValueCompleter;
use serde_json::json;

use super::output::remark;
use super::{Answer, Context, Failure};
use crate::clipboard::{self, Route};
use crate::query::draft::{Draft, Mark};
use crate::query::snippet::{Format, snippet};
use crate::query::validate::{Severity, validate};
use crate::schema::{Found, path};
use crate::tty;
use crate::value::Input;

#[derive(clap::Args)]
pub struct Arguments {
    /// The fields. Those of one kind share a document
    #[arg(required = true, value_name = "PATH", add = ArgValueCompleter::new(super::shell_files::paths))]
    paths: Vec<String>,
    /// Give a field a value. PATH is from the object's root: spec.ports[1].port=443.
    /// metadata.name also names the object's labels, containers and the like
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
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
    for setting in &arguments.set {
        for mark in marks(context, &fields, setting)? {
            draft.set(&context.schema, mark);
        }
    }
    let destination = super::destination(&context.common, &context.source);
    let text = snippet(&context.schema, &draft, arguments.format, &destination)
        .map_err(Failure::not_found)?;
    if context.wants_json() {
        context.output.json(&json!({"snippet": text}))?;
    } else {
        context.output.text(&text)?;
    }
    if arguments.complete {
        context.output.flush()?;
        for finding in
            validate(&context.schema, &Input::new("snippet", text.as_str()), &Default::default())?
                .findings
        {
            if finding.severity == Severity::Error
                && context.schema.kind_of(fields[0].place.root).is_some()
            {
                remark("warning", &format!("the server would refuse {}", finding.sentence()));
            }
        }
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

/// What `--set` asks for, in each of the snippet's kinds that has the field.
fn marks(context: &Context, fields: &[Found], setting: &str) -> Result<Vec<Mark>, Failure> {
    let (path, typed) = path::split_setting(setting)
        .ok_or_else(|| Failure::usage("--set takes PATH=VALUE, as in spec.replicas=3"))?;
    let (mut marks, mut failure) = (Vec::new(), None);
    for root in fields.iter().map(|it| it.place.root) {
        match context.schema.find_below(root, path) {
            Ok(found) => marks.push(
                Mark::typed(&context.schema, found, typed)
                    .map_err(|cause| Failure::usage(format!("--set {path}: {cause}")))?,
            ),
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    match failure.filter(|_| marks.is_empty()) {
        Some(error) => Err(Failure::lookup(&context.schema, path, error)),
        None => Ok(marks),
    }
}
