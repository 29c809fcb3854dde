//! The problems of a file of manifests, each at its line.

use std::collections::{BTreeSet, HashMap};

use crate::fieldpath::{self, Path, Step, within};
use crate::preview::pairing;
use crate::schema::{Schema, history};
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
    pub path: Path,
    pub severity: Severity,
    pub reason: Reason,
    pub message: String,
}

#[derive(Debug, Default)]
pub struct Report {
    /// In the order of the file.
    pub findings: Vec<Finding>,
    pub objects: usize,
    /// As `apiVersion Kind`.
    pub kinds_without_schema: BTreeSet<String>,
    /// What the server's verdict also depends on.
    pub unchecked: BTreeSet<String>,
}

pub fn validate(schema: &Schema, input: &Input) -> Result<Report, ReadError> {
    let mut report = Report::default();
    for document in input.documents()? {
        report.keys(input.outline(&document), &document.value, &mut Path::new());
        for object in document.objects() {
            report.object(schema, &object, input.outline(&object).closest(object.within()));
        }
    }
    report.findings.sort_by_key(|finding| finding.position);
    Ok(report)
}

/// The server judges a Secret's `stringData` as part of its `data`.
fn as_written(object: &Value, path: &[Step]) -> Path {
    match path {
        [Step::Field(data), Step::Field(key)]
            if data == "data" && object["stringData"].get(key).is_some() =>
        {
            fieldpath::fields(&["stringData", key])
        }
        _ => path.to_vec(),
    }
}

impl Report {
    fn add(&mut self, position: Position, path: &[Step], severity: Severity, message: String) {
        let (path, reason) = (path.to_vec(), Reason::BadRequest);
        self.findings.push(Finding { position, path, severity, reason, message });
    }

    fn object(&mut self, schema: &Schema, document: &Document, outline: &Outline) {
        let object = &document.value;
        self.objects += 1;
        let at = |path: &[Step]| outline.closest(&fieldpath::names(path)).position;
        let [api_version, name] = ["apiVersion", "kind"].map(|key| value::text(&object[key]));
        let version_path = fieldpath::fields(&["apiVersion"]);
        if name.is_empty() {
            let path = fieldpath::fields(&["kind"]);
            return self.add(at(&path), &path, Severity::Error, "required, but missing".into());
        }
        let Some(kind) = schema.kind(api_version, name) else {
            let group = api_version.split_once('/').map_or("", |(group, _)| group);
            // In a group that the source has, a kind that it lacks is a mistake, not a missing CRD.
            let is_known = |kind: &crate::schema::Kind| {
                kind.group == group && (!kind.custom || kind.name == name)
            };
            if !schema.kinds().iter().any(is_known)
                && history::removal(api_version, name).is_none()
                && !group.is_empty()
            {
                self.kinds_without_schema.insert(format!("{api_version} {name}"));
                return;
            }
            return self.add(
                at(&version_path),
                &version_path,
                Severity::Error,
                pairing::unknown_kind(schema, object),
            );
        };
        if kind.resource.as_ref().is_some_and(|resource| !resource.served) {
            let message = format!("{api_version} is not served");
            self.add(at(&version_path), &version_path, Severity::Error, message);
        }
        let findings = Server::new(schema).endpoint(kind.ty).review(object);
        self.unchecked.extend(findings.unchecked);
        let errors = findings.problems.into_iter().map(|it| (Severity::Error, it));
        let warnings = findings.warnings.into_iter().map(|it| (Severity::Warning, it));
        for (count, (severity, mut problem)) in errors.chain(warnings).enumerate() {
            if problem.reason == Reason::UnknownField && count < MAX_ADVISED {
                problem = validation::unknown_field(schema, kind.ty, &problem.path);
            }
            let position = at(&as_written(object, &problem.path));
            problem.conceal(Secrecy::of(object));
            let (message, Problem { path, reason, .. }) = (problem.message(), problem);
            self.findings.push(Finding { position, path, severity, reason, message });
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
                if let Some(first) = seen.insert(&child.name, child.position.line) {
                    let hint = if path.len() == 1 { "; is a `---` missing?" } else { "" };
                    let message =
                        format!("this key repeats that of line {first}, whose value is lost{hint}");
                    self.add(child.position, path, Severity::Error, message);
                }
                if let Some(spelling) = &child.spelling {
                    let message =
                        format!("the key `{spelling}` is read as `{}`; quote it", child.name);
                    self.add(child.position, path, Severity::Warning, message);
                }
                self.keys(child, inner, path);
            });
        }
    }
}
