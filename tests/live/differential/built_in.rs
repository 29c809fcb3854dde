//! Built-in kinds, by themselves and under policies.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Base, Trial, documents_in};
use crate::server::Server;
use crate::support::{eventually, in_project};

/// The bundled document of the server's release.
fn document(server: &Server) -> Value {
    let file = in_project(&format!("assets/releases/{}.json", server.release()));
    fs::read_to_string(file).unwrap().parse().unwrap()
}

fn bases(document: &Value, folders: &[PathBuf]) -> Vec<Base> {
    let base = |manifest: Value| {
        let is_its = |it: &&Value| {
            it["apiVersion"] == manifest["apiVersion"] && it["kind"] == manifest["kind"]
        };
        let resource =
            document["x-fieldguide-resources"].as_array().unwrap().iter().find(is_its).unwrap();
        let api_version = manifest["apiVersion"].as_str().unwrap();
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let name = json!({"group": group, "kind": manifest["kind"], "version": version});
        let mut schemas = document["components"]["schemas"].as_object().unwrap().values();
        let schema = schemas.find(|it| it["x-kubernetes-group-version-kind"][0] == name).unwrap();
        Base {
            schema: schema.clone(),
            plural: resource["plural"].as_str().unwrap().into(),
            is_namespaced: resource["namespaced"] == true,
            flags: format!("--release {}", document["info"]["version"].as_str().unwrap()),
            has_home: false,
            manifest,
        }
    };
    folders.iter().flat_map(|it| documents_in(it)).map(|(_, manifest)| base(manifest)).collect()
}

/// `FIELDGUIDE_MANIFESTS` names a folder of other manifests.
#[test]
#[ignore = "needs kube-apiserver"]
fn edits_of_built_in_kinds_get_the_servers_verdict() {
    let server = Server::start("");
    let newer = fs::read_dir(in_project("tests/data/newer")).unwrap().map(|it| it.unwrap().path());
    let mut own: Vec<_> = newer.filter(|it| it.file_stem().unwrap() <= server.release()).collect();
    own.sort();
    own.extend(["tests/data/verdicts/builtin", "tests/data/differential"].map(in_project));
    let folders = std::env::var_os("FIELDGUIDE_MANIFESTS").map_or(own, |it| vec![it.into()]);
    let document = document(&server);
    let tally =
        Trial::run(&server, document["components"]["schemas"].clone(), &bases(&document, &folders));
    assert!(tally.meets_targets(97), "{tally}");
}

#[test]
#[ignore = "needs kube-apiserver"]
fn edits_under_policies_get_the_servers_verdict() {
    const POLICIES: &str = "tests/data/verdicts/policies.yaml";
    let server = Server::start("");
    assert_eq!(server.kubectl(&format!("create -f {POLICIES}"), "").status, 0);
    let exposed = "create service nodeport probe --tcp 80 -n guarded-a --dry-run=server";
    eventually("the last policy hold", || server.kubectl(exposed, "").status != 0);
    let document = document(&server);
    let mut bases = bases(&document, &[in_project("tests/data/verdicts/guarded")]);
    for base in &mut bases {
        base.has_home = true;
        base.flags += &format!(" --admission {POLICIES}");
    }
    let tally = Trial::run(&server, document["components"]["schemas"].clone(), &bases);
    assert!(tally.meets_targets(98), "{tally}");
}
