//! The bundled graph and the table of exclusive fields, against the server that they describe.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::previews::overlay;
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
                &run(&format!("explain {name} --recursive -o json")).json(),
                &mut explained,
            );
            assert_eq!(explained, published, "{name}");
            compared += published.len();
        }
    }
    assert!(compared > 14_000, "{compared}");
}

/// The first field of a kind with a Pod, or of another everyday kind, that has this type.
fn place_of(ty: &str) -> (String, Value) {
    fn find(node: &Value, label: &str) -> Option<Value> {
        let fields = node["fields"].as_array().unwrap().iter().filter(|it| it["name"] != "status");
        let own = |it: &&Value| it["type"].as_str().unwrap().trim_start_matches("[]") == label;
        fields
            .clone()
            .find(own)
            .cloned()
            .or_else(|| fields.into_iter().find_map(|it| find(it, label)))
    }
    let label = ty.rsplit('.').next().unwrap();
    let kinds = ["deploy", "sts", "job", "svc", "ing", "netpol", "hpa", "pdb"].into_iter();
    let trees = kinds.map(|kind| run(&format!("explain {kind} --recursive -o json")).json());
    let node = trees.into_iter().find_map(|tree| find(&tree, label)).expect(ty);
    (node["path"].as_str().unwrap().into(), node)
}

#[test]
#[ignore = "needs kube-apiserver"]
fn the_server_refuses_each_pair_of_exclusive_fields() {
    let server = Server::start("");
    let table = std::fs::read_to_string(crate::support::in_project("assets/server/exclusive.yaml"))
        .unwrap();
    let table: BTreeMap<String, Vec<Value>> = serde_yaml::from_str(&table).unwrap();
    let snippet = |paths: &str| -> Value {
        serde_yaml::from_str(&run(&format!("snippet {paths}")).out).unwrap()
    };
    // The objects are incomplete, so what counts is a complaint that only the pair brings.
    let complaints = |object: &Value| -> BTreeSet<String> {
        let ran = server.kubectl("create --dry-run=server -f -", &object.to_string());
        let lines =
            ran.err.lines().map(|line| line.split_once("is invalid: ").map_or(line, |(_, it)| it));
        lines.map(|line| line.trim_start_matches("* ").into()).collect()
    };
    for (ty, rules) in &table {
        let (path, node) = place_of(ty);
        let fields = node["fields"].as_array().unwrap();
        let with = |name: &Value, value: Option<&Value>| {
            // An empty struct gets another complaint first, so each holds its first field.
            let inner = &fields.iter().find(|it| it["name"] == *name).unwrap()["fields"][0]["path"];
            let own = format!("{path}.{}", name.as_str().unwrap());
            let mut object =
                snippet(&format!("{own} {path} {}", inner.as_str().unwrap_or_default()));
            let mut at = &mut object;
            for key in path.split('.').skip(1).chain(name.as_str()) {
                at = if at.is_array() { &mut at[0][key] } else { &mut at[key] };
            }
            *at = value.unwrap_or(at).clone();
            object
        };
        for rule in rules {
            let mut pairs = Vec::new();
            if let Some(allowed) = rule["is"].as_array() {
                let chooser = fields.iter().find(|it| it["name"] == rule["while"]).unwrap();
                let others =
                    chooser["enum"].as_array().unwrap().iter().filter(|it| !allowed.contains(it));
                pairs.extend(
                    others.map(|other| {
                        (with(&rule["field"], None), with(&rule["while"], Some(other)))
                    }),
                );
            } else {
                let is_member = |name: &&Value| match rule["oneOf"].as_array() {
                    Some(members) => members.contains(name),
                    None => {
                        !rule["allBut"].as_array().unwrap().contains(name)
                            && *name != &json!("image")
                            && *name != &json!("stopSignal")
                    }
                };
                let members: Vec<_> =
                    fields.iter().map(|it| &it["name"]).filter(is_member).collect();
                pairs.extend(
                    members.windows(2).map(|pair| (with(pair[0], None), with(pair[1], None))),
                );
            }
            assert!(!pairs.is_empty(), "{ty}: {rule}");
            for (one, other) in pairs {
                let mut both = one.clone();
                overlay(&mut both, &other);
                let alone = &complaints(&one) | &complaints(&other);
                let is_new = !complaints(&both).is_subset(&alone);
                // Without its chooser, a field may already get the same complaint.
                let names_field = |it: &String| {
                    rule["field"].as_str().is_some_and(|field| {
                        it.contains(field) || it.contains(rule["while"].as_str().unwrap())
                    })
                };
                let only_with_field = &complaints(&both) - &complaints(&other);
                assert!(
                    is_new || only_with_field.iter().any(names_field),
                    "{ty}: the server takes {both}"
                );
                let ours = crate::support::preview(None, &both.to_string(), "").json();
                assert!(
                    ours["errors"].to_string().contains("may not be set together"),
                    "{both}: {ours}"
                );
            }
        }
    }
}
