use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::*;

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/yaml").join(name)
}

fn read(text: &str) -> Result<Value, ReadError> {
    Ok(Input::new("test.yaml", text).documents()?.remove(0).value)
}

fn recorded_values() -> Vec<(String, Value)> {
    let table = fs::read_to_string(data("values.tsv")).unwrap();
    let rows = table.lines().map(|row| row.split_once('\t').unwrap());
    rows.map(|(text, json)| (text.into(), read(&format!("[{json}]")).unwrap()[0].take())).collect()
}

#[test]
fn values_mean_what_they_mean_to_kubectl() {
    for (text, expected) in recorded_values() {
        let read = read(&format!("v: {text}")).unwrap();
        assert_eq!(read["v"], expected, "{text}");
    }
}

#[test]
fn values_that_kubectl_refuses_are_refused() {
    let refused = fs::read_to_string(data("refused-values.txt")).unwrap();
    for text in refused.lines().chain(["[!,"]) {
        let error = read(&format!("v: {text}")).expect_err(text);
        assert_eq!(error.position.map(|at| at.line), Some(1), "{text}");
    }
}

#[test]
fn files_hold_the_objects_that_kubectl_finds_in_them() {
    for file in fs::read_dir(data("forms")).unwrap() {
        let file = file.unwrap().path();
        if file.to_string_lossy().ends_with(".expected.json") {
            continue;
        }
        let objects = Input::read(&file).unwrap().objects().unwrap();
        let objects: Value = objects.into_iter().map(|object| object.value).collect();
        let expected = fs::read_to_string(file.with_extension("expected.json")).unwrap();
        assert_eq!(objects, read(&expected).unwrap(), "{}", file.display());
    }
}

#[test]
fn refused_files_name_the_place_and_the_cause() {
    for (name, message) in [
        ("anchor-across-docs.yaml", ":12:7: `*` starts an alias"),
        ("helm-template.yaml", ":4:10: this is an unrendered Helm"),
        ("tab-indented-yaml.yaml", ":6:1: this line is indented with"),
    ] {
        let input = Input::read(&data("refused").join(name)).unwrap();
        let error = input.documents().unwrap_err().to_string();
        assert!(error.contains(&format!("{name}{message}")), "{error}");
    }
    let error = read("{\n  \"a\": [1,\n  \"b\": }\n}").unwrap_err();
    assert!(error.to_string().starts_with("test.yaml:3:6: broken JSON"));
    let error = read("a: 1\nb: \"open\nc: 2\nd: 3").unwrap_err();
    assert!(error.to_string().starts_with("test.yaml:2:4:"), "{error}");
    assert!(read("```yaml\na: 1\n```").unwrap_err().cause.contains("Markdown"));
    assert!(
        read("a:\n\u{a0}\u{a0}b: 1")
            .unwrap_err()
            .to_string()
            .contains(":2:1: this line has a non-breaking")
    );
    let error = Input::decode("f".into(), b"a: 1\nb: caf\xe9\n").unwrap_err();
    assert!(error.to_string().starts_with("f:2:7: this is not UTF-8"));
}

#[test]
fn what_is_written_reads_back_the_same() {
    let mut values = Vec::new();
    for (text, value) in recorded_values() {
        values.push(json!({ &text: [&text, value] }));
    }
    assert_eq!(["--log-level", "22:22"].map(write::string), ["--log-level", "\"22:22\""]);
    let long = "k".repeat(2000);
    let awkward = [
        "a\nb",
        "a\nb\n",
        "a\n\n",
        " a\nb",
        "a \nb",
        "\n",
        "a\r\nb",
        "a\n  b\n\nc",
        "a\n---\nb",
        "---",
        "- a",
        "a: b",
        "a #b",
        " a",
        "\u{1b}[2J",
        "\u{85}",
        "\u{2028}",
        "\u{feff}a",
        &long,
    ];
    values.extend(awkward.map(|text| json!({ text: text, "l": [[text], {text: [text]}, {}] })));
    for value in values {
        let written = write::yaml(&value);
        assert_eq!(read(&written).expect(&written), value, "{written}");
    }
}

#[test]
fn escaped_apostrophes_count_only_inside_double_quotes() {
    let text = format!(r#"{{a: "{}\\'", b: 'c\', d: e\'f}}"#, r"\'".repeat(300));
    let expected = serde_json::json!({"a": "'".repeat(300) + r"\'", "b": r"c\", "d": r"e\'f"});
    assert_eq!(read(&text).unwrap(), expected);
}

#[test]
fn limits_are_named() {
    let deep = format!("a: {}{}", "[".repeat(300), "]".repeat(300));
    assert!(read(&deep).unwrap_err().cause.contains("256 levels"));
    let mut bomb = String::from("a0: &a0 [x, x]\n");
    for level in 1..40 {
        bomb += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    }
    assert!(read(&bomb).unwrap_err().cause.contains("limit of 128 MB"));
}

#[test]
fn a_value_is_located_inside_a_list_of_a_later_document() {
    let text = "a: 1\n---\nkind: List\nitems:\n- x: 1\n- x: {y: [1, 2]}\n  z: 3\n";
    let input = Input::new("f", text);
    let objects = input.objects().unwrap();
    let error = input.error_in(&objects[2], &["z".into(), "deeper".into()], "bad".into());
    assert_eq!(error.to_string(), "f:7:3: bad");
}
