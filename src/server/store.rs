//! A decoded object's way to storage: prepare, validate, admit.

use foldhash::HashSet;

use super::{ASSIGNED_METADATA, Endpoint, Subresource, gates, registry};
use crate::fieldpath;
use crate::schema::measured;
use crate::validation::{self, Findings, Problem, Reason, Subject};
use crate::value::{self, Value};

#[derive(Default)]
pub struct Stored {
    pub findings: Findings,
    /// What the server adds that cannot be known here.
    pub unknowable: Option<&'static str>,
}

impl Endpoint<'_> {
    /// Takes a decoded object to storage and back.
    pub fn store(self, object: &mut Value, live: Option<&Value>) -> Stored {
        if self.kind.is_none() {
            return Stored::default();
        }
        let mut stored = self.judge(object, live);
        if stored.findings.problems.is_empty() {
            stored.findings.problems = self.decode(object).problems;
        }
        stored
    }

    /// Prepares a decoded object, and gives the verdict on it.
    pub(super) fn judge(self, object: &mut Value, live: Option<&Value>) -> Stored {
        let mut stored = Stored::default();
        let before = live.unwrap_or(&Value::Null);
        if self.kind.is_some() {
            self.reset(object, before);
        }
        if self.unchecked {
            return stored;
        }
        let mut ungated = None;
        if self.kind.is_some() && !self.is_custom() && self.subresource.is_none() {
            let ty = self.root.name().unwrap_or_default();
            ungated = gates::drop_disabled(self.root, object, before);
            stored.unknowable = registry::prepare(ty, object, live);
            if let Some(ungated) = &mut ungated {
                registry::prepare(ty, ungated, live);
            }
        }
        let subject = Subject {
            root: self.root,
            kind: self.kind,
            release: self.server.release,
            new: object,
            old: live,
            writes_status: self.subresource == Some(Subresource::Status),
        };
        stored.findings = validation::validate(subject);
        if let Some(ungated) = ungated.filter(|_| !stored.findings.problems.is_empty()) {
            let with_gates_on = validation::validate(Subject { new: &ungated, ..subject });
            spare_gated(&mut stored.findings, &with_gates_on.problems);
        }
        if live.is_some_and(|live| self.keeps_quiet(object, live)) {
            stored.findings.warnings.clear();
        }
        if stored.findings.problems.is_empty() {
            self.admit(object, live, &mut stored.findings);
        }
        stored.findings.warnings.extend(self.deprecation());
        if self.kind.is_some() && !self.is_custom() && self.server.release > measured::NEWEST {
            stored
                .findings
                .unchecked
                .push(format!("what has changed in the rules since 1.{}", measured::NEWEST));
        }
        stored
    }

    /// The server warns of a pod's spec only when a Pod is created, or a workload changes.
    fn keeps_quiet(self, object: &Value, live: &Value) -> bool {
        let spec = &object["spec"];
        let has_pods = spec["template"].is_object() || spec["jobTemplate"].is_object();
        !self.is_custom() && (object["kind"] == "Pod" || has_pods && *spec == live["spec"])
    }

    fn deprecation(self) -> Option<Problem> {
        let kind = self.kind?;
        let advice = kind.resource.as_ref()?.deprecation.as_ref()?;
        let rule = format!("{} {} is deprecated. {advice}", kind.api_version(), kind.name);
        Some(Problem::new(&fieldpath::fields(&["apiVersion"]), Reason::Invalid, rule.trim_end()))
    }

    /// Puts back what this endpoint may not change.
    fn reset(self, object: &mut Value, live: &Value) {
        let written = match self.subresource {
            Some(Subresource::Status) if self.is_custom() => {
                let mut sent = std::mem::replace(object, live.clone());
                value::as_map(&mut sent).retain(|_, value| !value.is_null());
                return value::copy_key(&sent, object, "status");
            }
            _ => object,
        };
        for path in self.ignored() {
            let names: Vec<_> = path.iter().filter_map(|step| step.name()).collect();
            match names[..] {
                [parent, name] => value::copy_key(&live[parent], &mut written[parent], name),
                ["spec"] if live.is_null() => {}
                [name] => value::copy_key(live, written, name),
                _ => {}
            }
        }
        for name in ASSIGNED_METADATA {
            value::copy_key(&live["metadata"], &mut written["metadata"], name);
        }
    }
}

/// A cluster may have a feature gate on, so what only its being off causes is no refusal.
fn spare_gated(findings: &mut Findings, with_gates_on: &[Problem]) {
    let certain: HashSet<_> = with_gates_on.iter().map(|it| (&it.path, &it.rule)).collect();
    let doubtful = findings.problems.extract_if(.., |it| !certain.contains(&(&it.path, &it.rule)));
    let advice =
        "this is refused unless the cluster has the feature gate on that a field here needs";
    findings.warnings.extend(doubtful.map(|problem| problem.mend(advice)));
}
