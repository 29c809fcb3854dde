//! `fieldguide validate`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::json;

use super::output::remark;
use super::{Answer, Context, Failure, loading};
use crate::fieldpath;
use crate::query::validate::{Finding, Report, Severity, validate};
use crate::report::text::{count, span};
use crate::report::{manifest, theme};
use crate::value::{self, Input, Position, ReadError};

#[derive(clap::Args)]
pub struct Arguments {
    /// Manifests, or folders of them; - is stdin
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

pub fn run(context: &mut Context, arguments: &Arguments) -> Result<Answer, Failure> {
    let expand = |path: &PathBuf| match path.is_dir() {
        true => value::files_in(path, &["yaml", "yml", "json"]),
        false => vec![Ok(path.clone())],
    };
    let (mut findings, mut unread, mut without_schema) = (Vec::new(), Vec::new(), BTreeSet::new());
    let (mut objects, mut unchecked) = (0, BTreeSet::new());
    for file in arguments.files.iter().flat_map(expand) {
        let input = file.and_then(|file| Input::read(&file));
        match input.and_then(|input| Ok((check(context, &input, &mut unread)?, input.name))) {
            Ok((mut report, name)) => {
                findings.extend(report.findings.into_iter().map(|finding| (name.clone(), finding)));
                without_schema.append(&mut report.kinds_without_schema);
                objects += report.objects;
                unchecked.append(&mut report.unchecked);
            }
            Err(error) => unread.push(error),
        }
    }
    print(context, &findings)?;
    let kinds = Vec::from_iter(without_schema).join(", ");
    if !kinds.is_empty() {
        remark(
            "note",
            &format!("not checked, for lack of a schema: {kinds}. Give their CRDs with --schema"),
        );
    }
    if !unchecked.is_empty() {
        remark("note", &format!("not checked: {}", Vec::from_iter(unchecked).join("; ")));
    }
    let errors = findings.iter().filter(|(_, finding)| finding.severity == Severity::Error).count();
    if objects > 0 || unread.is_empty() {
        remark(
            "note",
            &format!("{} in {}", count(findings.len(), "problem"), count(objects, "object")),
        );
    }
    Failure::of_unread(unread)?;
    if !kinds.is_empty() && loading::has_skipped_files(context) {
        let message = format!("there is no schema for {kinds}");
        return Err(Failure::Undecided { message, hints: Vec::new() });
    }
    Ok(if errors > 0 { Answer::No } else { Answer::Yes })
}

/// An object whose schema failed to load is added to `unread`, and not blamed for its kind.
fn check(
    context: &Context,
    input: &Input,
    unread: &mut Vec<ReadError>,
) -> Result<Report, ReadError> {
    let mut report = validate(&context.schema, input)?;
    for error in loading::without_schema(context, input)? {
        report.findings.retain(|finding| Some(finding.position) != error.position);
        report.objects -= 1;
        unread.push(error);
    }
    Ok(report)
}

fn print(context: &mut Context, findings: &[(String, Finding)]) -> std::io::Result<()> {
    if context.wants_json() {
        let row = |(file, finding): &(String, Finding)| {
            let Finding { position: Position { line, column }, path, severity, reason, message } =
                finding;
            let (path, severity) = (fieldpath::show(path), severity.name());
            json!({"file": file, "line": line, "column": column, "path": path, "severity": severity, "reason": reason.name(), "message": message})
        };
        context.output.json(&findings.iter().map(row).collect())?;
    } else {
        let line = |(file, finding): &(String, Finding)| {
            let Position { line, column } = finding.position;
            let place = span(format!("{file}:{line}:{column}: "), theme::STRONG);
            let severity =
                span(format!("{}: ", finding.severity.name()), manifest::style(finding.severity));
            vec![
                place,
                severity,
                span(
                    format!("{}: {}", fieldpath::show(&finding.path), finding.message),
                    theme::PLAIN,
                ),
            ]
            .into()
        };
        context.output.lines(findings.iter().map(line))?;
    }
    context.output.flush()
}
