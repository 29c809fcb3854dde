//! `fieldguide compare`.

use std::path::Path;
use std::sync::Arc;

use clap_complete::ArgValueCompleter;
use serde_json::json;

use super::output::remark;
use super::{Answer, Context, Failure, loading, shell_files};
use crate::query::compare::{self, Difference};
use crate::query::describe::Facts;
use crate::report::{self, text};
use crate::schema::Schema;
use crate::source::{Base, SchemaFile, Source};

#[derive(clap::Args)]
pub struct Arguments {
    /// A bundled release, a file, a folder or `cluster`; or, with a PATH, an API version
    #[arg(add = ArgValueCompleter::new(shell_files::releases_or_files))]
    from: String,
    /// The same, for the other side
    #[arg(add = ArgValueCompleter::new(shell_files::releases_or_files))]
    to: String,
    /// Compare only this kind, type or field, and all that it reaches
    #[arg(add = ArgValueCompleter::new(shell_files::paths))]
    path: Option<String>,
}

/// One side: a source of its own, or an API version of the source that the flags name.
enum Side<'a> {
    Source(Arc<Schema>),
    Version(&'a str),
}

fn side<'a>(context: &Context, name: &'a str) -> Result<Side<'a>, Failure> {
    let is_file = name == "-" || Path::new(name).exists();
    let is_release = name.trim_start_matches('v').starts_with("1.") && !is_file;
    if !is_file && context.schema.kinds().iter().any(|kind| kind.api_version() == name) {
        return Ok(Side::Version(name));
    }
    let release = |name: Option<&str>| Base::Release(name.map(Into::into));
    let (base, files) = match name {
        "cluster" if !is_file => {
            let configure = || context.common.cluster.configure(None, false).map(Arc::new);
            (
                Base::Cluster(context.source.cluster().cloned().map_or_else(configure, Ok)?),
                Vec::new(),
            )
        }
        _ if is_release => (release(Some(name)), Vec::new()),
        _ => (release(context.common.release.as_deref()), vec![SchemaFile::open(Path::new(name))?]),
    };
    Ok(Side::Source(loading::load(&Source::new(base, files))?.schema))
}

fn differences(
    context: &Context,
    sides: &[Side; 2],
    path: Option<&str>,
) -> Result<Vec<Difference>, Failure> {
    let sides = sides.each_ref().map(|side| match side {
        Side::Source(schema) => (&**schema, context.common.api_version.as_deref()),
        Side::Version(version) => (&*context.schema, Some(*version)),
    });
    let Some(path) = path else {
        if sides.iter().any(|&(schema, _)| std::ptr::eq(schema, &*context.schema)) {
            return Err(Failure::usage("to compare two API versions, name the kind too"));
        }
        return Ok(compare::everything(sides[0].0, sides[1].0));
    };
    let found = sides
        .map(|(schema, version)| schema.find(path, version).map(|it| Facts::at(schema, it.place)));
    match found {
        [Err(_), Err(error)] => Err(Failure::lookup(sides[1].0, path, error)),
        [old, new] => Ok(compare::places(old.as_ref().ok(), new.as_ref().ok())),
    }
}

pub fn run(context: &mut Context, arguments: &Arguments) -> Result<Answer, Failure> {
    let sides = [side(context, &arguments.from)?, side(context, &arguments.to)?];
    let differences = differences(context, &sides, arguments.path.as_deref())?;
    if context.wants_json() {
        let row = |it: &Difference| json!({"change": it.change.name(), "type": it.ty, "field": it.field, "detail": it.detail});
        context.output.json(&differences.iter().map(row).collect())?;
    } else {
        context
            .output
            .lines(text::columns(differences.iter().map(report::compare::cells).collect()))?;
        context.output.flush()?;
        remark("note", &report::compare::tally(&differences));
    }
    Ok(Answer::Yes)
}
