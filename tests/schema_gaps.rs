//! A schema that failed to load, or that is there twice, never passes unnoticed.
#![cfg(unix)]

mod support;

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use support::mock::Mock;
use support::{Ran, run_with};

const DOCUMENT: &str = "/openapi/v3/apis/tea.example/v1";
const KETTLE: &str = "{apiVersion: tea.example/v1, kind: Kettle, metadata: {name: red}}";
const SECRET: &str = "{apiVersion: v1, kind: Secret, metadata: {name: pw}}";
const VALIDATE: &str = "validate --cluster -";

#[track_caller]
fn assert_says(ran: &Ran, status: i32, words: &str) {
    assert!(ran.status == status && ran.err.contains(words), "{status} `{words}`: {ran:?}");
}

#[test]
fn an_object_whose_schema_failed_is_neither_passed_nor_blamed() {
    for (path, status, body) in [
        (DOCUMENT, 503, json!({})),
        (DOCUMENT, 403, json!({})),
        (DOCUMENT, 200, json!({})),
        (DOCUMENT, 200, json!({"components": 1})),
        ("/apis/tea.example/v1", 503, json!({})),
    ] {
        let mock = Mock::start();
        mock.set(path, status, body);
        let user = mock.user();
        for _cold_then_warm in 0..2 {
            let ran = user.run_with(VALIDATE, KETTLE);
            assert_says(&ran, 2, "the schema of this Kettle failed to load");
            assert_eq!(ran.out, "");
        }
        assert_eq!(user.run_with("preview --cluster -", KETTLE).status, 2);
        assert_says(&user.run_with(VALIDATE, SECRET), 0, "0 problems in 1 object");

        mock.set("/api", 500, json!({}));
        assert_says(&user.run_with(VALIDATE, KETTLE), 2, "failed to load");
    }
}

#[test]
fn a_copy_that_is_known_to_be_outdated_passes_nothing() {
    let mock = Mock::start();
    let user = mock.user();
    assert_says(&user.run_with(VALIDATE, KETTLE), 0, "0 problems");
    mock.publish(&["litres", "watts"]);
    mock.set(DOCUMENT, 503, json!({}));
    assert_says(&user.run_with(VALIDATE, KETTLE), 2, "may be out of date");
    mock.publish(&["litres", "watts"]);
    assert_says(&user.run_with(VALIDATE, KETTLE), 0, "0 problems");
}

#[test]
fn a_kind_is_not_said_to_be_absent_while_a_schema_is_missing() {
    let mock = Mock::start();
    assert_says(&mock.user().run("explain --cluster teapot"), 1, "no kind");
    mock.set("/openapi/v3/api/v1", 503, json!({}));
    assert_says(&mock.user().run("explain --cluster secret"), 2, "failed to load");
    let stranger = "{apiVersion: other.example/v1, kind: Teapot}";
    assert_says(&mock.user().run_with(VALIDATE, stranger), 0, "not checked");
}

fn write_crd(file: &Path, versions: &[&str], field: &str) {
    let schema =
        json!({"openAPIV3Schema": {"type": "object", "properties": {field: {"type": "string"}}}});
    let versions: Value = versions.iter().map(|it| json!({"name": it, "schema": schema})).collect();
    let names = json!({"kind": "Kettle", "plural": "kettles"});
    let spec = json!({"group": "tea.example", "names": names, "versions": versions});
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, json!({"kind": "CustomResourceDefinition", "spec": spec}).to_string()).unwrap();
}

#[test]
fn the_newest_copy_of_a_crd_wins_whole_and_both_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["v1.9.0", "v1.10.0"].map(|it| folder.path().join(it).join("crd.yaml"));
    write_crd(&old, &["v1", "v1beta1"], "size");
    write_crd(&new, &["v1"], "colour");
    let validate = format!("validate - --schema '{}'", folder.path().display());
    let coloured = KETTLE.replace("metadata", "colour: red, metadata");
    let warning = format!("taken from {}, not from {}", new.display(), old.display());
    assert_says(&run_with(&validate, &coloured), 0, &warning);
    assert_eq!(run_with(&validate, &KETTLE.replace("/v1", "/v1beta1")).status, 1);

    let in_this_order =
        format!("validate - --schema '{}' --schema '{}'", new.display(), old.display());
    assert_says(&run_with(&in_this_order, &coloured), 1, &format!("taken from {}", old.display()));

    fs::copy(new, old).unwrap();
    assert_eq!(run_with(&validate, &coloured).err, "note: 0 problems in 1 object\n");
}

#[test]
fn an_unknown_kind_does_not_pass_beside_a_broken_schema_file() {
    let folder = tempfile::tempdir().unwrap();
    write_crd(&folder.path().join("kettle.yaml"), &["v1"], "size");
    fs::write(folder.path().join("teapot.yaml"), "a: [").unwrap();
    let validate = format!("validate - --schema '{}'", folder.path().display());
    assert_says(&run_with(&validate, KETTLE), 0, "teapot.yaml");
    assert_says(&run_with(&validate, &KETTLE.replace("Kettle", "Teapot")), 2, "failed to load");
}

#[test]
fn what_an_interrupted_cache_write_left_is_removed() {
    let user = Mock::start().user();
    user.run("types --cluster");
    let whole = user.cached_files();
    let [abandoned, in_use] = [".tmpAAAAAA", ".tmpBBBBBB"].map(|it| whole[0].with_file_name(it));
    fs::write(&abandoned, "half").unwrap();
    let hour = Duration::from_hours(1);
    for file in whole.iter().chain([&abandoned]) {
        File::open(file).unwrap().set_modified(SystemTime::now() - hour).unwrap();
    }
    fs::write(&in_use, "half").unwrap();
    user.run("types --cluster");
    assert!(!abandoned.exists() && in_use.exists() && whole.iter().all(|it| it.exists()));
}
