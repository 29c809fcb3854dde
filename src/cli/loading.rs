//! The source that the flags describe, and loading it for a command.

use std::path::PathBuf;
use std::sync::Arc;

use super::args::Common;
use super::output::{progress, remark};
use super::{Context, Failure, cluster};
use crate::fieldpath;
use crate::schema::admission;
use crate::server::Server;
use crate::source::progress::{Progress, Stage};
use crate::source::{AdmissionSource, Base, LoadError, Loaded, SchemaFile, Source};
use crate::validation::{Reason, unknown_field};
use crate::value::{self, Input, ReadError};

/// Reads standard input and the kubeconfig, but nothing that takes long.
pub fn source(
    common: &Common,
    is_behind_screen: bool,
    gives_verdicts: bool,
) -> Result<Source, Failure> {
    let open =
        |files: &[PathBuf]| files.iter().map(|it| SchemaFile::open(it)).collect::<Result<_, _>>();
    let files = open(&common.schema)?;
    let admission = AdmissionSource {
        files: open(&common.admission)?,
        beside: Vec::new(),
        is_fetched: gives_verdicts,
        namespace: common.namespace.clone(),
    };
    let base = match (&common.release, common.cluster.name_a_cluster()) {
        (Some(_), true) => return Err(Failure::usage("give --release or a cluster, not both")),
        (None, is_named) if is_named || cluster::is_plugin() => {
            let cluster = common.cluster.configure(common.namespace.clone(), is_behind_screen)?;
            Base::Cluster(Arc::new(cluster))
        }
        (release, _) => Base::Release(release.clone()),
    };
    Ok(Source { admission, ..Source::new(base, files) })
}

/// Prints the warnings, and on a terminal how far a download has come.
pub fn load(source: &Source) -> Result<Loaded, LoadError> {
    let has_download = source.cluster().is_some();
    let show = move |text: &str| {
        if has_download {
            progress(text);
        }
    };
    // Until the server has answered, a credential plugin may have a question for the user.
    let loaded = source.load(&Progress::new(move |stage| {
        if !matches!(stage, Stage::Contacting(_)) {
            show(&stage.to_string());
        }
    }));
    show("");
    let mut loaded = loaded?;
    loaded.warnings.extend(flawed_policies(&loaded)?);
    loaded.warnings.iter().for_each(|warning| remark("warning", warning));
    Ok(loaded)
}

/// A cluster would refuse these, and here a misspelt field would only make them do less.
fn flawed_policies(loaded: &Loaded) -> Result<Vec<String>, ReadError> {
    let mut warnings = Vec::new();
    for (input, _) in loaded.source.admission.inputs()? {
        for object in input.objects()? {
            let [version, kind] = ["apiVersion", "kind"].map(|key| value::text(&object.value[key]));
            let Some(kind) =
                loaded.schema.kind(version, kind).filter(|it| it.group == admission::GROUP)
            else {
                continue;
            };
            for mut problem in
                Server::new(&loaded.schema).endpoint(kind.ty).review(&object.value).problems
            {
                if problem.reason == Reason::UnknownField {
                    problem = unknown_field(&loaded.schema, kind.ty, &problem.path);
                }
                warnings.push(
                    input
                        .error_in(&object, &fieldpath::names(&problem.path), problem.to_string())
                        .to_string(),
                );
            }
        }
    }
    Ok(warnings)
}

/// An error for each object in `input` whose schema the cluster failed to give.
pub fn without_schema(context: &Context, input: &Input) -> Result<Vec<ReadError>, ReadError> {
    let gaps = context.source.cluster().map(|cluster| cluster.gaps()).unwrap_or_default();
    let mut errors = Vec::new();
    if gaps.is_empty() || context.schema.is_from_files {
        return Ok(errors);
    }
    for object in input.objects()? {
        let [version, kind] = ["apiVersion", "kind"].map(|key| value::text(&object.value[key]));
        let is_known = context.schema.kind(version, kind).is_some();
        if let Some(gap) = gaps.iter().find(|gap| gap.affects(version, kind, is_known)) {
            let cause = format!("the schema of this {kind} failed to load; {gap}");
            errors.push(input.error_in(&object, &["apiVersion".into()], cause));
        }
    }
    Ok(errors)
}

/// Whether a file in one of the `--schema` folders failed to load. Any kind may have been in it.
pub fn has_skipped_files(context: &Context) -> bool {
    let gaps = context.source.cluster().map(|cluster| cluster.gaps()).unwrap_or_default();
    let is_gap = |skipped: &String| gaps.iter().any(|gap| gap.to_string() == *skipped);
    !context.schema.skipped.iter().all(is_gap)
}
