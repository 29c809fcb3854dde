//! The language server, over its protocol.
#![cfg(unix)]

mod support;

use rand::prelude::*;
use serde_json::{Value, json};
use support::editor::Editor;
use support::{TRAIL_CRD, WEB, in_project, run_with, tree};

/// The text of an LSP range on one line.
fn covered(text: &str, range: &Value) -> String {
    let number = |end: &str, key: &str| range[end][key].as_u64().unwrap() as usize;
    let line: Vec<_> = text.lines().nth(number("start", "line")).unwrap().encode_utf16().collect();
    String::from_utf16(&line[number("start", "character")..number("end", "character")]).unwrap()
}

/// The completions where the text has a `|`.
fn complete(editor: &mut Editor, text: &str) -> Vec<Value> {
    let before = text.split('|').next().unwrap();
    editor.write("a.yaml", &text.replace('|', ""));
    let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
    editor.at("completion", before.matches('\n').count(), column).as_array().unwrap().clone()
}

fn labels(items: &[Value]) -> Vec<&str> {
    items.iter().map(|it| it["label"].as_str().unwrap()).collect()
}

#[test]
fn diagnostics_are_those_of_validate_with_exact_ranges_and_fixes() {
    let folder = tree(&[]);
    let mut editor = Editor::start(folder.path(), "", false);
    let text = WEB
        .replace("replicas", "replcas")
        .replace("name: web", "{name: web, labels: {a: b}, annotations: {é😀: x}}")
        .replace("\n  {name", " {name")
        + "        env: [{name: '😀', valeu: a}]\n        imagePullPolicy: Alwys\n---\napiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: a}\n";
    for text in [text.clone(), text.replace('\n', "\r\n")] {
        let diagnostics = editor.write("a.yaml", &text);
        let rows = run_with("validate - -o json", &text).json();
        let sentence = |row: &Value| {
            json!(format!(
                "{}: {}",
                row["path"].as_str().unwrap(),
                row["message"].as_str().unwrap()
            ))
        };
        assert_eq!(
            Vec::from_iter(diagnostics.iter().map(|it| it["message"].clone())),
            Vec::from_iter(rows.as_array().unwrap().iter().map(sentence))
        );
        let mut fixes = Vec::new();
        for diagnostic in &diagnostics {
            let actions = editor.at(
                "codeAction",
                diagnostic["range"]["start"]["line"].as_u64().unwrap() as usize,
                0,
            );
            let edit = &actions[0]["edit"]["changes"][&editor.uri][0];
            fixes.extend(
                edit["newText"]
                    .as_str()
                    .map(|new| format!("{} {new}", covered(&text, &edit["range"]))),
            );
        }
        fixes.dedup();
        assert_eq!(
            fixes,
            ["replcas replicas", "valeu value", "Alwys Always", "policy/v1beta1 policy/v1"]
        );
    }
    assert!(editor.write("a.yaml", WEB).is_empty());
    assert_eq!(editor.leave(), 0);
}

#[test]
fn it_is_silent_on_what_is_no_manifest_and_lenient_with_a_patch() {
    let folder = tree(&[
        ("chart/Chart.yaml", "apiVersion: v2\nname: a"),
        ("app/kustomization.yaml", "patches: [{path: p.yaml}]"),
        ("app/p.yaml", ""),
    ]);
    let mut editor = Editor::start(folder.path(), "", false);
    for (name, text) in [
        ("compose.yaml", "services:\n  a: [b\n"),
        ("ci.yaml", "kind: pipeline\nsteps: 1\n"),
        ("chart/templates/a.yaml", &WEB.replace("2", "{{ .Values.count }}")),
        ("elsewhere.yaml", &WEB.replace("2", "{{ .Values.count }}")),
        (
            "app/kustomization.yaml",
            "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n",
        ),
        (
            "app/p.yaml",
            "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {replicas: 1}\n",
        ),
    ] {
        assert_eq!(editor.write(name, text), [] as [Value; 0], "{name}");
    }
}

#[test]
fn a_half_typed_file_has_its_error_and_keeps_its_other_answers() {
    let folder = tree(&[]);
    let mut editor = Editor::start(folder.path(), "", false);
    let text = WEB.replace("  replicas: 2", "  replicas: -2\n  minRea");
    let lines: Vec<_> = editor
        .write("a.yaml", &text)
        .iter()
        .map(|it| it["range"]["start"]["line"].clone())
        .collect();
    assert_eq!(lines, [5, 6]);
    let hover = editor.at("hover", 13, 8);
    let details = hover["contents"]["value"].as_str().unwrap();
    assert!(
        ["EXAMPLE", "merges items by name", "List of containers"]
            .iter()
            .all(|it| details.contains(it)),
        "{details}"
    );
    assert_eq!(covered(&text, &hover["range"]), "containers");
}

#[test]
fn completion_knows_kinds_versions_unset_fields_enums_and_names() {
    let folder = tree(&[]);
    let mut editor = Editor::start(folder.path(), "", false);
    let mut offered = |text: &str| complete(&mut editor, text);
    assert_eq!(labels(&offered("|")), ["apiVersion", "kind"]);
    let kinds = offered("kind: Cr|\n");
    let job = kinds.iter().find(|it| it["label"] == "CronJob").unwrap();
    assert_eq!(job["additionalTextEdits"][0]["newText"], "apiVersion: batch/v1\n");
    assert_eq!(labels(&offered("apiVersion: batch/v1\nkind: |\n")), ["CronJob", "Job"]);
    assert_eq!(
        labels(&offered("apiVersion: |\nkind: HorizontalPodAutoscaler\n")),
        ["autoscaling/v2", "autoscaling/v1"]
    );
    for typed in ["|", "min|"] {
        let fields = offered(&format!(
            "a: 1\n---\n{}",
            WEB.replace("  replicas", &format!("  {typed}\n  replicas"))
        ));
        assert!(
            labels(&fields).contains(&"minReadySeconds") && !labels(&fields).contains(&"replicas"),
            "{typed}"
        );
    }
    assert_eq!(
        labels(&offered(&format!("{WEB}        imagePullPolicy: |"))),
        ["Always", "IfNotPresent", "Never"]
    );
    assert!(
        labels(&offered(&format!("{WEB}        ports: [{{name: '😀', |}}]")))
            .contains(&"containerPort")
    );
    let volumes = "      volumes:\n      - name: cache\n      - name: \"1\"\n";
    let names = offered(&format!("{WEB}        volumeMounts:\n        - name: |\n{volumes}"));
    assert_eq!(
        Vec::from_iter(names.iter().map(|it| &it["textEdit"]["newText"])),
        ["cache", "\"1\""]
    );
    assert_eq!(
        labels(&offered(
            "apiVersion: v1\nkind: PersistentVolumeClaim\nspec:\n  accessModes:\n  - |\n"
        ))
        .len(),
        4
    );
}

#[test]
fn a_completed_field_brings_its_required_children() {
    let folder = tree(&[]);
    for (takes_snippets, expected) in [
        (false, "volumeMounts:\r\n        - mountPath: /data\r\n          name: example"),
        (true, "volumeMounts:\r\n- mountPath: ${1:/data}\r\n  name: ${2:example}"),
    ] {
        let mut editor = Editor::start(folder.path(), "", takes_snippets);
        let items = complete(&mut editor, &format!("{WEB}        vol|\n").replace('\n', "\r\n"));
        assert_eq!(
            items.iter().find(|it| it["label"] == "volumeMounts").unwrap()["textEdit"]["newText"],
            expected
        );
    }
}

#[test]
fn the_crds_of_the_workspace_and_of_the_flags_are_loaded_and_followed() {
    let crd = std::fs::read_to_string(in_project(TRAIL_CRD)).unwrap();
    let trail = "apiVersion: fieldguide.example/v1\nkind: Trail\nmetadata: {name: a}\nspec: {grade: flat}\n";
    let (folder, empty) = (tree(&[("crds/trail.yaml", &crd)]), tree(&[]));
    let count =
        |count: usize| move |it: &Value| it["diagnostics"].as_array().unwrap().len() == count;
    let mut own = Editor::start(folder.path(), "", false);
    if own.write("a.yaml", trail).is_empty() {
        own.diagnostics(count(1));
    }
    let mut named = Editor::start(
        empty.path(),
        &format!("--schema {}/crds/trail.yaml", folder.path().display()),
        false,
    );
    assert_eq!(named.write("a.yaml", trail).len(), 1);
    std::fs::write(folder.path().join("crds/trail.yaml"), crd.replace("[easy,", "[flat,")).unwrap();
    own.diagnostics(count(0));
    named.diagnostics(count(0));
}

#[test]
fn cut_and_garbled_manifests_get_every_answer() {
    let folder = tree(&[]);
    let (mut editor, mut random) =
        (Editor::start(folder.path(), "", true), SmallRng::seed_from_u64(1));
    let files = walkdir::WalkDir::new(in_project("tests/data/verdicts/builtin"))
        .sort_by_file_name()
        .min_depth(1);
    let junk = [
        "\t", "\"", "'", "{", "[", "]", ": ", "- ", "\n", "\r", "---", "é😀", "*a", "&a ", "!",
        "|", "#", "\u{2028}", "\\'", "? ", "\0",
    ];
    let mut answered = 0;
    for file in files {
        for _ in 0..3 {
            let mut text = std::fs::read_to_string(file.as_ref().unwrap().path()).unwrap();
            for _ in 0..random.random_range(1..4) {
                let start = text.floor_char_boundary(random.random_range(0..=text.len()));
                let end = text.floor_char_boundary(
                    start + [0, 0, 3, 40, 100_000].choose(&mut random).unwrap(),
                );
                text.replace_range(start..end, junk.choose(&mut random).unwrap());
            }
            editor.write("a.yaml", &text);
            for method in ["completion", "hover", "codeAction"] {
                let line = random.random_range(0..text.lines().count() + 2);
                answered +=
                    usize::from(!editor.at(method, line, random.random_range(0..24)).is_null());
            }
        }
    }
    assert!(answered > 400, "{answered}");
    assert_eq!(editor.leave(), 0);
}
