//! The screens, drawn into a buffer. Snapshots show only our own sample schema's descriptions.

mod random;
mod secrets;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::backend::TestBackend;

use super::action::Job;
use super::app::App;
use super::keymap::{BINDINGS, Scope};
use crate::preview::session::Sheet;
use crate::preview::story::samples_schema;
use crate::query::manifest::{Manifest, Subject};
use crate::source::{Base, Loaded, Source};
use crate::value::Input;

const SIZES: [(u16, u16); 2] = [(80, 24), (160, 50)];

fn code(key: char) -> KeyCode {
    match key {
        '\r' => KeyCode::Enter,
        '\t' => KeyCode::Tab,
        '\u{1b}' => KeyCode::Esc,
        letter => KeyCode::Char(letter),
    }
}

struct User {
    app: App,
    terminal: ratatui::Terminal<TestBackend>,
}

impl User {
    fn at(path: &str, (width, height): (u16, u16)) -> Self {
        let schema = samples_schema();
        let place = schema.find(path, None).ok().map(|found| found.place);
        let terminal = ratatui::Terminal::new(TestBackend::new(width, height)).unwrap();
        let source = Source::new(Base::Release(None), Vec::new());
        let loaded = Loaded { schema, source, warnings: Vec::new() };
        let mut user = Self { app: App::new(loaded, place, Default::default()), terminal };
        user.send(Event::FocusGained);
        user
    }

    fn open_manifest(&mut self, input: Input) {
        let manifest =
            Manifest::new(&samples_schema(), Sheet::new(input, None), Default::default());
        self.app.open_subject(Subject::Manifest(manifest.unwrap().into()));
    }

    fn send(&mut self, event: Event) {
        if let Some(Job::Index(index)) = self.app.handle(event) {
            index.get();
        }
        self.terminal.draw(|frame| self.app.draw(frame)).unwrap();
    }

    fn press(&mut self, keys: &str) -> String {
        for key in keys.chars() {
            self.send(Event::Key(code(key).into()));
        }
        self.send(Event::FocusGained);
        self.terminal.backend().to_string()
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> String {
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
        self.press("")
    }
}

#[test]
fn snapshots() {
    let screens = [
        ("start", "", ""),
        ("tree", "trail.spec.stops", "l"),
        // A path is never looked for in descriptions, so no excerpt of one shows.
        ("search", "trail", "/trail.stops"),
        ("copy", "trail.spec.stops.minutes", "Y"),
        ("help", "trail", "?"),
        ("samples", "trail", "m"),
        ("conflict", "trail", "m\r"),
        ("example", "trail.spec.stops", "m"),
        ("snippet", "trail.spec.stops.minutes", "=45\rC"),
        ("compare", "trail", "c\r"),
        ("modes", "trail.spec.stops", "mA"),
    ];
    for ((name, path, keys), size) in
        screens.into_iter().flat_map(|it| SIZES.map(|size| (it, size)))
    {
        insta::assert_snapshot!(
            format!("{name}-{}x{}", size.0, size.1),
            User::at(path, size).press(keys)
        );
    }
}

#[test]
fn a_definition_is_followed_and_the_way_retraced() {
    let mut user = User::at("deploy.spec.template.spec", SIZES[0]);
    let definition = user.press("d");
    assert!(definition.contains("All types") && definition.contains("┌ PodSpec ─"), "{definition}");
    assert!(user.press("[").contains("Deployment apps/v1 › spec › template › spec ─"));
    assert!(user.press("]").contains("┌ PodSpec ─"));
    assert!(user.press("t").contains("Kinds"));
}

#[test]
fn it_opens_on_the_everyday_kinds_and_the_rest_are_a_key_away() {
    let mut user = User::at("", SIZES[0]);
    let start = user.press("");
    let lines =
        ["Trail", "Deployment", "Pod", "Service"].map(|kind| start.find(&format!("▸ {kind} ")));
    assert!(lines[0].is_some() && lines.is_sorted() && !start.contains("Binding"), "{start}");
    assert!(user.press("a/ComponentStatus\r").contains("Kinds by API group"));
    assert!(user.press("a").contains("one address for a set of pods"));
}

#[test]
fn the_details_read_top_down_and_deprecated_fields_are_tagged() {
    let stops = User::at("trail.spec.stops", SIZES[1]).press("");
    let starts = ["The places at which", "LIST", "BOUNDS"].map(|it| stops.find(it));
    assert!(starts[0].is_some() && starts.is_sorted() && !stops.contains("granular"), "{stops}");
    let volumes = User::at("pod.spec.volumes.configMap", SIZES[0]).press("");
    let is_tagged =
        |name| volumes.lines().any(|it| it.contains(name) && it.contains(" deprecated "));
    assert!(is_tagged("▸ cinder") && !is_tagged("▸ configMap"), "{volumes}");
}

#[test]
fn the_version_switches_in_place() {
    let mut user = User::at("trail.spec.stops.name", SIZES[0]);
    let older = user.press("v");
    assert!(
        older.contains("v1beta1 › spec › stops ─")
            && older.contains("has no `name`")
            && older.contains("deprecated"),
        "{older}"
    );
    assert!(user.press("v").contains("example/v1 › spec › stops ─"));
}

#[test]
fn a_cycle_opens_as_deep_as_it_is_asked_to() {
    let screen = User::at("JSONSchemaProps.not.not.not", SIZES[1]).press("");
    assert!(screen.contains("› not › not › not") && screen.contains("↻ not"), "{screen}");
}

#[test]
fn search_folds_places_and_esc_goes_back() {
    let mut user = User::at("trail.spec", SIZES[0]);
    let before = user.press("");
    assert_eq!(user.press("/imagePullPolicy").matches("containers.imagePullPolicy").count(), 1);
    assert!(user.press("\t").contains("Deployment.spec.template.spec.containers.imagePullPolicy"));
    assert_eq!(user.press("\u{1b}\u{1b}"), before);
    user.press("/");
    user.send(Event::Paste("svc.spec.ports[0]\n".into()));
    assert!(user.press("\r").contains("Service v1 › spec › ports ─"));
}

#[test]
fn the_mouse_selects_opens_and_scrolls() {
    let (mut user, click) = (User::at("", SIZES[0]), MouseEventKind::Down(MouseButton::Left));
    assert!(!user.mouse(click, 20, 5).contains("metadata"));
    assert!(user.mouse(click, 20, 5).contains("metadata"));
    assert!(user.mouse(MouseEventKind::ScrollDown, 20, 3).contains("› metadata"));
}

#[test]
fn the_workbench_switches_accepts_and_leads_to_the_tree() {
    let mut user = User::at("trail.spec.notices", SIZES[0]);
    assert!(user.press("m").contains("server-side apply by team-b: conflict"));
    assert!(user.press("b").contains("by kubectl: conflict"));
    assert!(user.press("bb").contains("by team-a: would apply"));
    assert!(user.press("a").contains("client-side apply by team-a"));
    assert!(user.press("c").contains("no change"));
    assert!(user.press("u").contains("2 changes"));
    assert!(user.press("\r").contains("Trail fieldguide.example/v1 › spec › notices"));
    assert!(user.press("\u{1b}z").contains("kind: Trail"));
}

/// `UPDATE=1 cargo test keys` rewrites the page.
#[test]
fn the_manual_lists_the_keys_of_the_table() {
    let mut page = String::from(
        "# Keys\n\nThe footer shows the keys of the moment, and `?` shows these. With the mouse, a click selects, a\n\
         second click opens, and the wheel scrolls the pane under it.\n",
    );
    for scope in Scope::ALL {
        page += &format!("\n## {}\n\n| Keys | Action |\n|---|---|\n", scope.title());
        for binding in BINDINGS.iter().filter(|binding| binding.scope == scope) {
            page += &format!("| `{}` | {} |\n", binding.keys.replace(' ', "` `"), binding.help);
        }
    }
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/keys.md");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(file, &page).unwrap();
    }
    assert_eq!(std::fs::read_to_string(file).unwrap(), page);
}

#[test]
fn a_value_is_checked_or_chosen_and_the_snippet_goes_to_the_merge_screen() {
    let mut user = User::at("trail.spec.stops.minutes", SIZES[1]);
    assert!(user.press("=99\r").contains("must be at most 90"));
    user.send(Event::Key(KeyCode::Backspace.into()));
    assert!(user.press("\r").contains("minutes: 9 "));
    user.send(Event::Paste("trail.spec.grade".into()));
    let both = user.press("\r=st\r");
    assert!(
        both.contains("grade: steep") && both.contains("minutes: 9 ") && both.contains("grade ●"),
        "{both}"
    );
    assert!(
        user.press("S")
            .contains("Trail default/example, server-side apply by kubectl: would apply")
    );
    assert!(!user.press("\u{1b}x").contains("Snippet"));
}

#[test]
fn used_by_and_a_limited_search_are_jumps() {
    let mut user = User::at("Toleration", SIZES[1]);
    let menu = user.press("u");
    assert!(
        menu.contains("PodSpec.tolerations") && menu.contains("Job.spec.template.spec.tolerations"),
        "{menu}"
    );
    assert!(user.press("G\r/image").contains("Pod.spec.containers.image"));
    user.send(Event::Key(KeyEvent::new(KeyCode::Char('t'), KeyModifiers::CONTROL)));
    assert!(!user.press("").contains("Pod.spec.containers.image"));
}

#[test]
fn a_manifest_is_explained_line_by_line() {
    let text = "\
apiVersion: fieldguide.example/v1
kind: Trail
metadata:
  name: ridge
  managedFields:
  - {manager: north, operation: Apply, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:grade': {}}}}
spec:
  grade: flat
  stpos: []
---
apiVersion: v1
kind: Secret
metadata: {name: gate}
stringData:
  code: |
    hunter2
";
    for size in SIZES {
        let mut user = User::at("", size);
        user.open_manifest(Input::new("ridge.yaml", text));
        insta::assert_snapshot!(format!("manifest-{}x{}", size.0, size.1), user.press(""));
        assert!(user.press("n").contains("did you mean `stops`?"));
        assert!(!user.press("G").contains("hunter2") && user.press("s").contains("hunter2"));
    }
}
