//! Thousands of random keys, clicks and sizes, through every screen.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};
use rand::prelude::*;
use serde_json::json;

use super::User;
use crate::preview::story::samples_schema;
use crate::query::manifest::Subject;
use crate::source::cluster::{Cluster, Name, Settings};
use crate::source::{Base, Loaded, Source};
use crate::tui::action::Job;
use crate::tui::app::App;
use crate::tui::errand::{Errand, Reply};
use crate::value::Input;

const EVENTS: usize = 350;
const LETTERS: &str = "jjkllh/mMyY?! =C#+<>XxSowpsrcudvt[]fabAiznNgGJKé漢";
const NAMED: [KeyCode; 12] = {
    use KeyCode::*;
    [Enter, Enter, Enter, Tab, BackTab, Esc, Esc, Esc, Down, Backspace, PageDown, End]
};
/// Each run starts on another screen, by these keys.
const OPENINGS: [&str; 17] = [
    "",
    "t",
    "a",
    "/port",
    "M",
    "m",
    "mA",
    "Ys",
    "c\r",
    "o",
    "o\rmS",
    "!",
    "w",
    "?",
    "open a manifest",
    "open a folder",
    "open a deploy",
];
const SCREENS: [&str; 18] = [
    "All types",
    "Choose",
    "Compare",
    "Copy as",
    "Folder",
    "Help",
    "Kinds",
    "Kinds by API group",
    "Live object",
    "Live objects",
    "Manifest",
    "Merge",
    "Merge samples",
    "Search",
    "Select by hand",
    "The server's dry run",
    "Type",
    "Warnings",
];

/// Nothing is ever sent to it: the test answers each errand itself.
fn cluster() -> Arc<Cluster> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let kubeconfig = json!({
        "current-context": "a",
        "contexts": [{"name": "a", "context": {"cluster": "a"}}],
        "clusters": [{"name": "a", "cluster": {"server": "http://127.0.0.1:1"}}],
    });
    std::fs::write(&file, kubeconfig.to_string()).unwrap();
    let settings = Settings {
        kubeconfig: Some(file.path().into()),
        context: None,
        namespace: None,
        timeout: Duration::ZERO,
        is_behind_screen: true,
    };
    Arc::new(Cluster::configure(settings).unwrap())
}

fn reply(errand: &Errand) -> Reply {
    match errand {
        Errand::List(_) => Reply::Names(vec![Name { namespace: None, name: "a".into() }]),
        Errand::Fetch(_) => Reply::Object(Some(
            json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}),
        )),
        Errand::FetchFor(_) => Reply::Live(None),
        Errand::Ask(_) => Reply::Failed("no answer".into()),
    }
}

impl User {
    fn key(&mut self, key: impl Into<KeyEvent>) {
        let mut job = self.app.handle(Event::Key(key.into()));
        while let Some(started) = job.take() {
            match started {
                Job::Copy(clip) => self.app.copied(clip, None),
                Job::Call(_, errand) => job = self.app.deliver(reply(&errand)),
                Job::Save(unsaved, file, _) => {
                    self.app.saved(unsaved, file, Err(std::io::ErrorKind::AlreadyExists.into()))
                }
                _ => {}
            }
        }
        self.send(Event::FocusGained);
    }
}

#[test]
fn no_screen_breaks_at_any_size() {
    let (schema, source) = (samples_schema(), Source::new(Base::Cluster(cluster()), Vec::new()));
    let loaded = Loaded { schema: Arc::clone(&schema), source, warnings: vec!["one".into()] };
    let place = schema.find("pod.spec.containers.ports", None).unwrap().place;
    let manifest = Input::new("a", "{apiVersion: v1, kind: Pod,\n spec: {nodeName: 1}}");
    let letters: Vec<_> = LETTERS.chars().collect();
    let mut seen = BTreeSet::new();
    for (seed, opening) in (0..).zip(OPENINGS) {
        let (mut user, mut rng) = (User::at("", (80, 24)), SmallRng::seed_from_u64(seed));
        user.app = App::new(loaded.clone(), Some(place.clone()), Default::default());
        match opening {
            "open a manifest" => user.open_manifest(manifest.clone()),
            "open a folder" => drop(
                user.app.open_subject(Subject::Folder(
                    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/reports/selector-immutable")
                        .into(),
                )),
            ),
            "open a deploy" => {
                user.open_manifest(Input::new(
                    "b",
                    "{apiVersion: v1, kind: Pod}\n---\n{apiVersion: v1, kind: Secret}",
                ));
                "m\u{1b}".chars().for_each(|key| user.key(super::code(key)));
            }
            keys => keys.chars().for_each(|key| user.key(super::code(key))),
        }
        for _ in 0..EVENTS {
            // Each screen is also drawn once at every tiny size.
            if seen.insert(user.app.top().name()) {
                for (width, height) in (1..8).flat_map(|width| (1..8).map(move |it| (width, it))) {
                    user.terminal.backend_mut().resize(width, height);
                    user.send(Event::Resize(width, height));
                }
            }
            let (x, y) = (rng.random_range(1..170), rng.random_range(1..55));
            match rng.random_range(0..20) {
                0 => user.terminal.backend_mut().resize(x, y),
                1 => user.terminal.backend_mut().resize(x % 9 + 1, y % 7 + 1),
                2 => drop(user.mouse(MouseEventKind::Down(MouseButton::Left), x, y)),
                3 => drop(user.mouse(MouseEventKind::Down(MouseButton::Left), x % 40, y % 10)),
                4 => drop(user.mouse(MouseEventKind::ScrollDown, x, y)),
                5 => drop(user.mouse(MouseEventKind::ScrollUp, x, y)),
                6 => user.key(KeyEvent::new(
                    KeyCode::Char(['d', 'u', 't'][usize::from(x % 3)]),
                    KeyModifiers::CONTROL,
                )),
                7..12 => user.key(*NAMED.choose(&mut rng).unwrap()),
                _ => user.key(KeyCode::Char(*letters.choose(&mut rng).unwrap())),
            }
        }
        user.terminal.backend_mut().resize(80, 24);
        assert!(user.press("\u{1b}").contains("fieldguide"));
    }
    assert_eq!(Vec::from_iter(seen), SCREENS);
}
