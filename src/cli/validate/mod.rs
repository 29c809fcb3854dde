//! `fieldguide validate`.

mod formats;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::output::{progress, remark};
use super::{Answer, Context, Failure, loading};
use crate::query::repository::{File, Repository, Verdict};
use crate::query::validate::{Finding, Report, Severity};
use crate::report::text::count;
use crate::value::{Exclusions, ReadError};

/// A shorter run shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Manifests, or folders of them; - is stdin
    #[arg(required = true, value_name = "FILE|DIR")]
    pub files: Vec<PathBuf>,
    /// Check what `kubectl kustomize` makes of each folder
    #[arg(short, long)]
    pub kustomize: bool,
    /// Leave out what this pattern names in a folder, as in a .gitignore
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Warnings, and kinds with no schema, give exit status 1 too
    #[arg(long)]
    pub strict: bool,
}

impl Arguments {
    pub fn gather(&self) -> Result<Repository, Failure> {
        let exclude = Exclusions::new(&self.exclude)
            .map_err(|error| Failure::usage(format!("--exclude: {error}")))?;
        Ok(match self.kustomize {
            true => Repository::render(&self.files),
            false => Repository::gather(&self.files, &exclude),
        })
    }
}

/// A file's name, and its problems.
type Checked = (String, Vec<Finding>);

pub fn run(
    context: &mut Context,
    arguments: &Arguments,
    mut repository: Repository,
) -> Result<Answer, Failure> {
    let files = std::mem::take(&mut repository.files);
    let (mut checked, mut total) = (Vec::<Checked>::new(), Report::default());
    for (file, verdict) in files.iter().zip(verdicts(context, &files)) {
        match verdict {
            Verdict::Read(mut report) => {
                spare_schemaless(context, file, &mut report, &mut repository.unread)?;
                checked.push((file.input.name.clone(), std::mem::take(&mut report.findings)));
                total.absorb(report);
            }
            Verdict::Skipped(skip) => repository.skip(skip),
            Verdict::Unread(error) => repository.unread.push(error),
        }
    }
    formats::print(context, &checked, &repository.unread, arguments.strict)?;
    context.output.flush()?;
    super::note_skipped(&repository);
    let patches = files.iter().filter(|it| it.setting.is_partial).count();
    if patches > 0 {
        remark(
            "note",
            &format!(
                "checked in part: {}; -k checks what kustomize renders",
                count(patches, "patch file")
            ),
        );
    }
    let kinds = Vec::from_iter(total.kinds_without_schema).join(", ");
    if !kinds.is_empty() {
        remark(
            "note",
            &format!("not checked, for lack of a schema: {kinds}. Give their CRDs with --schema"),
        );
    }
    if !total.unchecked.is_empty() {
        remark("note", &format!("not checked: {}", Vec::from_iter(total.unchecked).join("; ")));
    }
    let mut findings = checked.iter().flat_map(|(_, findings)| findings);
    if total.objects > 0 || repository.unread.is_empty() {
        remark(
            "note",
            &format!(
                "{} in {}",
                count(findings.clone().count(), "problem"),
                count(total.objects, "object")
            ),
        );
    }
    Failure::of_unread(repository.unread)?;
    if !kinds.is_empty() && loading::has_skipped_files(context) {
        let message = format!("there is no schema for {kinds}");
        return Err(Failure::Undecided { message, hints: Vec::new() });
    }
    let fails = findings.any(|it| arguments.strict || it.severity == Severity::Error)
        || arguments.strict && !kinds.is_empty();
    // The process ends soon, and freeing each file would only delay that.
    std::mem::forget(files);
    Ok(if fails { Answer::No } else { Answer::Yes })
}

fn verdicts(context: &Context, files: &[File]) -> Vec<Verdict<Report>> {
    let (schema, start, done) = (&*context.schema, Instant::now(), AtomicUsize::new(0));
    // One file is not worth starting threads for.
    if let [only] = files {
        return vec![only.validate(schema)];
    }
    let check = |file: &File| {
        let done = done.fetch_add(1, Ordering::Relaxed);
        if done.is_multiple_of(files.len().div_ceil(100)) && start.elapsed() > PATIENCE {
            progress(&format!("Checking file {} of {}…", done + 1, files.len()));
        }
        file.validate(schema)
    };
    let verdicts = files.par_iter().map(check).collect();
    if start.elapsed() > PATIENCE {
        progress("");
    }
    verdicts
}

/// An object whose schema failed to load is added to `unread`, and not blamed for its kind.
fn spare_schemaless(
    context: &Context,
    file: &File,
    report: &mut Report,
    unread: &mut Vec<ReadError>,
) -> Result<(), ReadError> {
    for error in loading::without_schema(context, &file.input)? {
        report.findings.retain(|finding| Some(finding.position) != error.position);
        report.objects = report.objects.saturating_sub(1);
        unread.push(error);
    }
    Ok(())
}
