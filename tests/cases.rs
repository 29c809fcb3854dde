//! What kube-apiserver 1.34.3 did with 1,319 changes. See `tests/data/README.md`.

mod support;

use std::fs::File;
use std::io::{BufRead, BufReader};

use flate2::read::GzDecoder;
use serde_json::Value;
use support::{comparable, differences};

/// The changes were sent with all but ASCII escaped, which a JSON patch's `test` can tell.
fn as_recorded(change: &Value) -> String {
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    change.to_string().encode_utf16().map(escaped).collect()
}

fn faults(case: &Value) -> Vec<String> {
    let mut flags = format!("--as {} --field-manager {}", case["as"], case["manager"]);
    flags.extend(case["crd"].as_str().map(|crd| format!(" --schema tests/data/cases/{crd}")));
    flags.extend(case["subresource"].as_str().map(|name| format!(" --subresource {name}")));
    flags.extend((case["force"] == true).then_some(" --force-conflicts"));
    // Updates were recorded with the server's default field validation, not kubectl's.
    flags.extend((case["as"] == "update").then_some(" --validate warn"));
    let live = Some(&case["live"]).filter(|live| !live.is_null());
    let ran =
        support::preview(live, &as_recorded(&case["change"]), &format!("--release 1.34 {flags}"));
    let answer = ran.json();
    let verdict = |answer: &Value| {
        let mut conflicts = answer["conflicts"].as_array().unwrap().clone();
        conflicts.sort_by_key(|it| (it["manager"].to_string(), it["field"].to_string()));
        conflicts.dedup();
        serde_json::json!([answer["outcome"], conflicts, comparable(&answer["object"])])
    };
    let mut faults = differences(&verdict(case), &verdict(&answer), "");
    faults.extend(
        (ran.status != i32::from(case["outcome"] != "applied")).then(|| "wrong exit status".into()),
    );
    // What the server stored is valid, repeated list keys aside.
    if case["outcome"] == "applied" && case["name"].as_str().unwrap().ends_with("/3") {
        let crd = case["crd"]
            .as_str()
            .map(|crd| format!("--schema tests/data/cases/{crd}"))
            .unwrap_or_default();
        let found = support::run_with(
            &format!("validate - --release 1.34 {crd}"),
            &case["object"].to_string(),
        )
        .out;
        faults.extend(
            found.lines().filter(|line| !line.contains("has the same key")).map(Into::into),
        );
    }
    let mut changes = answer["changes"].as_array().unwrap().iter();
    faults.extend(changes.find(|it| it["why"] == "").map(|it| format!("no reason for {it}")));
    faults.into_iter().map(|fault| format!("{}: {fault}", case["name"])).collect()
}

fn check(suite: &str, size: usize) {
    let file =
        File::open(support::in_project(&format!("tests/data/cases/{suite}.jsonl.gz"))).unwrap();
    let lines = BufReader::new(GzDecoder::new(file)).lines();
    let cases: Vec<Value> = lines.map(|line| line.unwrap().parse().unwrap()).collect();
    assert_eq!(cases.len(), size);
    let faults: Vec<_> = cases.iter().flat_map(faults).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn applies_and_updates_of_custom_resources() {
    check("apply-crd", 640);
}

#[test]
fn applies_and_updates_of_built_in_kinds() {
    check("apply-builtin", 322);
}

#[test]
fn patches_and_client_side_applies() {
    check("patch", 330);
}

#[test]
fn rare_corners() {
    check("corners", 27);
}
