//! Custom resources of the CRDs that other projects publish.

use rand::prelude::*;
use serde_json::{Value, json};

use super::edit::Editor;
use super::{Base, Trial, documents_in, setting};
use crate::client::Client;
use crate::server::Server;
use crate::support::{eventually, in_project};

/// How many made-up objects the server is offered, until it takes one.
const TRIES: usize = 200;

/// An object of the version that the CRD stores, without a spec yet.
fn bare(crd: &Value, flags: String) -> Base {
    let spec = &crd["spec"];
    let version = spec["versions"].as_array().unwrap().iter().find(|it| it["storage"] == true);
    let version = version.unwrap();
    let [group, name] = [&spec["group"], &version["name"]].map(|it| it.as_str().unwrap());
    Base {
        manifest: json!({
            "apiVersion": format!("{group}/{name}"),
            "kind": spec["names"]["kind"],
            "metadata": {"name": "made-up", "namespace": "default"},
        }),
        schema: version["schema"]["openAPIV3Schema"].clone(),
        plural: spec["names"]["plural"].as_str().unwrap().into(),
        is_namespaced: spec["scope"] == "Namespaced",
        has_home: false,
        flags,
    }
}

fn made_up(client: &Client, random: &mut SmallRng, base: &Base) -> Option<Value> {
    let schema = base.schema["properties"].get("spec")?;
    let mut manifest = base.manifest.clone();
    for _ in 0..TRIES {
        manifest["spec"] = Editor::new(Value::Null).invent(random, "spec", schema, 0);
        if !client.apply(&base.url(&manifest), &manifest, true).verdict.refuses {
            return Some(manifest);
        }
    }
    None
}

/// One CRD in `FIELDGUIDE_EVERY` is tried, and the seed says which.
#[test]
#[ignore = "needs kube-apiserver and ../shared"]
fn edits_for_published_crds_get_the_servers_verdict() {
    let server = Server::start("");
    let client = Client::new(&server);
    let (seed, every) = (setting("FIELDGUIDE_SEED", 1), setting("FIELDGUIDE_EVERY", 6));
    let mut random = SmallRng::seed_from_u64(seed);
    let written = documents_in(&in_project("tests/data/verdicts/custom"));
    let mut crds = documents_in(&in_project("../shared/crds"));
    crds.retain(|(_, it)| it["kind"] == "CustomResourceDefinition");
    let mut bases = Vec::new();
    for (file, mut crd) in crds.into_iter().skip((seed % every) as usize).step_by(every as usize) {
        crd["spec"].as_object_mut().unwrap().remove("conversion");
        let name = crd["metadata"]["name"].as_str().unwrap();
        let url = format!("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{name}");
        assert!(!client.apply(&url, &crd, false).verdict.refuses, "{name}");
        let flags = format!("--release {} --schema '{}'", server.release(), file.display());
        let mut base = bare(&crd, flags);
        let list = base.url(&base.manifest).replace("/made-up", "");
        eventually("the kind served", || client.get(&list)["items"].is_array());
        let is_its =
            |it: &&Value| ["apiVersion", "kind"].iter().all(|key| it[key] == base.manifest[key]);
        let manifest = written.iter().map(|(_, it)| it).find(is_its).cloned();
        match manifest.or_else(|| made_up(&client, &mut random, &base)) {
            Some(manifest) => {
                base.manifest = manifest;
                bases.push(base);
            }
            None => println!("no valid object was found for {name}"),
        }
    }
    println!("{} CRDs", bases.len());
    let tally = Trial::run(&server, Value::Null, &bases);
    assert!(tally.meets_targets(99), "{tally}");
}
