//! Input that is past a limit, or built to multiply, under a cap of 1 GB of memory.
#![cfg(target_os = "linux")]

mod support;

use std::fs::{self, File};
use std::process::Command;

use serde_json::{Value, json};
use support::Ran;
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &dyn ToString)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| {
            fs::write(folder.path().join(name), text.to_string()).unwrap()
        });
        Self(folder)
    }

    fn run(&self, arguments: &str) -> Ran {
        let script = format!("ulimit -v 1048576; \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        // Each thread reserves address space that it never uses.
        shell.env("RAYON_NUM_THREADS", "2").current_dir(self.0.path());
        support::finish(shell.args(["-c", &script, support::BINARY]), "")
    }

    #[track_caller]
    fn expect(&self, arguments: &str, status: i32, words: &str) {
        let Ran { status: actual, out, err } = self.run(arguments);
        let said = (out + &err).split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(actual == status && said.contains(words), "{arguments:.80}: {actual} {said:.600}");
    }
}

fn reference(name: impl std::fmt::Display) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
}

/// An OpenAPI document with these types, and a custom kind `K` whose spec is `T0`.
fn api(mut types: Value) -> Value {
    types["test.example.v1.K"] = json!({
        "type": "object",
        "x-kubernetes-group-version-kind": [{"group": "example.test", "version": "v1", "kind": "K"}],
        "properties": {"apiVersion": {}, "kind": {}, "metadata": {"type": "object"}, "spec": reference("T0")},
    });
    json!({"definitions": types})
}

fn object(spec: Value) -> Value {
    json!({"apiVersion": "example.test/v1", "kind": "K", "metadata": {"name": "a"}, "spec": spec})
}

fn aliases(levels: usize) -> String {
    let level = |it: usize| format!("a{it}: &a{it} [{}]\n", format!("*a{}, ", it - 1).repeat(9));
    (1..levels).map(level).fold("a0: &a0 [x, x, x, x]\n".into(), |all: String, it| all + &it)
}

#[test]
fn a_refusal_names_its_limit() {
    let doubling = vec![json!({"op": "copy", "from": "/data", "path": "/data/-"}); 40];
    let deepening =
        (0..300).map(|it| json!({"op": "add", "path": "/a".repeat(it + 1), "value": {}}));
    let folder = Folder::with(&[
        ("lists", &"[".repeat(1_000_000)),
        ("maps", &r#"{"a":"#.repeat(100_000)),
        ("blocks", &"- ".repeat(100_000)),
        ("go", &format!("func GetOpenAPIDefinitions() {{ return {}", "{".repeat(100_000))),
        ("aliases", &aliases(30)),
        ("documents", &(aliases(5) + "---\n").repeat(2000)),
        ("live", &json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}})),
        (
            "doubling",
            &json!([vec![json!({"op": "add", "path": "/data", "value": []})], doubling].concat()),
        ),
        ("deepening", &deepening.collect::<Value>()),
    ]);
    File::create(folder.0.path().join("large")).unwrap().set_len(5 << 30).unwrap();
    for command in ["validate", "preview", "types --schema"] {
        for (file, limit) in [
            ("large", "256 MB"),
            ("- < /dev/zero", "256 MB"),
            ("lists", "256 levels"),
            ("maps", "256 levels"),
            ("blocks", "256 levels"),
            ("aliases", "128 MB"),
            ("documents", "128 MB"),
        ] {
            folder.expect(&format!("{command} {file}"), 2, &format!("the limit of {limit}"));
        }
    }
    folder.expect("types --schema go", 2, "the limit of 256 levels");
    folder.expect("preview doubling --live live --as json", 1, "the limit of 128 MB");
    folder.expect("preview deepening --live live --as json", 1, "the limit of 256 levels");
    folder.expect(&format!("snippet JSONSchemaProps{}", ".not".repeat(300)), 2, "the limit of 256");
}

#[test]
fn what_is_just_within_the_limits_works() {
    let spec = (0..250).fold(json!(1), |inner, _| json!({"a": inner}));
    let lists = (0..240)
        .fold(json!({"type": "string"}), |inner, _| json!({"type": "array", "items": inner}));
    let folder = Folder::with(&[
        (
            "free.json",
            &api(json!({"T0": {"x-kubernetes-preserve-unknown-fields": true}, "T1": lists})),
        ),
        ("deep", &object(spec)),
    ]);
    folder.expect("preview deep --live deep --as all --schema .", 0, "applied");
    folder.expect("validate deep --schema free.json", 0, "0 problems");
    folder.expect(&format!("snippet JSONSchemaProps{}", ".not".repeat(250)), 0, "not: {}");
}

#[test]
fn types_that_multiply_or_never_end_are_cut_short() {
    let levels = |count: usize, names: &[&str], default: Value| {
        let level = |it: usize| {
            let mut next = reference(format!("T{}", (it + 1) % count));
            next["default"] = default.clone();
            let fields: Value = names.iter().map(|&name| (name, next.clone())).collect();
            (format!("T{it}"), json!({"type": "object", "required": names, "properties": fields}))
        };
        api((0..count).map(level).collect())
    };
    let folder = Folder::with(&[
        ("chain", &levels(2000, &["a"], Value::Null)),
        ("doubling", &levels(60, &["a", "b"], Value::Null)),
        ("defaults", &levels(60, &["a", "b"], json!({}))),
        ("cycle", &levels(1, &["a"], json!({}))),
        ("object", &object(json!({}))),
    ]);
    for schema in ["chain", "doubling"] {
        folder.expect(
            &format!("explain K --recursive --schema {schema}"),
            2,
            "the limit of 200000",
        );
        folder.expect(&format!("snippet K.spec --complete --schema {schema}"), 0, "a: {}");
        folder.expect(
            &format!("explain K.spec.other --schema {schema}"),
            1,
            "has no field `other`",
        );
    }
    for schema in ["defaults", "cycle"] {
        folder.expect(&format!("preview object --schema {schema}"), 1, ".spec.a.a: required");
    }
    folder.expect("explain K --recursive --schema cycle", 0, "(recursive)");
    folder.expect("compare chain chain K", 0, "the limit of 256 levels");
}

#[test]
fn what_is_broken_is_named_or_marked() {
    let folder = Folder::with(&[
        ("dangling", &api(json!({}))),
        ("references", &api(json!({"T0": reference("T1"), "T1": reference("T0")}))),
        ("itemless", &api(json!({"T0": {"type": "array"}}))),
        ("empty", &""),
        ("binary", &"\u{7f}ELF\0\0"),
        ("control", &"a: 1\nb: \u{1b}[31m"),
    ]);
    for schema in ["dangling", "references"] {
        folder.expect(&format!("explain K --schema {schema}"), 0, "spec T0 undefined");
    }
    folder.expect("types --schema itemless", 2, "itemless:1:17: a list needs an `items` schema");
    folder.expect("types --schema empty", 2, "the file is empty");
    folder.expect("preview empty", 2, "the file holds no object");
    folder.expect("validate binary", 2, "binary:1:5: this is not UTF-8 text");
    folder.expect("validate control", 2, "control:2:4: YAML does not allow the control character");
    std::os::unix::fs::symlink("itself", folder.0.path().join("itself")).unwrap();
    std::os::unix::fs::symlink(".", folder.0.path().join("above")).unwrap();
    folder.expect("types --schema itself", 2, "itself: ");
    folder.expect("validate .", 2, "above: this link leads back to a folder above it");
}

#[test]
fn a_closed_pipe_is_quiet() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    for arguments in [
        "explain pod --recursive",
        "types -o json",
        "compare 1.13 1.34",
        "search port",
        "man",
        "completions zsh",
        "--help",
    ] {
        let mut command = Command::new(support::BINARY);
        let ran = command
            .args(arguments.split(' '))
            .stdout(writer.try_clone().unwrap())
            .output()
            .unwrap();
        assert_eq!(
            (ran.status.code(), String::from_utf8_lossy(&ran.stderr)),
            (Some(0), "".into()),
            "{arguments}"
        );
    }
}
