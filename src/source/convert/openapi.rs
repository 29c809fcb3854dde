//! OpenAPI v2 and v3 documents.

use std::collections::HashMap;

use serde_json::Value;

use super::json_schema::{Context, reference};
use super::{Builder, Flaw, entries, items, strings, text};
use crate::schema::model::{Kind, Resource, TypeId};

const KINDS: &str = "x-kubernetes-group-version-kind";
/// Where a bundled release keeps what discovery said.
const RESOURCES: &str = "x-fieldguide-resources";

pub fn recognises(document: &Value) -> bool {
    let has = |key| document.get(key).is_some();
    has("openapi") || has("swagger") || document["definitions"].is_object()
}

pub fn add(builder: &mut Builder, document: &Value) -> Result<(), Flaw> {
    let section: &[&str] = match document.get("definitions") {
        Some(_) => &["definitions"],
        None => &["components", "schemas"],
    };
    let definitions = section.iter().fold(document, |at, key| &at[key]);
    // A server's documents for `/version` and the like have paths, and no types.
    if entries(definitions).next().is_none() && document.get("paths").is_none() {
        return Err(Flaw::new("this OpenAPI document defines no types").under(section));
    }
    let resources = resources(document);
    let mut aliases = Vec::new();
    for (name, schema) in entries(definitions) {
        if let Some(target) = reference(schema) {
            aliases.push((name, target));
            continue;
        }
        let ty = builder.definition(name, schema, Context::default());
        let ty = ty.map_err(|flaw| flaw.under(&[name]).under(section))?;
        if let Some(mut kind) = kind(ty, name, schema) {
            kind.resource = (resources.get(&(kind.api_version(), kind.name.clone()))).cloned();
            builder.graph.kinds.retain(|earlier| earlier.ty != ty);
            builder.graph.kinds.push(kind);
        }
    }
    // A definition that is only a reference is another name for its target, if anything uses it.
    for (name, target) in aliases {
        if builder.names.contains_key(name) {
            let target = builder.named(target);
            builder.define(name, builder.graph[target].clone());
        }
    }
    if resources.is_empty() {
        builder.guess_resources();
    }
    Ok(())
}

/// The kind that a definition is. A type that several groups share, like DeleteOptions, is none.
fn kind(ty: TypeId, name: &str, schema: &Value) -> Option<Kind> {
    let [only] = schema[KINDS].as_array()?.as_slice() else {
        return None;
    };
    let group = text(&only["group"]).unwrap_or_default();
    let (version, kind) = (text(&only["version"])?, text(&only["kind"])?);
    Some(Kind {
        ty,
        custom: name == super::crd::type_name(&group, &version, &kind),
        name: kind,
        group,
        version,
        resource: None,
    })
}

/// The resources by apiVersion and kind: as discovery listed them, or else as the paths show them.
fn resources(document: &Value) -> HashMap<(String, String), Resource> {
    let mut found = HashMap::new();
    let paths = &document["paths"];
    for (path, operations) in entries(paths) {
        let collection = path.strip_suffix("/{name}").unwrap_or(path);
        let method = if collection == path { "post" } else { "get" };
        let served = &operations[method][KINDS];
        let (Some(version), Some(kind)) = (text(&served["version"]), text(&served["kind"])) else {
            continue;
        };
        if collection.contains("{name}") || collection.contains("/watch/") {
            continue;
        }
        let api_version = match text(&served["group"]) {
            Some(group) => format!("{group}/{version}"),
            None => version,
        };
        let resource = Resource {
            plural: collection.rsplit('/').next().unwrap_or_default().into(),
            namespaced: Some(path.contains("{namespace}")),
            has_status: paths.get(format!("{collection}/{{name}}/status")).is_some(),
            served: true,
            ..Resource::default()
        };
        found.insert((api_version, kind), resource);
    }
    for listed in items(&document[RESOURCES]) {
        let resource = Resource {
            plural: text(&listed["plural"]).unwrap_or_default(),
            aliases: strings(&listed["shortNames"]),
            namespaced: listed["namespaced"].as_bool(),
            has_status: listed["status"] == true,
            served: true,
            deprecation: deprecation(listed),
            ..Resource::default()
        };
        let key = text(&listed["apiVersion"]).zip(text(&listed["kind"]));
        found.extend(key.zip(Some(resource)));
    }
    found
}

fn deprecation(listed: &Value) -> Option<String> {
    let mut warning = format!("It has been since {}", text(&listed["deprecatedIn"])?);
    warning.extend(text(&listed["removedIn"]).map(|release| format!(", and goes in {release}")));
    warning.extend(text(&listed["successor"]).map(|successor| format!("; use {successor}")));
    Some(warning + ".")
}
