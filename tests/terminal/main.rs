//! The real binary on a pseudo-terminal.
#![cfg(unix)]

mod files;
mod looks;
#[path = "../support/mod.rs"]
mod support;

use std::process::Command;

use support::pty::Pty;

const SMALL: (u16, u16) = (80, 24);

fn assert_restored(pty: &Pty) {
    let screen = pty.screen();
    assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
    assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    assert!(format!("{:?}", pty.master.get_termios().unwrap().local_flags).contains("ICANON"));
}

#[test]
fn open_search_copy_merge_quit() {
    let mut pty = Pty::fieldguide("", SMALL, &[("SSH_TTY", "/dev/pts/0")]);
    pty.wait_for("ConfigMap").press("/deploy strategy").wait_for("Deployment.spec.strategy");
    pty.press("\r").wait_for("› spec › strategy").press("y").wait_for("OSC 52");
    assert_eq!(pty.clipboard().unwrap(), support::run("snippet deploy.spec.strategy").out);
    pty.press("Yj\r")
        .wait_until("the path", |pty| pty.clipboard().unwrap() == "Deployment.spec.strategy");
    pty.press("m").wait_for("An injected sidecar").press("\r").wait_for("owned by autoscaler");
    pty.press("f").wait_for("taken from autoscaler").press("\r").wait_for("› spec › replicas");
    assert_eq!(pty.press("q").end(), 0);
    assert_restored(&pty);
}

#[test]
fn keys_typed_ahead_all_count() {
    let mut pty = Pty::fieldguide("pod", SMALL, &[]);
    pty.wait_for("Pod").press("lljjjlljjjY").wait_for("Copy as").wait_for("containers:");
}

#[test]
fn where_nothing_can_copy_the_snippet_is_shown_and_the_mouse_let_go() {
    let mut pty = Pty::fieldguide("pod.spec.nodeName", SMALL, &[("TERM", "linux")]);
    pty.wait_for("nodeName").press("y").wait_for("select the text by hand");
    assert!(pty.screen().contents().contains("\nspec:"), "{}", pty.screen().contents());
    assert_eq!(pty.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    assert_eq!(pty.clipboard(), None);
}

#[test]
fn the_terminal_is_restored_after_ctrl_c_and_signals() {
    for signal in [None, Some("-TERM"), Some("-HUP"), Some("-INT")] {
        let mut pty = Pty::fieldguide("", SMALL, &[]);
        pty.wait_for("ConfigMap").press("/").wait_for("Type a name");
        match signal {
            Some(signal) => assert!(
                Command::new("kill")
                    .args([signal, &pty.pid().to_string()])
                    .status()
                    .unwrap()
                    .success()
            ),
            None => drop(pty.press("\u{3}")),
        }
        pty.end();
        assert_restored(&pty);
    }
}

/// The test program starts itself on a terminal. There its filter is fieldguide's PATH too.
#[test]
fn a_panic_behind_the_tree_of_a_limitrange_restores_the_terminal() {
    if let Some(trigger) = std::env::var_os("PANIC_WHEN") {
        std::thread::spawn(move || {
            support::eventually("the trigger", || std::fs::exists(&trigger).unwrap());
            panic!("on purpose");
        });
        let _ = fieldguide::run();
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let trigger = folder.path().join("now");
    let environment = [("PANIC_WHEN", trigger.to_str().unwrap()), ("RUST_TEST_NOCAPTURE", "1")];
    let program = std::env::current_exe().unwrap();
    let mut pty = Pty::start(&format!("'{}' limitrange", program.display()), SMALL, &environment);
    pty.wait_for("? help");
    std::fs::write(&trigger, "").unwrap();
    assert_eq!(pty.end(), 101);
    assert_restored(&pty);
    assert!(pty.screen().contents().contains("on purpose"));
}

#[test]
fn ctrl_z_gives_the_shell_back_and_fg_the_screen_even_in_a_pipeline() {
    let mut pty = Pty::start("bash --norc --noprofile -i", (120, 24), &[("HISTFILE", "")]);
    pty.press(&format!("'{}' pod.spec | cat\n", support::BINARY)).wait_for("? help");
    pty.press("\u{1a}").wait_for("Stopped");
    assert!(!pty.screen().alternate_screen());
    assert_eq!(pty.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    pty.press("echo $((6 * 7))\n").wait_for("42");
    pty.press("fg\n").wait_for("? help").press("l").wait_for("activeDeadlineSeconds");
    pty.press("q").wait_for("kind: Pod");
}

#[test]
fn an_editor_gets_the_terminal_as_the_shell_left_it() {
    let editor = "sh -c 'echo the editor; read line'";
    let mut pty = Pty::fieldguide("", SMALL, &[("EDITOR", editor)]);
    pty.wait_for("ConfigMap").press("m\r").wait_for("conflict").press("e").wait_for("the editor");
    assert_restored(&pty);
    assert_eq!(pty.press("\n").wait_for("owned by autoscaler").press("q").end(), 0);
    assert_restored(&pty);
}

#[test]
fn files_that_change_on_disk_refresh_the_preview() {
    let folder = tempfile::tempdir().unwrap();
    let (file, draft) = (folder.path().join("it's.yaml"), folder.path().join("draft"));
    let manifest = |value| {
        format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}, data: {{k: {value}}}}}")
    };
    std::fs::write(&file, manifest("first")).unwrap();
    let mut pty = Pty::fieldguide(&format!("preview -i \"{}\"", file.display()), SMALL, &[]);
    pty.wait_for("k: first");
    std::fs::write(&draft, manifest("second")).unwrap();
    std::fs::rename(&draft, &file).unwrap();
    pty.wait_for("k: second").press("Y\r").wait_for("Copied");
    let words = shlex::split(&pty.clipboard().unwrap()).unwrap();
    assert_eq!(
        words,
        ["kubectl", "apply", "--server-side", "--namespace=default", "-f", file.to_str().unwrap()]
    );
    std::fs::write(&file, "data: [").unwrap();
    pty.wait_for("Cannot be previewed").wait_for("it's.yaml:2:1");
}

#[test]
#[cfg(target_os = "linux")]
fn a_sample_is_edited_as_a_copy_and_the_edit_can_be_undone() {
    let mut pty =
        Pty::fieldguide("", SMALL, &[("EDITOR", "sed -i -e 's/replicas: 3/replicas: 7/'")]);
    pty.wait_for("ConfigMap").press("m\r").wait_for("conflict");
    pty.press("e").wait_for("shared with autoscaler").press("u").wait_for("owned by autoscaler");
    assert!(pty.screen().alternate_screen());
}

#[test]
fn a_key_switches_the_release_and_keeps_the_position() {
    let mut pty = Pty::fieldguide("hpa.spec.minReplicas", SMALL, &[]);
    pty.wait_for("1.37")
        .press("r\r")
        .wait_for("Kubernetes 1.36 (bundled)")
        .wait_for("› spec › minReplicas");
}

#[test]
fn a_snippet_is_saved_but_never_over_a_file_without_asking() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "mine").unwrap();
    let mut pty = Pty::fieldguide("cm.immutable", SMALL, &[]);
    pty.wait_for("immutable")
        .press(&format!("w\u{15}{}\r", file.path().display()))
        .wait_for("exists");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "mine");
    pty.press("j\r").wait_for("Saved as");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), support::run("snippet cm.immutable").out);
}

#[test]
fn the_explorer_works_between_redirected_streams() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let shell = |script: String| Pty::start(&format!("sh -c \"{script}\""), SMALL, &[]);
    let mut pty = shell(format!("'{}' deploy > {}", support::BINARY, file.path().display()));
    assert_eq!(pty.wait_for("Deployment").press("q").end(), 0);
    assert_eq!(
        std::fs::read_to_string(&file).unwrap(),
        support::run("snippet deploy --complete").out
    );

    let mut pty = shell(format!("cat {} | '{}' -", file.path().display(), support::BINARY));
    assert_eq!(pty.wait_for("No problems").press("j").wait_for("kind  string").press("q").end(), 0);
    assert_restored(&pty);
}
