//! Edits valid manifests by seed, asks a real server about each edit, and lists the disagreements.
//!
//!     FIELDGUIDE_SEED=7 FIELDGUIDE_ROUNDS=10 FIELDGUIDE_ONLY=Service \
//!       cargo test --test live -- --ignored --nocapture differential
//!
//! Each round goes on from an edit that the server accepted, so more rounds reach deeper.

mod built_in;
mod custom;
mod edit;
mod tally;

use std::fs;
use std::path::{Path, PathBuf};

use rand::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use self::edit::{Edit, Editor};
use self::tally::Tally;
use crate::client::Client;
use crate::server::Server;
use crate::support::verdict;

const EDITS_A_ROUND: usize = 10;

/// A valid manifest, and what is needed to edit and send it.
struct Base {
    manifest: Value,
    schema: Value,
    plural: String,
    is_namespaced: bool,
    /// It stays in the namespace that it names.
    has_home: bool,
    /// What tells fieldguide of its kind.
    flags: String,
}

impl Base {
    fn url(&self, manifest: &Value) -> String {
        let text = |pointer| manifest.pointer(pointer).and_then(Value::as_str).unwrap();
        let root = if text("/apiVersion") == "v1" { "api" } else { "apis" };
        let scope = if self.is_namespaced {
            format!("namespaces/{}/", text("/metadata/namespace"))
        } else {
            String::new()
        };
        format!("/{root}/{}/{scope}{}/{}", text("/apiVersion"), self.plural, text("/metadata/name"))
    }
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap())
}

fn documents(file: &Path) -> Vec<Value> {
    let text = fs::read_to_string(file).unwrap();
    serde_yaml::Deserializer::from_str(&text).map(|it| Value::deserialize(it).unwrap()).collect()
}

/// The documents of all files in the folder and below it, in a fixed order.
fn documents_in(folder: &Path) -> Vec<(PathBuf, Value)> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let files = entries.map(|it| it.unwrap().into_path()).filter(|it| it.is_file());
    files.flat_map(|file| documents(&file).into_iter().map(move |it| (file.clone(), it))).collect()
}

struct Trial {
    client: Client,
    editor: Editor,
    random: SmallRng,
    tally: Tally,
}

impl Trial {
    /// `definitions` are the schemas that those of the bases refer to.
    fn run(server: &Server, definitions: Value, bases: &[Base]) -> Tally {
        let mut trial = Self {
            client: Client::new(server),
            editor: Editor::new(definitions),
            random: SmallRng::seed_from_u64(setting("FIELDGUIDE_SEED", 1)),
            tally: Tally::default(),
        };
        bases.iter().for_each(|base| trial.editor.learn(&base.manifest, &base.schema));
        let only = std::env::var("FIELDGUIDE_ONLY").unwrap_or_default();
        for (number, base) in bases.iter().enumerate() {
            if only.is_empty() || only.split(',').any(|kind| base.manifest["kind"] == kind) {
                trial.walk(base, &format!("trial-{number}"));
            }
        }
        println!("{}\n{}", trial.tally.disagreements.join("\n"), trial.tally);
        trial.tally
    }

    /// A namespace of its own keeps one base's quota or limits from the others.
    fn walk(&mut self, base: &Base, namespace: &str) {
        let mut manifest = base.manifest.clone();
        if base.is_namespaced && !base.has_home {
            let home =
                json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}});
            self.client.apply(&format!("/api/v1/namespaces/{namespace}"), &home, false);
            manifest["metadata"]["namespace"] = namespace.into();
        }
        for round in 0..setting("FIELDGUIDE_ROUNDS", 2) {
            // A namespace never goes away here, so it cannot be created twice.
            if manifest["kind"] == "Namespace" {
                manifest["metadata"]["name"] = format!("{namespace}-{round}").into();
            }
            let accepted = self.round(base, &manifest, None);
            let url = base.url(&manifest);
            let created = self.client.apply(&url, &manifest, false);
            assert!(round > 0 || !created.verdict.refuses, "{manifest}: {}", created.verdict.says);
            if !created.verdict.refuses {
                self.round(base, &manifest, Some(&self.client.get(&url)));
                self.client.delete(&url);
            }
            // Several at once, since a rule may need two fields that the base lacks.
            for edit in accepted.iter().filter(|edit| edit.value.is_some()) {
                let parent = edit.pointer.rsplit_once('/').unwrap().0;
                if manifest.pointer(&edit.pointer).is_none()
                    && manifest.pointer(parent).is_none_or(|it| !it.is_object())
                {
                    continue;
                }
                let grown = edit.applied_to(&manifest);
                let answer = self.client.apply(&base.url(&grown), &grown, true).verdict;
                // A warning that stays would hide those of later edits.
                if !answer.refuses && (!answer.warns || created.verdict.warns) {
                    manifest = grown;
                }
            }
        }
    }

    /// Returns the edits that the server accepted.
    fn round(&mut self, base: &Base, manifest: &Value, live: Option<&Value>) -> Vec<Edit> {
        let edit = |_| self.editor.edit(&mut self.random, manifest, &base.schema, live.is_some());
        let edits: Vec<_> = (0..EDITS_A_ROUND).map(edit).collect();
        let edited: Vec<_> = edits.iter().map(|edit| edit.applied_to(manifest)).collect();
        let previews = verdict::previews(&edited, live, &base.flags);
        let validations =
            if live.is_none() { verdict::validations(&edited, &base.flags) } else { Vec::new() };
        let verb = if live.is_none() { "create" } else { "change" };
        let case = format!("{verb} {}/{}", manifest["kind"], base.manifest["metadata"]["name"])
            .replace('"', "");
        let mut accepted = Vec::new();
        for (index, edit) in edits.into_iter().enumerate() {
            let url = base.url(&edited[index]);
            if edit.pointer == "/metadata/name" && self.client.get(&url)["kind"] != "Status" {
                continue;
            }
            let answer = self.client.apply(&url, &edited[index], true);
            if answer.body.is_null() {
                println!("No answer to {case} {}", edit.pointer);
                continue;
            }
            self.tally.add(&case, &edit, &answer, &previews[index], validations.get(index));
            accepted.extend((!answer.verdict.refuses).then_some(edit));
        }
        accepted
    }
}
