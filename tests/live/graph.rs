//! The bundled graph, against the server that it describes.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::server::Server;
use crate::support::run;

fn published_paths(
    schemas: &Value,
    schema: &Value,
    path: &str,
    above: &[&str],
    paths: &mut BTreeSet<String>,
) {
    let reference = schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str());
    if let Some(name) = reference.and_then(|it| it.rsplit('/').next()) {
        if !above.contains(&name) {
            published_paths(schemas, &schemas[name], path, &[above, &[name]].concat(), paths);
        }
        return;
    }
    for inner in ["items", "additionalProperties"].iter().filter_map(|key| schema.get(key)) {
        published_paths(schemas, inner, path, above, paths);
    }
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let path = format!("{path}.{name}");
        published_paths(schemas, field, &path, above, paths);
        paths.insert(path);
    }
}

fn explained_paths(node: &Value, paths: &mut BTreeSet<String>) {
    for field in node["fields"].as_array().unwrap() {
        paths.insert(field["path"].as_str().unwrap().into());
        explained_paths(field, paths);
    }
}

#[test]
#[ignore = "needs kube-apiserver"]
fn explain_has_every_path_that_the_server_publishes() {
    let server = Server::start("--runtime-config=api/all=true");
    let get = |path: &str| server.kubectl(&format!("get --raw {path}"), "").json();
    let mut compared = 0;
    for group in get("/openapi/v3")["paths"].as_object().unwrap().keys() {
        let document = get(&format!("/openapi/v3/{group}"));
        let schemas = &document["components"]["schemas"];
        for (name, schema) in schemas.as_object().into_iter().flatten() {
            let Some([kind]) =
                schema["x-kubernetes-group-version-kind"].as_array().map(Vec::as_slice)
            else {
                continue;
            };
            let (mut published, mut explained) = (BTreeSet::new(), BTreeSet::new());
            published_paths(
                schemas,
                schema,
                kind["kind"].as_str().unwrap(),
                &[name],
                &mut published,
            );
            explained_paths(
                &run(&format!("explain {name} --recursive -o json --release {}", server.release()))
                    .json(),
                &mut explained,
            );
            assert_eq!(explained, published, "{name}");
            compared += published.len();
        }
    }
    assert!(compared > 14_000, "{compared}");
}
