//! What a walk finds. It notes each problem on a value, and looks up paths only at its end, so
//! that a valid object pays for none.

use foldhash::{HashMap, HashSet};

use super::{Problem, Reason};
use crate::fieldpath::{Path, Step, within};
use crate::value::{self, Value};

/// Their paths name list items by index.
#[derive(Debug, Default)]
pub struct Findings {
    pub problems: Vec<Problem>,
    pub warnings: Vec<Problem>,
    /// What the verdict on this object also depends on. Each completes "Not checked: …".
    pub unchecked: Vec<String>,
}

impl Findings {
    /// Drops each problem that `known` has too, be it in another item of the same list.
    pub(super) fn forgive(&mut self, known: &[Problem]) {
        fn key(problem: &Problem) -> (Vec<String>, String) {
            let names = problem.path.iter().filter_map(Step::name).map(String::from);
            (names.collect(), problem.message())
        }
        let mut counts: HashMap<_, usize> = HashMap::default();
        for problem in known {
            *counts.entry(key(problem)).or_default() += 1;
        }
        self.problems.retain(|problem| match counts.get_mut(&key(problem)) {
            Some(count @ 1..) => {
                *count -= 1;
                false
            }
            _ => true,
        });
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    Refusal,
    Warning,
}

#[derive(Default)]
pub struct Collector<'v> {
    noted: Vec<(&'v Value, Severity, Problem)>,
    unchecked: Vec<String>,
}

impl<'v> Collector<'v> {
    /// `anchor` is a value inside the object, and the problem's path starts from it.
    pub fn add(&mut self, anchor: &'v Value, severity: Severity, problem: Problem) {
        self.noted.push((anchor, severity, problem));
    }

    pub fn refuse(&mut self, anchor: &'v Value, problem: Problem) {
        self.add(anchor, Severity::Refusal, problem);
    }

    pub fn has(&self, reasons: &[Reason]) -> bool {
        self.noted
            .iter()
            .any(|(_, severity, it)| *severity == Severity::Refusal && reasons.contains(&it.reason))
    }

    pub fn not_checked(&mut self, what: &str) {
        if !self.unchecked.iter().any(|it| it == what) {
            self.unchecked.push(what.into());
        }
    }

    pub fn finish(self, object: &Value) -> Findings {
        let mut findings = Findings { unchecked: self.unchecked, ..Findings::default() };
        if self.noted.is_empty() {
            return findings;
        }
        let anchors = self.noted.iter().map(|(anchor, ..)| std::ptr::from_ref(*anchor));
        let mut paths = anchors.map(|anchor| (anchor, Path::new())).collect();
        locate(object, &mut Path::new(), &mut paths);
        // Rules of several types can reach one value, and of a missing one there is no more to say.
        let (mut blamed, mut missing) = (HashSet::default(), HashSet::default());
        for (anchor, severity, mut problem) in self.noted {
            problem.path.splice(..0, paths[&std::ptr::from_ref(anchor)].iter().cloned());
            if missing.contains(&problem.path)
                || !blamed.insert((problem.path.clone(), problem.rule.clone()))
            {
                continue;
            }
            if problem.reason == Reason::Required && severity == Severity::Refusal {
                missing.insert(problem.path.clone());
            }
            match severity {
                Severity::Refusal => findings.problems.push(problem),
                Severity::Warning => findings.warnings.push(problem),
            }
        }
        findings
    }
}

fn locate(value: &Value, path: &mut Path, paths: &mut HashMap<*const Value, Path>) {
    if let Some(wanted) = paths.get_mut(&std::ptr::from_ref(value)) {
        wanted.clone_from(path);
    }
    for (index, item) in value::items(value).iter().enumerate() {
        within(path, Step::Index(index), |path| locate(item, path, paths));
    }
    for (key, child) in value::entries(value) {
        within(path, Step::field(key), |path| locate(child, path, paths));
    }
}
