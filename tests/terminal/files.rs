//! Working on a snippet, a file and a folder.

use std::fs;

use super::SMALL;
use crate::support::pty::Pty;
use crate::support::{WEB, tree};

const SSH: (&str, &str) = ("SSH_TTY", "/dev/pts/0");

#[test]
fn a_snippet_goes_to_the_editor_and_takes_more_marks_without_losing_comments() {
    let editor = r#"sh -c 'sed -i "s/^kind.*/& # mine/; s/replicas: 3/replicas: -3/" "$2"' editor"#;
    let mut pty = Pty::fieldguide("deploy.spec.replicas", (160, 50), &[("EDITOR", editor), SSH]);
    pty.wait_for("replicas").press(" C").wait_for("No problems").press("e").wait_for("1 problem");
    pty.press("=")
        .wait_for("replicas (integer)")
        .press("4\r")
        .wait_for("No problems")
        .press("y")
        .wait_for("OSC 52");
    let copied = pty.clipboard().unwrap();
    assert!(
        copied.contains("# mine\nkind: Deployment") && copied.contains("replicas: 4"),
        "{copied}"
    );
}

#[test]
fn typing_chooses_among_an_enums_values_and_one_mark_can_go() {
    let mut pty = Pty::fieldguide("pod.spec.containers.livenessProbe.httpGet.scheme", SMALL, &[]);
    pty.wait_for("scheme").press("=https\r").wait_for("scheme: HTTPS");
    pty.press("/nodeSelector\r=a=b\r=c: d\r")
        .wait_for("c: d")
        .press(" ")
        .wait_for("Remove the mark")
        .press("\rp");
    assert_eq!(pty.end(), 0);
    let printed = pty.screen().contents();
    assert!(
        printed.contains("c: d") && !printed.contains("a: b") && printed.contains("HTTPS"),
        "{printed}"
    );
}

#[test]
fn the_manifest_screen_follows_edits_searches_copies_and_merges() {
    let folder = tree(&[("web.yaml", &WEB.replace("replicas", "replcas"))]);
    let file = folder.path().join("web.yaml");
    let editor = r#"sh -c 'sed -i "${1#+}s/replcas/replicas/" "$2"' editor"#;
    let mut pty = Pty::fieldguide(&file.display().to_string(), SMALL, &[("EDITOR", editor), SSH]);
    pty.wait_for("1 problem").press("e").wait_for("No problems");
    fs::write(&file, WEB.replace("  replicas: 2", "  repl")).unwrap();
    pty.wait_for("1 problem");
    fs::write(&file, WEB).unwrap();
    pty.wait_for("No problems").press("/image\ry").wait_for("OSC 52");
    assert!(
        pty.clipboard().unwrap().ends_with("      - name: app\n        image: web:1\n"),
        "{:?}",
        pty.clipboard()
    );
    pty.press("m").wait_for("a new object");
}

#[test]
fn a_folder_opens_on_its_first_problem_and_merges_as_a_table() {
    let flawed = WEB.replace("name: web", "name: api").replace("2", "-2");
    let folder = tree(&[("a.yaml", WEB), ("b/api.yaml", &flawed), ("values.yaml", "a: 1")]);
    let mut pty = Pty::fieldguide(&folder.path().display().to_string(), SMALL, &[]);
    pty.wait_for("2 files, 1 problem; skipped 1 other")
        .wait_for("line 6:")
        .press("\r")
        .wait_for("Manifest");
    pty.press("\u{1b}").wait_for("Folder").press("m").wait_for("2 objects: 1 refused, 1 create");
    pty.press("\r").wait_for("2 of 2").press("\u{1b}").wait_for("2 objects");
    fs::write(folder.path().join("b/api.yaml"), flawed.replace("-2", "1")).unwrap();
    pty.wait_for("2 objects: 2 create").press("\u{1b}").wait_for("0 problems");
}

#[test]
fn long_texts_are_worked_on_behind_the_frames_and_keys_wait_their_turn() {
    let variables: String =
        (0..3000).map(|number| format!("        - {{name: A{number}, value: a}}\n")).collect();
    let long = format!("{WEB}        env:\n{variables}");
    let folder = tree(&[("live.yaml", &long), ("web.yaml", &long.replace("web:1", "web:2"))]);
    let arguments =
        format!("preview -i {0}/web.yaml --live {0}/live.yaml", folder.path().display());
    let mut pty = Pty::fieldguide(&arguments, SMALL, &[]);
    pty.wait_for("Working…").press("fc").wait_for("no change");
    pty.press("u\u{1b}").wait_for("Cancelled").settle();
    assert!(pty.screen().contents().contains("no change"));
}

#[test]
fn the_compare_screen_can_be_searched() {
    let mut pty = Pty::fieldguide("pod.spec", SMALL, &[]);
    pty.wait_for("PodSpec")
        .press("c\r")
        .wait_for("1.36 → Kubernetes 1.37")
        .press("/emptydir")
        .wait_for("1 row");
    pty.wait_for("core.v1").press("\r\r").wait_for("emptyDir › mode");
}
