//! Reading, and each way of merging.

use std::sync::Arc;

use criterion::{BenchmarkId, Criterion, Throughput};
use serde_json::json;

use crate::merge::managed::{Manager, Managers, Operation, Writer};
use crate::merge::typed::{self, Duplicates};
use crate::preview::pairing::Assumptions;
use crate::preview::session::{Session, Sheet};
use crate::preview::{Mode, Options, Outcome};
use crate::query::draft::Draft;
use crate::schema::Schema;
use crate::source;
use crate::value::{Input, Value, write};

pub fn newest() -> Arc<Schema> {
    Arc::new(source::load(None, &[]).unwrap())
}

/// A ServiceAccount with one keyed list.
pub fn account(items: std::ops::Range<usize>) -> Value {
    let secrets: Value = items.map(|number| json!({"name": format!("s{number}")})).collect();
    json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "a"}, "secrets": secrets})
}

/// `first` is applied, and `second` is the change to its result.
pub fn session(schema: &Arc<Schema>, [first, second]: &[Value; 2], mode: Mode) -> Session {
    let sheet = |value| Sheet::new(Input::new("", write::json(value)), None);
    let start = |live, change, mode| {
        let options = Options { mode, ..Options::default() };
        Session::new(Arc::clone(schema), live, sheet(change), options, Assumptions::default())
    };
    let mut creation =
        start(None, first, if mode == Mode::ClientSide { mode } else { Mode::ServerSide });
    assert!(creation.accept(jiff::Timestamp::UNIX_EPOCH));
    start(creation.sheet(crate::preview::session::Side::Live).cloned(), second, mode)
}

pub fn reading(criterion: &mut Criterion) {
    let crd = Input::new("", include_str!("../../assets/samples/trail.crd.yaml"));
    let many = Input::new("", vec![crd.text.as_str(); 100].join("---\n"));
    let mut group = criterion.benchmark_group("read");
    group.bench_function("release", |it| it.iter(newest));
    group.throughput(Throughput::Bytes(many.text.len() as u64));
    group.bench_function("yaml", |it| it.iter(|| many.documents().unwrap()));
    group.bench_function("crds", |it| {
        it.iter(|| source::load(None, std::slice::from_ref(&many)).unwrap())
    });
}

pub fn previews(criterion: &mut Criterion) {
    let schema = newest();
    let mut draft =
        Draft::of(&[schema.find("deploy.spec.template.spec.containers.ports", None).unwrap()]);
    draft.is_complete = true;
    let first = Input::new("", draft.yaml(&schema)).documents().unwrap().remove(0).value;
    let mut second = first.clone();
    second["spec"]["template"]["spec"]["containers"][0]["image"] = "example:2".into();
    let operations = json!([{"op": "add", "path": "/spec/replicas", "value": 3}]);
    let mut group = criterion.benchmark_group("preview");
    let mut measure = |id: BenchmarkId, objects: &[Value; 2], mode| {
        group.bench_function(id, |it| {
            let session = session(&schema, objects, mode);
            let pair = session.pairs().unwrap().remove(0).unwrap();
            let preview = || session.preview(&pair, jiff::Timestamp::UNIX_EPOCH);
            assert_eq!(preview().outcome, Outcome::Applied);
            it.iter(preview);
        });
    };
    for change in [second, operations] {
        for mode in Mode::fitting(&change) {
            measure(
                BenchmarkId::new("deployment", mode.name()),
                &[first.clone(), change.clone()],
                mode,
            );
        }
    }
    for mode in [Mode::ServerSide, Mode::ClientSide] {
        for items in [300, 3000] {
            let objects = [account(0..items), account(items / 2..items * 3 / 2)];
            measure(BenchmarkId::new(format!("items/{}", mode.name()), items), &objects, mode);
        }
    }
}

/// Two managers apply each object in the folder `$OBJECTS`, as in `benches/smd`.
pub fn twice(criterion: &mut Criterion) {
    let Some(folder) = std::env::var_os("OBJECTS") else { return };
    let schema = source::load(Some("1.34"), &[]).unwrap();
    let mut group = criterion.benchmark_group("twice");
    for file in std::fs::read_dir(folder).unwrap() {
        let object =
            Input::read(&file.unwrap().path()).unwrap().documents().unwrap().remove(0).value;
        let kind = object["kind"].as_str().unwrap();
        let root = schema.node(schema.kind("v1", kind).unwrap().ty);
        let writers = ["first", "second"].map(|name| {
            let manager = Manager {
                name: name.into(),
                operation: Operation::Apply,
                api_version: "v1".into(),
                subresource: String::new(),
            };
            Writer { root, manager, ignored: Vec::new(), now: String::new() }
        });
        let apply = || {
            let (mut live, mut managers) = (json!({}), Managers::default());
            for writer in &writers {
                assert!(typed::validate(root, &object, Duplicates::Refused).is_empty());
                let applied = managers.apply(writer, &live, &object);
                assert!(applied.conflicts.is_empty());
                (live, managers) = (applied.object, applied.managers);
            }
            managers
        };
        group.bench_function(kind, |it| it.iter(apply));
    }
}
