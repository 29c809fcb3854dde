//! Recognises the user's schema files by their content.

use super::convert::{Builder, Flaw, crd, openapi, smd};
use crate::schema::Graph;
use crate::value::{Document, Input, ReadError, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Format {
    OpenApi,
    StructuredMergeDiff,
    /// Last, because a CRD takes its ObjectMeta from the graph that it joins.
    Crd,
}

impl Format {
    fn of(document: &Value) -> Option<Self> {
        match document {
            _ if crd::recognises(document) => Some(Self::Crd),
            _ if openapi::recognises(document) => Some(Self::OpenApi),
            _ if smd::recognises(document) => Some(Self::StructuredMergeDiff),
            _ => None,
        }
    }

    fn add(self, builder: &mut Builder, document: &Value) -> Result<(), Flaw> {
        match self {
            Self::OpenApi => openapi::add(builder, document),
            Self::StructuredMergeDiff => smd::add(builder, document),
            Self::Crd => crd::add(builder, document),
        }
    }
}

pub struct Loaded {
    pub graph: Graph,
    pub replaces_release: bool,
}

pub fn load(release: Graph, inputs: &[Input]) -> Result<Loaded, ReadError> {
    let mut schemas = Vec::new();
    for input in inputs {
        let found = recognise(input)?.into_iter();
        schemas.extend(found.map(|(format, document)| (format, input, document)));
    }
    schemas.sort_by_key(|&(format, ..)| format);
    let (graph, replaces_release) = match schemas.first() {
        None => {
            let (graph, replaces_release) = (release, false);
            return Ok(Loaded { graph, replaces_release });
        }
        Some((Format::Crd, ..)) => (release, false),
        Some((format, ..)) => (Graph::new(*format == Format::OpenApi), true),
    };
    let mut builder = Builder::new(graph);
    for (format, input, document) in schemas {
        let added = format.add(&mut builder, &document.value);
        added.map_err(|flaw| input.error_in(&document, &flaw.path, flaw.cause))?;
    }
    let graph = builder.graph;
    Ok(Loaded { graph, replaces_release })
}

/// The schemas in one file. Other objects may stand between them, as in an install bundle.
fn recognise(input: &Input) -> Result<Vec<(Format, Document)>, ReadError> {
    let documents = input.objects()?;
    let Some(first) = documents.first() else {
        return Err(input.error("the file is empty"));
    };
    if documents.iter().all(|it| Format::of(&it.value).is_none()) {
        let what = match first.value["kind"].as_str() {
            Some(kind) => format!("a {kind} is not a schema"),
            None => "this is not a whole schema".into(),
        };
        let cause = format!(
            "{what}: expected a CustomResourceDefinition, an OpenAPI document, \
             or a structured-merge-diff schema that starts with `types:`"
        );
        return Err(input.error_in(first, &[], cause));
    }
    let schema = |document: Document| Some((Format::of(&document.value)?, document));
    Ok(documents.into_iter().filter_map(schema).collect())
}
