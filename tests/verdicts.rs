//! What kube-apiserver 1.34.3 said to one-field edits of valid manifests. See `tests/data/README.md`.

mod support;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::Value;
use support::verdict::{self, Verdict};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    name: String,
    base: String,
    live: Option<String>,
    crd: Option<String>,
    shared_crd: Option<String>,
    edit: json_patch::Patch,
    outcome: String,
    #[serde(default)]
    causes: Vec<Cause>,
    #[serde(default)]
    warns: bool,
}

#[derive(Deserialize)]
struct Cause {
    field: String,
}

fn read(file: &str) -> Value {
    let text = fs::read_to_string(support::in_project("tests/data/verdicts").join(file)).unwrap();
    serde_yaml::from_str(&text).unwrap()
}

fn flags(case: &Case) -> String {
    let mut flags = String::from("--release 1.34");
    flags.extend(case.crd.iter().map(|it| format!(" --schema tests/data/verdicts/{it}")));
    flags.extend(case.shared_crd.iter().map(|it| format!(" --schema ../shared/crds/{it}")));
    if case.name.starts_with("policies") {
        flags += " --admission tests/data/verdicts/policies.yaml";
    }
    flags
}

/// The cases all edit one manifest.
fn faults(cases: &[Case]) -> Vec<String> {
    let (base, live) = (read(&cases[0].base), cases[0].live.as_deref().map(read));
    let edited = |case: &Case| {
        let mut manifest = base.clone();
        json_patch::patch(&mut manifest, &case.edit).unwrap();
        manifest
    };
    let manifests: Vec<_> = cases.iter().map(edited).collect();
    let flags = &flags(&cases[0]);
    let previews = verdict::previews(&manifests, live.as_ref(), flags);
    let mut answers: Vec<_> = cases.iter().zip(previews.iter().map(Verdict::of_preview)).collect();
    if live.is_none() {
        answers.extend(cases.iter().zip(verdict::validations(&manifests, flags)));
    }
    let mut faults = Vec::new();
    for (case, ours) in answers {
        let server = Verdict {
            refuses: case.outcome != "applied",
            blames: case.causes.iter().map(|cause| cause.field.clone()).collect(),
            warns: case.warns,
            says: String::new(),
        };
        let pointers: Vec<_> = case.edit.iter().map(|it| it.path().to_string()).collect();
        if let Some(fault) = ours.fault(&server, &pointers) {
            faults.push(format!("{} {fault:?}: {}\n    {}", case.name, case.edit, ours.says));
        }
    }
    faults
}

fn check(suite: &str, size: usize) {
    check_those(suite, size, |case| case.shared_crd.is_none());
}

fn check_those(suite: &str, size: usize, is_wanted: fn(&Case) -> bool) {
    let file = File::open(support::in_project(&format!("tests/data/verdicts/{suite}.jsonl.gz")));
    let lines = BufReader::new(GzDecoder::new(file.unwrap())).lines();
    let cases: Vec<Case> =
        lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).filter(is_wanted).collect();
    assert_eq!(cases.len(), size);
    let faults: Vec<_> = cases.chunk_by(|a, b| a.base == b.base).flat_map(faults).collect();
    assert!(faults.is_empty(), "{}\n{} faults", faults.join("\n"), faults.len());
}

#[test]
fn new_objects_of_built_in_kinds() {
    check("builtin-create", 3663);
}

#[test]
fn changes_to_objects_of_built_in_kinds() {
    check("builtin-change", 2156);
}

#[test]
fn custom_resources() {
    check("custom-create", 236);
    check("custom-change", 105);
}

#[test]
#[ignore = "needs ../shared"]
fn custom_resources_of_published_crds() {
    check_those("custom-create", 1047, |case| case.shared_crd.is_some());
    check_those("custom-change", 702, |case| case.shared_crd.is_some());
}

#[test]
fn policies_and_pod_security() {
    check("policies-create", 300);
    check("policies-change", 169);
}
