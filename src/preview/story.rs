//! Stories: several managers writing to one object, step by step.

use std::sync::Arc;

use serde::Deserialize;

use super::{Mode, Options, Subresource};
use crate::schema::{Schema, TypeId};
use crate::source::progress::Progress;
use crate::source::{Base, SchemaFile, Source};
use crate::value::{Input, Value};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Story {
    pub title: String,
    pub summary: String,
    /// How many steps have been played when the story opens.
    pub played: usize,
    pub steps: Vec<Turn>,
    /// The type of objects that have no kind.
    #[serde(skip)]
    pub ty: Option<TypeId>,
    /// Its values are made up, and are not to be validated.
    #[serde(skip)]
    pub is_made_up: bool,
}

/// One write.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Turn {
    pub says: String,
    pub by: Option<String>,
    #[serde(default, rename = "as")]
    pub mode: Mode,
    #[serde(default)]
    pub force: bool,
    #[serde(default)]
    pub migrate: bool,
    pub subresource: Option<Subresource>,
    pub change: Value,
}

impl Turn {
    pub fn options(&self) -> Options {
        Options {
            mode: self.mode,
            manager: self.by.clone(),
            force: self.force,
            subresource: self.subresource,
            migrate: self.migrate,
            ..Options::default()
        }
    }
}

/// The stories in `assets/samples`.
pub fn samples() -> Vec<Story> {
    let input = Input::new("stories.yaml", include_str!("../../assets/samples/stories.yaml"));
    let documents = input.documents().expect("a test plays every sample");
    let story = |value| serde_json::from_value(value).expect("a test plays every sample");
    documents.into_iter().map(|it| story(it.value)).collect()
}

/// The newest release, with the custom resource and the namespaces that the samples use.
pub fn samples_schema() -> Arc<Schema> {
    let file = |name, text| vec![SchemaFile::Piped(Arc::new(Input::new(name, text)))];
    let crd = file("sample CRD", include_str!("../../assets/samples/trail.crd.yaml"));
    let mut source = Source::new(Base::Release(None), crd);
    source.admission.files =
        file("sample namespaces", include_str!("../../assets/samples/admission.yaml"));
    source.load(&Progress::new(|_| {})).expect("a test plays every sample").schema
}
