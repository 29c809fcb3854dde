//! The problems of a file of manifests, each at its line.

mod deprecated;
mod kinds;
mod setting;

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

pub use kinds::is_manifest;
pub use setting::Setting;

use crate::fieldpath::{self, Path, Step, within};
use crate::schema::{Kind, Schema, history};
use crate::server::Server;
use crate::validation::{self, Problem, Reason};
use crate::value::secret::Secrecy;
use crate::value::{self, Document, Input, Outline, Position, ReadError, Value};

/// Past this many problems in one object, nobody reads the advice, and finding it takes time.
const MAX_ADVISED: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub position: Position,
    /// The bytes to point at: the value if that is at fault and short, and else its key.
    pub span: Range<usize>,
    pub path: Path,
    pub severity: Severity,
    pub reason: Reason,
    pub message: String,
    /// What is likely to set it right, in place of `span`.
    pub fix: Option<String>,
}

impl Finding {
    /// With its path.
    pub fn sentence(&self) -> String {
        match self.path.is_empty() && self.reason == Reason::BadRequest {
            true => self.message.clone(),
            false => format!("{}: {}", fieldpath::show(&self.path), self.message),
        }
    }
}

#[derive(Debug, Default)]
pub struct Report {
    /// In the order of the file.
    pub findings: Vec<Finding>,
    pub objects: usize,
    /// That of the first object.
    pub first_kind: Option<String>,
    /// As `apiVersion Kind`.
    pub kinds_without_schema: BTreeSet<String>,
    /// What the server's verdict also depends on.
    pub unchecked: BTreeSet<String>,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|it| it.severity == severity).count()
    }

    pub fn absorb(&mut self, mut other: Self) {
        self.findings.append(&mut other.findings);
        self.objects += other.objects;
        self.first_kind = self.first_kind.take().or(other.first_kind);
        self.kinds_without_schema.extend(other.kinds_without_schema);
        self.unchecked.extend(other.unchecked);
    }
}

pub fn validate(schema: &Schema, input: &Input, setting: &Setting) -> Result<Report, ReadError> {
    let mut report = Report::default();
    for part in
        input.map_pieces(&input.pieces(), |it| Ok(validate_document(schema, input, it, setting)))?
    {
        report.absorb(part);
    }
    Ok(report)
}

/// For a file that someone is typing in: what cannot be read is a problem like any other, and of a
/// broken document only what stands there is judged. With the text that was read in its place.
pub fn validate_leniently(
    schema: &Schema,
    input: &Input,
    setting: &Setting,
) -> Result<(Report, Option<Input>), ReadError> {
    match validate(schema, input, setting) {
        Ok(report) => return Ok((report, None)),
        Err(error) if error.is_past_limit() => return Err(error),
        Err(_) => {}
    }
    let readable = input.readable();
    let (mended, partial) = (
        readable.mended.as_ref().unwrap_or(input),
        Setting { is_partial: true, ..setting.clone() },
    );
    let judge = |document: Document| {
        let is_broken =
            readable.errors.iter().any(|(range, _)| range.contains(&document.range().start));
        Ok(validate_document(schema, mended, document, if is_broken { &partial } else { setting }))
    };
    let mut report = Report::default();
    mended.map_pieces(&mended.pieces(), judge)?.into_iter().for_each(|part| report.absorb(part));
    for (_, ReadError { position, cause, .. }) in readable.errors {
        let position = position.unwrap_or(Position { line: 1, column: 1 });
        let mut span = input.line_range(position.line);
        let mut columns = input.text[span.clone()].char_indices().map(|(at, _)| at);
        span.start += columns.nth(position.column - 1).unwrap_or(0);
        let (path, severity, reason) = (Path::new(), Severity::Error, Reason::BadRequest);
        report.findings.push(Finding {
            position,
            span,
            path,
            severity,
            reason,
            message: cause,
            fix: None,
        });
    }
    report.findings.sort_by_key(|finding| finding.position);
    Ok((report, readable.mended))
}

pub fn validate_document(
    schema: &Schema,
    input: &Input,
    document: Document,
    setting: &Setting,
) -> Report {
    let mut judge = Judge { schema, input, setting, report: Report::default() };
    if setting.is_found && !is_manifest(schema, &document.value) {
        return judge.report;
    }
    if document.has_odd_keys {
        judge.keys(input.outline(&document), &document.value, &mut Path::new());
    }
    for object in document.objects() {
        judge.object(object);
    }
    judge.report.findings.sort_by_key(|finding| finding.position);
    judge.report
}

/// The server judges a Secret's `stringData` as part of its `data`.
fn as_written(object: &Value, path: &[Step]) -> Path {
    match path {
        [Step::Field(data), Step::Field(key)]
            if data == "data" && object["stringData"].get(key.as_str()).is_some() =>
        {
            fieldpath::fields(&["stringData", key])
        }
        _ => path.to_vec(),
    }
}

struct Judge<'j> {
    schema: &'j Schema,
    input: &'j Input,
    setting: &'j Setting,
    report: Report,
}

impl Judge<'_> {
    fn add(&mut self, document: &Document, severity: Severity, mut problem: Problem) {
        let written = as_written(&document.value, &problem.path);
        let outline = self.input.outline(document).closest(&fieldpath::names(&written));
        let is_exact = fieldpath::get(&document.value, &written).is_some()
            && fieldpath::names(&written).last() == Some(&outline.name);
        let is_of_key =
            problem.reason == Reason::UnknownField || problem.rule.starts_with("each key");
        let line =
            self.input.text[outline.value.clone()].lines().next().unwrap_or_default().trim_end();
        let is_short =
            outline.children.is_empty() && !line.is_empty() && line.len() == outline.value.len();
        let (span, is_fixable) = match outline.children.first() {
            _ if is_exact && is_short && !is_of_key => (outline.value.clone(), true),
            _ if !outline.key.is_empty() => (outline.key.clone(), is_exact && is_of_key),
            Some(first) if !first.key.is_empty() => (first.key.clone(), false),
            _ => (outline.value.start..outline.value.start + line.len(), false),
        };
        problem.path = written;
        problem.conceal(Secrecy::of(&document.value));
        let fix = problem.meant.as_deref().filter(|_| is_fixable).map(value::write::string);
        let (message, Problem { path, reason, .. }) = (problem.message(), problem);
        self.report.findings.push(Finding {
            position: outline.position,
            span,
            path,
            severity,
            reason,
            message,
            fix,
        });
    }

    fn object(&mut self, mut document: Document) {
        self.report.objects += 1;
        if let Some(warning) = setting::take_sops(&mut document.value) {
            self.add(&document, Severity::Warning, warning);
        }
        let object = &document.value;
        let [api_version, name] = ["apiVersion", "kind"].map(|key| value::text(&object[key]));
        self.report.first_kind.get_or_insert_with(|| name.into());
        let Some(kind) = self.schema.kind(api_version, name) else {
            match kinds::mistake(self.schema, object) {
                _ if ["apiVersion", "kind"]
                    .iter()
                    .any(|key| self.setting.is_unknown(&object[key])) => {}
                _ if self.setting.is_partial && (api_version.is_empty() || name.is_empty()) => {}
                Some(problem) => self.add(&document, Severity::Error, problem),
                None => {
                    _ = self.report.kinds_without_schema.insert(format!("{api_version} {name}"))
                }
            }
            return;
        };
        let mut findings = Server::new(self.schema).endpoint(kind.ty).review(object);
        if kind.resource.as_ref().is_some_and(|resource| !resource.served) {
            let rule = format!("{api_version} is not served");
            findings.problems.insert(
                0,
                Problem::new(&fieldpath::fields(&["apiVersion"]), Reason::BadRequest, rule),
            );
        }
        self.report.unchecked.extend(findings.unchecked);
        let deprecated = deprecated::uses(self.schema, kind, object, &findings.warnings);
        let errors = findings.problems.into_iter().map(|it| (Severity::Error, it));
        let warnings =
            findings.warnings.into_iter().chain(deprecated).map(|it| (Severity::Warning, it));
        for (count, (severity, mut problem)) in errors.chain(warnings).enumerate() {
            if self.setting.excuses(self.schema, kind.ty, object, &problem) {
                continue;
            }
            if problem.reason == Reason::UnknownField && count < MAX_ADVISED {
                problem = self.unknown_field(kind, &problem.path);
            } else if problem.path == [Step::field("apiVersion")] {
                let preferred = self.schema.versions(kind).first().filter(|it| it.ty != kind.ty);
                problem.meant = preferred.map(|it| it.api_version().into());
            }
            self.add(&document, severity, problem);
        }
    }

    fn unknown_field(&self, kind: &Kind, path: &[Step]) -> Problem {
        let problem = validation::unknown_field(self.schema, kind.ty, path);
        let since = path.split_last().and_then(|(name, above)| {
            let parent =
                above.iter().try_fold(self.schema.node(kind.ty), crate::merge::typed::below)?;
            history::since(parent.name()?, Some(name.name()?))
        });
        match since {
            Some(minor) => {
                Problem { meant: None, ..problem.mend(format!("it came with 1.{minor}")) }
            }
            None => problem,
        }
    }

    /// What reading the YAML has already hidden: repeated keys, and keys that are not text.
    fn keys(&mut self, outline: &Outline, value: &Value, path: &mut Path) {
        let mut seen = HashMap::new();
        for (index, child) in outline.children.iter().enumerate().filter(|(_, it)| it.name != "<<")
        {
            let (step, inner) = match value {
                Value::Array(_) => (Step::Index(index), &value[index]),
                _ => (Step::field(&child.name), &value[&child.name]),
            };
            within(path, step, |path| {
                let mut add = |severity, message, fix| {
                    let (position, span, reason) =
                        (child.position, child.key.clone(), Reason::BadRequest);
                    self.report.findings.push(Finding {
                        position,
                        span,
                        path: path.clone(),
                        severity,
                        reason,
                        message,
                        fix,
                    });
                };
                if let Some(first) = seen.insert(&child.name, child.position.line) {
                    let hint = if path.len() == 1 { "; is a `---` missing?" } else { "" };
                    let message =
                        format!("this key repeats that of line {first}, whose value is lost{hint}");
                    add(Severity::Error, message, None);
                }
                if let Some(spelling) = &child.spelling {
                    let message =
                        format!("the key `{spelling}` is read as `{}`; quote it", child.name);
                    add(Severity::Warning, message, Some(value::write::string(spelling)));
                }
                self.keys(child, inner, path);
            });
        }
    }
}
