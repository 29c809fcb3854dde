//! One graph from a server's documents and its discovery.

use std::collections::HashMap;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::json;

use super::discovery::Discovery;
use super::documents::Document;
use super::gap::{Gap, State};
use crate::schema::Graph;
use crate::source::convert::{Builder, openapi};
use crate::source::well_known;
use crate::value::Object;

/// The types of a document. Its paths are most of its size, and discovery says the same.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Types {
    definitions: Object,
    components: Components,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Components {
    schemas: Object,
}

/// The graph, and what the documents fail to say.
pub fn graph(mut documents: Vec<Document>, discovery: &Discovery) -> (Graph, Vec<Gap>) {
    // Documents repeat the types that they share, and an aggregated API's copy may be older than
    // the server's own. The first one counts, and discovery lists the built-in groups first.
    documents.sort_by_key(|it| discovery.versions.iter().position(|api| api.name == it.subject));
    let mut builder = Builder::new(Graph::new(true));
    let parts: Vec<_> = documents.into_par_iter().with_max_len(1).map(part).collect();
    let mut gaps = Vec::new();
    for (part, gap) in parts.into_iter().rev() {
        builder.absorb(part);
        gaps.splice(..0, gap);
    }
    let mut graph = builder.graph;
    for (subject, kind) in name_resources(&mut graph, discovery) {
        let cause = "the server has that kind, but publishes no schema for it".into();
        gaps.push(Gap { subject, state: State::Lacks(kind), cause });
    }
    well_known::recognise(&mut graph);
    (graph, gaps)
}

fn part(Document { subject, json, .. }: Document) -> (Graph, Option<Gap>) {
    let mut builder = Builder::new(Graph::new(true));
    let flaw = add(&mut builder, &json).err();
    (builder.graph, flaw.map(|cause| Gap { subject, state: State::Incomplete, cause }))
}

fn add(builder: &mut Builder, json: &str) -> Result<(), String> {
    let Types { mut definitions, components } =
        serde_json::from_str(json).map_err(|error| error.to_string())?;
    definitions.extend(components.schemas);
    if definitions.is_empty() {
        return Ok(());
    }
    let mut document = json!({});
    document["definitions"] = definitions.into();
    openapi::add(builder, &document)
        .map_err(|flaw| format!("{} (at {})", flaw.cause, flaw.path.join(".")))
}

/// Returns the API version and the name of each kind that only discovery knows.
fn name_resources(graph: &mut Graph, discovery: &Discovery) -> Vec<(String, String)> {
    let mut resources = HashMap::new();
    for version in &discovery.versions {
        for (kind, resource) in version.resources.iter().flatten() {
            resources.entry((version.name.clone(), kind.clone())).or_insert(resource);
        }
        if version.is_preferred {
            let (group, number) = version.name.split_once('/').unwrap_or(("", &version.name));
            graph.preferred_versions.insert(group.into(), number.into());
        }
    }
    for kind in &mut graph.kinds {
        kind.resource = resources.remove(&(kind.api_version(), kind.name.clone())).cloned();
    }
    resources.into_keys().collect()
}
