//! Problems in each output format. Whatever a file holds stays text in all of them.

use std::io;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::Checked;
use crate::cli::Context;
use crate::cli::args::OutputFormat;
use crate::fieldpath;
use crate::query::validate::{Finding, Severity};
use crate::report::text::{Line, pasteable, span};
use crate::report::{manifest, theme};
use crate::value::{Position, ReadError, Value};

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// The rule that a file breaks by not being readable.
const UNREADABLE: &str = "Unreadable";

/// A problem, or a file that could not be read.
struct Row<'r> {
    file: &'r str,
    position: Position,
    severity: Severity,
    rule: &'static str,
    message: String,
}

pub fn print(
    context: &mut Context,
    checked: &[Checked],
    unread: &[ReadError],
    is_strict: bool,
) -> io::Result<()> {
    let findings = || {
        checked
            .iter()
            .flat_map(|(file, findings)| findings.iter().map(move |it| (file.as_str(), it)))
    };
    let rows = || {
        let found = findings().map(|(file, it)| Row {
            file,
            position: it.position,
            severity: it.severity,
            rule: it.reason.name(),
            message: it.sentence(),
        });
        found.chain(unread.iter().map(|error| Row {
            file: &error.file,
            position: error.position.unwrap_or(Position { line: 1, column: 1 }),
            severity: Severity::Error,
            rule: UNREADABLE,
            message: error.cause.clone(),
        }))
    };
    let output = &mut context.output;
    match context.common.output {
        OutputFormat::Json => output.json(&findings().map(json_row).collect()),
        OutputFormat::Github => rows().try_for_each(|row| output.text(&annotation(&row))),
        OutputFormat::Sarif => output.json(&sarif(&rows().collect::<Vec<_>>())),
        OutputFormat::Junit => output.text(&junit(checked, &rows().collect::<Vec<_>>(), is_strict)),
        OutputFormat::Text | OutputFormat::Yaml => output.lines(findings().map(line)),
    }
}

fn line((file, finding): (&str, &Finding)) -> Line {
    let Position { line, column } = finding.position;
    let place = span(format!("{file}:{line}:{column}: "), theme::STRONG);
    let severity =
        span(format!("{}: ", finding.severity.name()), manifest::style(finding.severity));
    vec![place, severity, span(finding.sentence(), theme::PLAIN)].into()
}

fn json_row((file, finding): (&str, &Finding)) -> Value {
    json!({
        "file": file,
        "line": finding.position.line,
        "column": finding.position.column,
        "path": fieldpath::show(&finding.path),
        "severity": finding.severity.name(),
        "reason": finding.reason.name(),
        "message": finding.message,
    })
}

/// As a repository names it.
fn relative(file: &str) -> String {
    file.replace(std::path::MAIN_SEPARATOR, "/").trim_start_matches("./").into()
}

/// A workflow command of GitHub Actions.
fn annotation(row: &Row) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let file = data(&relative(row.file)).replace(':', "%3A").replace(',', "%2C");
    let (Position { line, column }, level) = (row.position, row.severity.name());
    format!(
        "::{level} file={file},line={line},col={column},title={}::{}",
        row.rule,
        data(&row.message)
    )
}

fn sarif(rows: &[Row]) -> Value {
    let mut rules: Vec<_> = rows.iter().map(|row| row.rule).collect();
    rules.sort_unstable();
    rules.dedup();
    let result = |row: &Row| {
        let uri = utf8_percent_encode(&relative(row.file), IN_PATH).to_string();
        let region = json!({"startLine": row.position.line, "startColumn": row.position.column});
        json!({
            "ruleId": row.rule,
            "level": row.severity.name(),
            // A message's `[text](target)` would be a link.
            "message": {"text": row.message.replace("](", r"\](")},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        })
    };
    let driver = json!({
        "name": "fieldguide",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.iter().map(|id| json!({"id": id})).collect::<Value>(),
    });
    let results: Value = rows.iter().map(result).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}],
    })
}

fn xml(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\n', "&#10;")];
    entities.iter().fold(pasteable(text), |text, (sign, entity)| text.replace(*sign, entity))
}

/// One test case for each file.
fn junit(checked: &[Checked], rows: &[Row], is_strict: bool) -> String {
    let clean = checked.iter().filter(|(_, findings)| findings.is_empty());
    let clean = clean.map(|(file, _)| (file.as_str(), &[][..]));
    let (mut cases, mut tests, mut failures, mut errors) = (String::new(), 0, 0, 0);
    for (file, rows) in
        rows.chunk_by(|left, right| left.file == right.file).map(|it| (it[0].file, it)).chain(clean)
    {
        let line = |row: &Row| {
            format!(
                "{file}:{}:{}: {}: {}",
                row.position.line,
                row.position.column,
                row.severity.name(),
                row.message
            )
        };
        let text = xml(&rows.iter().map(line).collect::<Vec<_>>().join("\n"));
        let body = match rows.iter().find(|it| is_strict || it.severity == Severity::Error) {
            Some(row) => {
                let (tag, count) = if row.rule == UNREADABLE {
                    ("error", &mut errors)
                } else {
                    ("failure", &mut failures)
                };
                *count += 1;
                format!(
                    r#"<{tag} type="{}" message="{}">{text}</{tag}>"#,
                    row.rule,
                    xml(&row.message)
                )
            }
            None if rows.is_empty() => String::new(),
            None => format!("<system-out>{text}</system-out>"),
        };
        tests += 1;
        cases += &format!(
            "    <testcase classname=\"fieldguide\" name=\"{0}\" file=\"{0}\">{body}</testcase>\n",
            xml(&relative(file))
        );
    }
    let counts =
        format!(r#"name="fieldguide" tests="{tests}" failures="{failures}" errors="{errors}""#);
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite {counts}>\n{cases}  </testsuite>\n</testsuites>"
    )
}
