//! What must never happen by accident: a write to a cluster, a command for another one, lost work.
#![cfg(unix)]

mod support;

use std::fs;

use serde_json::{Value, json};
use support::mock::{KETTLES, Mock};
use support::pty::Pty;
use support::user::User;

fn kettle(litres: u32) -> Value {
    let metadata = json!({"name": "red", "namespace": "kitchen"});
    json!({"apiVersion": "tea.example/v1", "kind": "Kettle", "metadata": metadata, "spec": {"litres": litres}})
}

/// The merge screen on a kettle that goes from 1 litre to 2.
fn merging(mock: &Mock, user: &User, flags: &str) -> Pty {
    let file = user.home.path().join("kettle.yaml");
    fs::write(&file, kettle(2).to_string()).unwrap();
    mock.set(&format!("{KETTLES}/red"), 200, kettle(1));
    let mut pty = user.explore(&format!("preview -i '{}' --as merge {flags}", file.display()));
    pty.wait_for("would apply");
    pty
}

fn writes(mock: &Mock) -> usize {
    mock.requests().iter().filter(|it| it.method != "GET").count()
}

#[test]
fn every_command_carries_its_cluster_and_every_screen_names_it() {
    let mock = Mock::start();
    let user = mock.user();
    let kubeconfig = format!("--kubeconfig={}", user.kubeconfig().display());
    for format in ["patch", "explain"] {
        let command =
            user.run(&format!("snippet kt.spec.litres --format {format} --context work")).out;
        assert!(
            command.contains(&format!("--context=work {kubeconfig} --namespace=office")),
            "{command}"
        );
    }
    assert!(user.run("snippet pod.spec --format patch -n shop").out.contains(" --namespace=shop "));

    let mut pty = merging(&mock, &user, "--context work");
    let names_it = |pty: &Pty| pty.screen().contents().starts_with(" fieldguide  work ");
    pty.press("Y\r").wait_until("a copy", |pty| pty.clipboard().is_some());
    let command = pty.clipboard().unwrap();
    assert!(
        command.contains(&format!("--context=work {kubeconfig} --namespace=kitchen")),
        "{command}"
    );
    assert!(names_it(&pty));
    for (keys, screen) in
        [("m", "Merge samples"), ("\r", "Step "), ("\r", "Kinds"), ("/", "Search")]
    {
        assert!(names_it(pty.press(keys).wait_for(screen)), "{}", pty.screen().contents());
    }
}

#[test]
fn several_kubeconfigs_go_along_in_their_variable() {
    let user = Mock::start().user();
    let other = user.home.path().join("an other");
    fs::write(&other, "{}").unwrap();
    let list = std::env::join_paths([user.kubeconfig(), other]).unwrap();
    let mut command = user.command(support::BINARY, "snippet kt --format explain --cluster");
    let command = support::finish(command.env("KUBECONFIG", &list), "").out;
    assert!(
        command.starts_with(&format!("KUBECONFIG='{}' kubectl explain", list.display())),
        "{command}"
    );
}

#[test]
fn a_server_that_stores_a_dry_run_gets_only_one() {
    let mock = Mock::start();
    let (user, red) = (mock.user(), format!("{KETTLES}/red"));
    mock.ignore_dry_runs();
    mock.set(&format!("PATCH {red}"), 200, kettle(2));
    let two = format!("{}\n---\n{}", kettle(2), kettle(3));
    for (status, effect) in [(200, ".spec.litres was changed"), (404, "it now exists")] {
        mock.set(&red, status, kettle(1));
        let ran = user.run_with("preview - --cluster --as all --ask-server", &two);
        let [risk, report] = ["may ignore the dry run", effect].map(|it| ran.err.find(it));
        assert!(ran.status == 2 && risk.is_some() && risk < report, "{ran:?}");
        assert_eq!(writes(&mock), 1);
    }

    let mut pty = merging(&mock, &user, "--cluster");
    pty.press("S").wait_for("Send a dry run?").press("\rS").wait_for("Send a dry run?");
    assert_eq!(writes(&mock), 0);
    pty.press("j\r").wait_for("ignored dryRun=All").press("\rS").wait_for("no more are sent");
    assert_eq!(writes(&mock), 1);
}

#[test]
fn the_servers_refusal_stays_in_view_until_the_change_is_another() {
    let mock = Mock::start();
    let user = mock.user();
    mock.set(&format!("PATCH {KETTLES}/red"), 422, json!({"message": "too much tea"}));
    let mut pty = merging(&mock, &user, "--cluster");
    pty.press("Sj\r").wait_for("too much tea").press("\rz").wait_for("kind: Kettle");
    let screen = pty.screen().contents();
    assert!(
        screen.contains("the server refuses it (422)") && screen.contains("too much tea"),
        "{screen}"
    );
    assert!(!screen.contains("would apply"), "{screen}");
    pty.press("b").wait_for("would apply");
}

#[test]
fn a_snippet_is_not_lost_by_quitting_and_its_file_is_remembered() {
    let home = tempfile::tempdir().unwrap();
    let (file, environment) =
        (home.path().join("t.yaml"), [("HOME", home.path().to_str().unwrap())]);
    let holds = |text: &str| fs::read_to_string(&file).is_ok_and(|it| it.contains(text));
    let mut pty = Pty::fieldguide("deploy.spec.replicas", (80, 24), &environment);
    pty.press(" q").wait_for("The snippet is not saved").press("\r").wait_for("deployment.yaml");
    pty.press("\u{15}~/no/t.yaml\r").wait_for("Not saved: ");
    pty.press("\u{15}~/t.yaml\r").wait_for("Saved as ~/t.yaml");
    assert!(holds("replicas: 3"));
    pty.press("Cw\r").wait_until("the second text", |_| holds("selector"));

    fs::write(&file, "edited elsewhere").unwrap();
    pty.press("#w\r").wait_for("~/t.yaml exists").press("q").wait_for("The snippet is not saved");
    assert_eq!(pty.press("q").end(), 0);
    assert!(holds("edited elsewhere"));
}
