//! A move of the cursor and its frame, at 160x50, with few rows and with very many.

use std::sync::Arc;

use criterion::{BenchmarkId, Criterion};
use crossterm::event::{Event, KeyCode};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use serde_json::json;

use crate::engines::{account, newest, session};
use crate::preview::Mode;
use crate::preview::session::Sheet;
use crate::query::manifest::{Manifest, Subject};
use crate::report::preview::Secrets;
use crate::schema::Schema;
use crate::source::{self, Base, Loaded, Source};
use crate::tui::action::{Effect, Merge};
use crate::tui::app::App;
use crate::value::{Input, Value, write};

fn app(schema: Arc<Schema>, path: &str) -> App {
    let place = schema.find(path, None).unwrap().place;
    let source = Source::new(Base::Release(None), Vec::new());
    App::new(Loaded { schema, source, warnings: Vec::new() }, Some(place), Default::default())
}

fn tree(rows: usize) -> App {
    let field = |number| (format!("f{number:06}"), json!({"type": "string"}));
    let fields: Value = (0..rows).map(field).collect();
    let document = json!({"definitions": {"Wide": {"type": "object", "properties": fields}}});
    let schema = source::load(None, &[Input::new("wide", document.to_string())]).unwrap();
    app(Arc::new(schema), &format!("Wide.f{:06}", rows / 2))
}

fn manifest(rows: usize) -> App {
    let (schema, input) = (newest(), Input::new("", write::yaml(&account(0..rows))));
    let mut app = app(Arc::clone(&schema), "pod");
    let manifest = Manifest::new(&schema, Sheet::new(input, None), Default::default());
    app.open_subject(Subject::Manifest(manifest.unwrap().into()));
    app
}

fn merge(rows: usize) -> App {
    let (schema, objects) = (newest(), [account(0..rows / 2), account(rows / 2..rows)]);
    let mut app = app(Arc::clone(&schema), "pod");
    let session = session(&schema, &objects, Mode::ServerSide);
    app.carry_out(Effect::Preview(Merge::new(session, Secrets::Masked)));
    app
}

pub fn frames(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("frame");
    let screens = [("tree", tree as fn(usize) -> App), ("manifest", manifest), ("merge", merge)];
    for ((name, open), rows) in screens.into_iter().flat_map(|it| [(it, 100), (it, 100_000)]) {
        let mut app = std::cell::LazyCell::new(|| open(rows));
        let mut terminal = Terminal::new(TestBackend::new(160, 50)).unwrap();
        let mut keys = [KeyCode::Down, KeyCode::Up].into_iter().cycle();
        group.bench_function(BenchmarkId::new(name, rows), |it| {
            let app: &mut App = &mut app;
            it.iter(|| {
                app.handle(Event::Key(keys.next().unwrap().into()));
                terminal.draw(|frame| app.draw(frame)).unwrap().count
            });
        });
    }
}
