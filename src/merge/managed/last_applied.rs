//! The annotation in which client-side apply remembers the file.

use crate::fieldpath::{self, FieldSet, Path, Step};
use crate::merge::typed::{self, Duplicates};
use crate::schema::Node;
use crate::value::{self, Value, go_json};

pub const ANNOTATION: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// The one manager for which the server minds the annotation.
pub const SERVER_SIDE_MANAGER: &str = "kubectl";

const KEYS: [&str; 3] = ["metadata", "annotations", ANNOTATION];
const MAX_ANNOTATION_BYTES: usize = 256 << 10;

pub fn path() -> Path {
    fieldpath::fields(&KEYS)
}

pub fn is_path(path: &[Step]) -> bool {
    path.iter().map(Step::name).eq(KEYS.map(Some))
}

pub fn text(object: &Value) -> Option<&str> {
    let text = object["metadata"]["annotations"][ANNOTATION].as_str();
    text.filter(|text| !text.is_empty())
}

pub fn read(object: &Value) -> Option<serde_json::Result<Value>> {
    text(object).map(str::parse)
}

fn annotations(object: &mut Value) -> &mut value::Object {
    value::map_at(&mut object["metadata"], "annotations")
}

/// The file as kubectl sends it: with itself in the annotation.
pub fn annotated(file: &Value) -> Value {
    let mut file = file.clone();
    annotations(&mut file).shift_remove(ANNOTATION);
    let record = go_json(&file) + "\n";
    annotations(&mut file).insert(ANNOTATION.into(), record.into());
    file
}

/// Keeps an existing annotation in step with a server-side apply.
pub(super) fn refresh(object: &mut Value, config: &Value) {
    if text(object).is_none() {
        return;
    }
    let mut config = config.clone();
    value::take(&mut config, &KEYS);
    let annotations = annotations(object);
    annotations.insert(ANNOTATION.into(), (go_json(&config) + "\n").into());
    let sizes = annotations.iter().map(|(key, text)| key.len() + value::text(text).len());
    if sizes.sum::<usize>() > MAX_ANNOTATION_BYTES {
        annotations.shift_remove(ANNOTATION);
    }
}

/// The fields of the annotation that nobody has changed since.
pub(super) fn unchanged_fields(root: Node, live: &Value) -> Option<FieldSet> {
    let last = read(live)?.ok()?;
    let is_valid = typed::validate(root, &last, Duplicates::Refused).is_empty();
    (is_valid && last["apiVersion"] == live["apiVersion"]).then(|| {
        let comparison = typed::compare(root, &last, live);
        let mut fields = typed::field_set(root, &last);
        fields.subtract(&comparison.written);
        fields.subtract(&comparison.removed);
        fields
    })
}
