//! `fieldguide compare`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap_complete::ArgValueCompleter;
use serde_json::json;

use super::output::remark;
use super::{Answer, Context, Failure, loading, shell_files};
use crate::query::compare::{self, Difference};
use crate::query::describe::Facts;
use crate::query::repository::{Repository, excuse};
use crate::query::upgrade::{self, Impact, Weight};
use crate::report::{self, text};
use crate::schema::Schema;
use crate::source::{Base, SchemaFile, Source};
use crate::value::Value;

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
    /// List only what touches these manifests, with what breaks first
    #[arg(long = "for", value_name = "FILE|DIR", conflicts_with = "path")]
    pub manifests: Vec<PathBuf>,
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
    if !arguments.manifests.is_empty() {
        return for_manifests(context, &sides, &arguments.manifests);
    }
    let differences = differences(context, &sides, arguments.path.as_deref())?;
    if context.wants_json() {
        context.output.json(&differences.iter().map(row).collect())?;
    } else {
        context.output.lines(text::columns(
            differences.iter().filter(|it| !it.is_folded).map(report::compare::cells).collect(),
        ))?;
        context.output.flush()?;
        remark("note", &report::compare::tally(&differences));
    }
    Ok(Answer::Yes)
}

fn row(difference: &Difference) -> Value {
    let Difference { change, ty, field, detail, .. } = difference;
    json!({"change": change.name(), "type": ty, "field": field, "detail": detail})
}

fn for_manifests(
    context: &mut Context,
    sides: &[Side; 2],
    paths: &[PathBuf],
) -> Result<Answer, Failure> {
    let [Side::Source(old), Side::Source(new)] = sides else {
        return Err(Failure::usage("--for compares two sources, not two API versions"));
    };
    let mut repository = Repository::gather(paths, &Default::default());
    let mut impacts = Vec::new();
    for file in &repository.files {
        match upgrade::impacts(old, new, file) {
            Ok(found) => impacts.extend(found),
            Err(error) if file.setting.is_found && excuse(&file.input, &error).is_some() => {}
            Err(error) => repository.unread.push(error),
        }
    }
    impacts.sort_by_key(|it| (it.weight, it.release.unwrap_or(u32::MAX)));
    if context.wants_json() {
        let placed = |it: &Impact| {
            let mut row = row(&it.difference);
            (row["file"], row["line"]) = (it.file.as_str().into(), it.position.line.into());
            row["breaks"] = (it.weight == Weight::Breaks).into();
            row
        };
        context.output.json(&impacts.iter().map(placed).collect())?;
    } else {
        context
            .output
            .lines(text::columns(impacts.iter().map(report::compare::impact).collect()))?;
    }
    context.output.flush()?;
    let breaks = impacts.iter().filter(|it| it.weight == Weight::Breaks).count();
    let (all, files) =
        (text::count(impacts.len(), "difference"), text::count(repository.files.len(), "file"));
    remark("note", &format!("{all} in {files}, of which {breaks} would be refused"));
    Failure::of_unread(repository.unread)?;
    Ok(Answer::Yes)
}
