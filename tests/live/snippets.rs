//! `snippet --complete` gives manifests that the server accepts, with strict field validation.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::Value;

use crate::client::Client;
use crate::server::Server;
use crate::support::pty::Pty;
use crate::support::{TRAIL_CRD, in_project, run};

const OTHER_KINDS: &str = "rs rc podtemplate ingressclass priorityclass endpointslice lease trail";

/// A field's path, its type and name, and its example.
struct Field {
    path: String,
    member: String,
    example: Option<Value>,
}

fn collect(parent: &Value, fields: &mut Vec<Field>) {
    for node in parent["fields"].as_array().unwrap() {
        let text = |node: &Value, key: &str| node[key].as_str().unwrap().to_owned();
        let member =
            format!("{}.{}", text(parent, "type").trim_start_matches("[]"), text(node, "name"));
        let example = node["example"]
            .as_str()
            .map(|it| serde_yaml::from_str::<Value>(it).unwrap()[text(node, "name")].take());
        fields.push(Field { path: text(node, "path"), member, example });
        collect(node, fields);
    }
}

/// The everyday kinds, and all of their fields.
fn everyday(release: &str) -> (Vec<String>, Vec<Field>) {
    let table = std::fs::read_to_string(in_project("assets/everyday.tsv")).unwrap();
    let kinds: Vec<_> =
        table.lines().filter_map(|row| Some(row.split('\t').nth(2)?.to_owned())).collect();
    let mut fields = Vec::new();
    for kind in &kinds {
        collect(
            &run(&format!("explain {kind} --recursive -o json --release {release}")).json(),
            &mut fields,
        );
    }
    (kinds, fields)
}

/// Each path's whole manifest, and why the server refuses it, if it does.
fn send(server: &Server, paths: &[&str], flags: &str) -> Vec<(Value, Option<String>)> {
    let snippet = |path: &&str| {
        run(&format!("snippet {path} --complete --release {} {flags}", server.release())).out
    };
    let texts: Vec<_> = paths.par_iter().map(snippet).collect();
    let (client, mut discovery) = (Client::new(server), std::collections::HashMap::new());
    let send = |(path, text): (&&str, String)| {
        let mut manifest: Value = serde_yaml::from_str(&text).unwrap();
        // As the admission plugin would, which this server lacks.
        if manifest["kind"] == "Pod" && manifest["spec"]["serviceAccountName"].is_null() {
            manifest["spec"]["serviceAccountName"] = "default".into();
        }
        let version = manifest["apiVersion"].as_str().unwrap();
        let root = format!("/{}/{version}", if version == "v1" { "api" } else { "apis" });
        let resources = discovery.entry(root.clone()).or_insert_with(|| client.get(&root));
        let resource = resources["resources"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["kind"] == manifest["kind"])
            .unwrap();
        let scope = if resource["namespaced"] == true { "namespaces/default/" } else { "" };
        let verdict = client
            .apply(
                &format!("{root}/{scope}{}/example", resource["name"].as_str().unwrap()),
                &manifest,
                true,
            )
            .verdict;
        (manifest, verdict.refuses.then(|| format!("{path}: {}", verdict.says)))
    };
    paths.iter().zip(texts).map(send).collect()
}

fn refusals(server: &Server, paths: &[&str], flags: &str) -> Vec<String> {
    send(server, paths, flags).into_iter().filter_map(|it| it.1).collect()
}

/// `FIELDGUIDE_EVERY=1` tries every field, and not one in seven.
#[test]
#[ignore = "needs kube-apiserver"]
fn the_server_accepts_the_snippets_of_nearly_all_everyday_fields() {
    let server = Server::start("");
    server.install(TRAIL_CRD);
    let (kinds, fields) = everyday(server.release());
    let kinds: Vec<_> = kinds.iter().map(String::as_str).chain(OTHER_KINDS.split(' ')).collect();
    assert_eq!(refusals(&server, &kinds, &format!("--comments --schema {TRAIL_CRD}")), [""; 0]);

    let every = std::env::var("FIELDGUIDE_EVERY").map_or(7, |it| it.parse().unwrap());
    let in_spec =
        fields.iter().map(|it| it.path.as_str()).filter(|it| it.split('.').nth(1) == Some("spec"));
    // No object can be created with these.
    let (barred, paths): (Vec<_>, Vec<_>) =
        in_spec.partition(|it| it.contains(".ephemeralContainers"));
    let paths: Vec<_> = paths.into_iter().step_by(every).collect();
    let refused = refusals(&server, &paths, "");
    println!(
        "{}\naccepted {} of {}; {} more are in ephemeralContainers",
        refused.join("\n"),
        paths.len() - refused.len(),
        paths.len(),
        barred.len()
    );
    assert!(refused.len() * 20 <= paths.len());
}

#[test]
#[ignore = "needs kube-apiserver"]
fn the_server_accepts_each_example_as_it_stands() {
    let server = Server::start("");
    let (_, mut fields) = everyday(server.release());
    let mut seen = BTreeSet::new();
    fields.retain(|it| {
        it.example.is_some()
            && !it.path.contains(".status")
            && !it.path.contains(".ephemeralContainers")
    });
    // A template does not take all that a Pod does.
    fields.sort_by_key(|it| !it.path.starts_with("Pod."));
    fields.retain(|it| seen.insert(it.member.clone()));
    let answers = send(&server, &Vec::from_iter(fields.iter().map(|it| it.path.as_str())), "");
    let mut faults = Vec::new();
    for (field, (manifest, refusal)) in fields.iter().zip(answers) {
        let value = field
            .path
            .split('.')
            .skip(1)
            .fold(&manifest, |at, name| &at.get(0).unwrap_or(at)[name]);
        faults.extend(refusal);
        faults.extend(
            (!holds(value, field.example.as_ref().unwrap()))
                .then(|| format!("{} became {value}", field.path)),
        );
    }
    assert!(faults.is_empty() && fields.len() > 200, "{}", faults.join("\n"));
}

/// Whether the value is the example, perhaps with more fields.
fn holds(value: &Value, example: &Value) -> bool {
    match example {
        Value::Object(map) => map.iter().all(|(key, it)| holds(&value[key], it)),
        Value::Array(items) => items.iter().enumerate().all(|(index, it)| holds(&value[index], it)),
        _ => value == example,
    }
}

#[test]
#[ignore = "needs kube-apiserver and ../shared"]
fn the_server_accepts_each_filter_of_a_route_of_the_published_crds() {
    let server = Server::start("");
    let files = walkdir::WalkDir::new(in_project("../shared/crds"))
        .into_iter()
        .map(|it| it.unwrap().into_path());
    let crd = files
        .filter(|it| it.to_string_lossy().to_lowercase().contains("_httproutes."))
        .min()
        .unwrap();
    server.install(crd.to_str().unwrap());
    let flags = format!("--schema '{}'", crd.display());
    let mut paths = Vec::new();
    for list in ["httproute.spec.rules.filters", "httproute.spec.rules.backendRefs.filters"] {
        let filters = run(&format!("explain {list} -o json {flags}")).json();
        paths.extend(
            filters["fields"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["path"].as_str().unwrap().to_owned()),
        );
    }
    assert!(paths.len() >= 14);
    assert_eq!(
        refusals(&server, &Vec::from_iter(paths.iter().map(String::as_str)), &flags),
        [""; 0]
    );
}

#[test]
#[ignore = "needs kube-apiserver"]
fn a_newcomer_writes_a_deployment_at_80x24_with_no_editor() {
    let (server, folder) = (Server::start(""), tempfile::tempdir().unwrap());
    let file = folder.path().join("shop.yaml");
    let mut pty = Pty::fieldguide("", (80, 24), &[]);
    pty.wait_for("Deployment").press("Nshop\r").wait_for("name: shop");
    for (keys, shown) in [
        ("/env name\r=MODE\r", "name: MODE"),
        ("/env value\r=live\r", "value: live"),
        ("+/env name\r=PASSWORD\r", "name: PASSWORD"),
        ("/password as variable\r ", "key: password"),
        ("/cpu limit\r=cpu=1\r=memory=1Gi\r", "memory: 1Gi"),
        ("/readiness probe\r ", "path: /ready"),
        ("/volumes configMap\r ", "configMap:"),
        ("/mountPath\r=/etc/shop\r", "mountPath: /etc/shop"),
    ] {
        pty.press(keys).wait_for(shown);
    }
    pty.wait_for("No problems").press(&format!("w\u{15}{}\r", file.display())).wait_for("Saved");
    let created =
        server.kubectl(&format!("create --validate=strict -o json -f '{}'", file.display()), "");
    let expected = "{metadata: {name: shop}, spec: {template: {spec: {
        volumes: [{name: shop, configMap: {name: shop}}],
        containers: [{
          env: [{name: MODE, value: live}, {name: PASSWORD, valueFrom: {secretKeyRef: {name: shop}}}],
          resources: {limits: {cpu: '1', memory: 1Gi}},
          readinessProbe: {httpGet: {path: /ready}},
          volumeMounts: [{name: shop, mountPath: /etc/shop}]}]}}}}";
    assert!(holds(&created.json(), &serde_yaml::from_str(expected).unwrap()), "{created:?}");
}
