//! What must hold for any input. `fuzz/` drives these, and the tests replay `tests/data/fuzz`.
//! No ordinary build has this module.

use std::sync::{Arc, LazyLock};

use serde_json::json;

use crate::fieldpath::FieldSet;
use crate::preview::pairing::Assumptions;
use crate::preview::session::{Session, Sheet};
use crate::preview::{Mode, Options, Outcome, story};
use crate::query::describe::Facts;
use crate::query::draft::Draft;
use crate::query::manifest::{Manifest, Part};
use crate::query::search::{Index, Within};
use crate::query::snippet::{Format, snippet};
use crate::query::validate::validate;
use crate::query::worked_example::worked_example;
use crate::report::preview::{self, Secrets};
use crate::report::text::Line;
use crate::report::{detail, field};
use crate::schema::{Found, LookupError, Schema};
use crate::source;
use crate::value::{self, Input, Value, write};

static SCHEMA: LazyLock<Arc<Schema>> = LazyLock::new(story::samples_schema);
static INDEX: LazyLock<Index> = LazyLock::new(|| Index::new(&SCHEMA));

/// libFuzzer aborts on any panic, also on the one that the YAML reader catches.
pub fn prepare() {
    let abort = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !value::is_parser_panic(panic) {
            abort(panic);
        }
    }));
}

fn assert_harmless(lines: &[Line]) {
    for span in lines.iter().flatten() {
        assert!(!span.content.contains(write::is_unprintable), "{span:?}");
    }
}

fn assert_reads_back(value: &Value) {
    let written = write::yaml(value);
    let documents = Input::new("", &written).documents().expect(&written);
    assert_eq!(documents.first().map_or(&Value::Null, |it| &it.value), value, "{written}");
}

/// What is read can be written and read again, and each of its problems has a line.
pub fn yaml(text: &str) {
    let input = Input::new("", text);
    input.documents().iter().flatten().for_each(|document| assert_reads_back(&document.value));
    let Ok(manifest) = Manifest::new(&SCHEMA, Sheet::new(input, None), Default::default()) else {
        return;
    };
    let mut part = Part::default();
    for index in 0..manifest.len() {
        assert_harmless(&[crate::report::manifest::line(&manifest, index, Secrets::Masked)]);
        manifest.turn_to(&SCHEMA, index, &mut part);
        manifest.locate(&SCHEMA, &part, index).map(|it| (it.mark(), part.owners(&it)));
    }
}

/// Whatever the text, the lenient reader gives one that can be read, with each line in its place.
/// The language server answers at every place in it.
pub fn lenient(text: &str) {
    let input = Input::new("", text);
    let readable = input.readable();
    assert_eq!(readable.mended.is_some(), input.documents().is_err());
    let mended = readable.mended.unwrap_or(input.clone());
    let line_breaks =
        |input: &Input| input.text.match_indices('\n').map(|(at, _)| at).collect::<Vec<_>>();
    assert_eq!(line_breaks(&mended), line_breaks(&input));
    assert!(mended.documents().is_ok() || mended.documents().is_err_and(|it| it.is_past_limit()));
    crate::lsp::try_everywhere(&SCHEMA, text);
}

/// Any text is taken for Go.
pub fn go(text: &str) {
    schema(&format!("{text}\nfunc _() {{}} // GetOpenAPIDefinitions"));
}

/// A schema that loads can be shown, searched, and merged by.
pub fn schema(text: &str) {
    let Ok(schema) = source::load(None, &[Input::new("", text)]).map(Arc::new) else { return };
    let own = schema.named_types().filter(|&(ty, _)| schema.is_from_files || schema.is_custom(ty));
    for root in own.take(3).map(|(ty, _)| Facts::root(&schema, ty)) {
        let below = root.descendants().unwrap_or_default().into_iter().map(|(_, facts)| facts);
        for facts in below.take(20).chain([root]) {
            show(&schema, facts.place.clone().into());
            let story = worked_example(&schema, &facts.place);
            story.map(|it| Session::of_story(Arc::clone(&schema), it, jiff::Timestamp::UNIX_EPOCH));
        }
    }
    if schema.is_from_files {
        Index::new(&schema).search(&schema, "spec name", Within::All, 5).expect("it has no filter");
    }
}

/// The text is a CRD's CEL rule, and a pattern in it. The CRD and an object of it get a verdict.
pub fn rule(text: &str) {
    let word = json!({"type": "string"});
    let fields = json!({"text": word, "number": {"type": "integer"}, "list": {"type": "array", "items": word}});
    let properties = json!({
        "spec": {"type": "object", "properties": fields, "x-kubernetes-validations": [{"rule": text}]},
        "word": {"type": "string", "pattern": text},
    });
    let version = json!({"name": "v1", "served": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": properties}}});
    let names = json!({"kind": "A", "plural": "as"});
    let spec =
        json!({"group": "a.example", "scope": "Cluster", "names": names, "versions": [version]});
    let crd = json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec});
    let crd = Input::new("", write::json(&crd));
    let Ok(schema) = source::load(None, std::slice::from_ref(&crd)) else { return };
    let object = "{apiVersion: a.example/v1, kind: A, metadata: {name: a}, spec: {text: 1Gi, number: 7, list: [a, é]}}";
    for input in
        [crd, Input::new("", object), Input::new("", object.replace("spec:", "word: ab, spec:"))]
    {
        validate(&schema, &input, &Default::default()).expect("it can be read");
    }
}

fn show(schema: &Schema, found: Found) {
    let facts = Facts::at(schema, found.place.clone());
    assert_harmless(&detail::detail(&facts, &[], detail::Cel::Shown, 40));
    assert_harmless(&field::table(&[(0, facts)]));
    let mut draft = Draft::of(&[found]);
    (draft.is_complete, draft.has_comments) = (true, true);
    for format in [Format::Yaml, Format::Jsonpath, Format::Explain, Format::Patch] {
        snippet(schema, &draft, format, &Default::default()).ok();
    }
}

/// A path that resolves is printed as a path.
pub fn path(text: &str) {
    if let Ok(found) = SCHEMA.find(text, None) {
        let again = SCHEMA.find(&SCHEMA.path(&found.place), None);
        assert!(!matches!(again, Err(LookupError::Syntax { .. } | LookupError::NoRoot { .. })));
        show(&SCHEMA, found);
    }
}

pub fn search(text: &str) {
    for hit in INDEX.search(&SCHEMA, text, Within::All, 3).unwrap_or_default() {
        assert_harmless(&[field::hit(&SCHEMA, &hit, 30)]);
        hit.why(&SCHEMA);
    }
}

/// A set that is read is written so that it reads as the same set.
pub fn fields_v1(text: &str) {
    let Ok(Ok(set)) = text.parse().map(|fields| FieldSet::from_fields_v1(&fields)) else { return };
    assert_eq!(FieldSet::from_fields_v1(&set.to_fields_v1()).as_ref(), Ok(&set));
    let mut rest = set.clone();
    rest.subtract(&set);
    assert!(rest.is_empty() && set.intersection(&set) == set);
}

/// The first document is the live object, and the second a change: a strategic merge patch, and
/// whatever else it can be sent as.
pub fn patch(text: &str) {
    let Some((live, change)) = text.split_once("\n---\n") else { return };
    let [live, change] = [live, change].map(|it| Sheet::new(Input::new("", it), None));
    let (options, assumptions) =
        (Options { mode: Mode::Strategic, ..Options::default() }, Assumptions::default());
    let session = Session::new(Arc::clone(&SCHEMA), Some(live), change, options, assumptions);
    for pair in session.pairs().into_iter().flatten().flatten().take(2) {
        for mode in Mode::fitting(&pair.change) {
            let options = Options { mode, ..Options::default() };
            let result =
                crate::explain::explain(&SCHEMA, &pair, &options, jiff::Timestamp::UNIX_EPOCH);
            assert_eq!(result.object.is_some(), result.outcome == Outcome::Applied);
            assert_harmless(&preview::report(&result, Secrets::Masked, 60));
        }
    }
}

#[test]
fn the_seeds_and_all_that_the_fuzzer_has_found_pass() {
    let targets: [(_, fn(&str)); 9] = [
        ("yaml", yaml),
        ("lenient", lenient),
        ("rule", rule),
        ("go", go),
        ("schema", schema),
        ("path", path),
        ("search", search),
        ("fields_v1", fields_v1),
        ("patch", patch),
    ];
    for (name, check) in targets {
        let folder = format!("{}/tests/data/fuzz/{name}", env!("CARGO_MANIFEST_DIR"));
        for file in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            println!("{}", file.display());
            check(&std::fs::read_to_string(file).unwrap());
        }
    }
}
