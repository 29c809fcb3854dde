//! One graph from a server's documents and its discovery.

use std::collections::{HashMap, HashSet};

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
    let (mut seen, mut gaps) = (HashSet::new(), Vec::new());
    for document in documents {
        if let Err(cause) = add(&mut builder, &document.json, &mut seen) {
            gaps.push(Gap { subject: document.subject, state: State::Incomplete, cause });
        }
    }
    let mut graph = builder.graph;
    for (subject, kind) in name_resources(&mut graph, discovery) {
        let cause = "the server has that kind, but publishes no schema for it".into();
        gaps.push(Gap { subject, state: State::Lacks(kind), cause });
    }
    well_known::recognise(&mut graph);
    (graph, gaps)
}

fn add(builder: &mut Builder, json: &str, seen: &mut HashSet<String>) -> Result<(), String> {
    let Types { definitions, components } =
        serde_json::from_str(json).map_err(|error| error.to_string())?;
    let all = definitions.into_iter().chain(components.schemas);
    let new: Object = all.filter(|(name, _)| !seen.contains(name)).collect();
    let names: Vec<_> = new.keys().cloned().collect();
    if !new.is_empty() {
        let mut document = json!({});
        document["definitions"] = new.into();
        let added = openapi::add(builder, &document);
        added.map_err(|flaw| format!("{} (at {})", flaw.cause, flaw.path.join(".")))?;
    }
    seen.extend(names);
    Ok(())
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
