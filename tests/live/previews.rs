//! Sends changes through kubectl and through `preview`, and compares the answers.

use rand::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::server::Server;
use crate::support::verdict::Verdict;
use crate::support::{self, TRAIL_CRD, comparable, differences};

#[derive(Debug, Deserialize)]
pub struct Step {
    pub by: Option<String>,
    #[serde(rename = "as")]
    pub mode: Option<String>,
    #[serde(default)]
    pub force: bool,
    #[serde(default)]
    pub migrate: bool,
    pub subresource: Option<String>,
    pub change: Value,
}

/// One object on the server, and the count of how its previews fared.
struct Trial<'s> {
    server: &'s Server,
    /// As kubectl names it.
    object: String,
    live: Option<Value>,
    agreed: usize,
    faults: Vec<String>,
}

impl<'s> Trial<'s> {
    fn new(server: &'s Server, manifest: &Value, namespace: &str) -> Self {
        let text = |pointer| manifest.pointer(pointer).and_then(Value::as_str).unwrap();
        let qualifier = text("/apiVersion")
            .split_once('/')
            .map(|(group, version)| format!(".{version}.{group}"));
        let object = format!(
            "{}{}/{} -n {namespace}",
            text("/kind"),
            qualifier.unwrap_or_default(),
            text("/metadata/name")
        );
        Self { server, object, live: None, agreed: 0, faults: Vec::new() }
    }

    fn send(&mut self, step: &Step) {
        let mode = step.mode.as_deref().unwrap_or("server-side");
        let namespace = self.object.rsplit(' ').next().unwrap();
        let mut flags = format!("-n {namespace}");
        flags.extend(step.by.iter().map(|name| format!(" --field-manager {name}")));
        flags.extend(step.subresource.iter().map(|name| format!(" --subresource {name}")));
        flags.extend((step.force && mode == "server-side").then_some(" --force-conflicts"));
        let migrate = if step.migrate { "--migrate" } else { "" };
        let change = step.change.to_string();
        let ours = format!(
            "{flags} {migrate} --as {mode} --schema {TRAIL_CRD} --release {}",
            self.server.release()
        );
        let ours = support::preview(self.live.as_ref(), &change, &ours).json();

        // Without --migrate, a preview is the server's dry run.
        let is_dry = ours["warnings"].to_string().contains("\"migration\"");
        let verb = match mode {
            "server-side" if is_dry => "apply --server-side --dry-run=server -f -".into(),
            "server-side" => "apply --server-side -f -".into(),
            "client-side" => "apply -f -".into(),
            "update" if self.live.is_none() => "create -f -".into(),
            "update" => "replace -f -".into(),
            patch => format!("patch {} --type {patch} --patch-file /dev/stdin", self.object),
        };
        let theirs =
            self.server.kubectl(&format!("{verb} {flags} -o json --show-managed-fields"), &change);
        let outcome = match theirs.status {
            0 => "applied",
            _ if theirs.err.contains("Apply failed with") => "conflict",
            _ => "invalid",
        };
        let mut faults = Vec::new();
        if ours["outcome"] != outcome {
            faults.push(format!(
                "{outcome} ({}), not {} {}",
                theirs.err, ours["outcome"], ours["errors"]
            ));
        }
        let server = Verdict { blames: blamed_fields(&theirs.err), ..Verdict::default() };
        if outcome == "invalid" && !Verdict::of_preview(&ours).blames_like(&server, &[]) {
            faults.push(format!("{} names no field of {}", ours["errors"], theirs.err));
        }
        if outcome == "applied" {
            let stored = match is_dry {
                true => theirs.json(),
                false => self
                    .server
                    .kubectl(&format!("get {} -o json --show-managed-fields", self.object), "")
                    .json(),
            };
            let is_allocated = |fault: &String| {
                fault.ends_with("is missing")
                    && [".spec.clusterIP", ".nodePort"].iter().any(|it| fault.contains(it))
            };
            let found = differences(&comparable(&stored), &comparable(&ours["object"]), "");
            faults.extend(found.into_iter().filter(|fault| !is_allocated(fault)).take(4));
            self.live = if is_dry { self.live.take() } else { Some(stored) };
        }
        self.agreed += usize::from(faults.is_empty());
        self.faults.extend(
            faults
                .iter()
                .map(|fault| format!("{}: {mode} {flags}: {fault}\n    {change}", self.object)),
        );
    }
}

/// kubectl prints one cause after `is invalid: `, or several on lines that start with `* `.
fn blamed_fields(refusal: &str) -> Vec<String> {
    let causes = refusal.split_once("is invalid: ").map_or("", |(_, causes)| causes);
    let fields = causes.trim_start_matches('[').split("\n* ").filter_map(|it| it.split_once(": "));
    fields.map(|(field, _)| field.to_owned()).filter(|it| it != "patch").collect()
}

fn documents(file: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(support::in_project(file)).unwrap();
    serde_yaml::Deserializer::from_str(&text).map(|it| Value::deserialize(it).unwrap()).collect()
}

#[test]
#[ignore = "needs kube-apiserver"]
fn every_sample_goes_as_previewed() {
    let server = Server::start("");
    server.install(TRAIL_CRD);
    server.kubectl("apply -f assets/samples/admission.yaml", "");
    for (number, story) in documents("assets/samples/stories.yaml").iter().enumerate() {
        let steps = Vec::<Step>::deserialize(&story["steps"]).unwrap();
        let stated = steps[0].change["metadata"]["namespace"].as_str();
        let namespace = stated.map_or(format!("story-{number}"), String::from);
        server.kubectl(&format!("create namespace {namespace}"), "");
        let mut trial = Trial::new(&server, &steps[0].change, &namespace);
        steps.iter().for_each(|step| trial.send(step));
        assert_eq!(trial.agreed, steps.len(), "{}: {}", story["title"], trial.faults.join("\n"));
    }
}

/// Lays one value over another, lists by position.
fn overlay(base: &mut Value, top: &Value) {
    match (base, top) {
        (Value::Object(base), Value::Object(top)) => {
            top.iter()
                .for_each(|(key, value)| overlay(base.entry(key).or_insert(Value::Null), value));
        }
        (Value::Array(base), Value::Array(top)) => {
            base.resize(base.len().max(top.len()), Value::Null);
            base.iter_mut().zip(top).for_each(|(base, top)| overlay(base, top));
        }
        (base, top) => *base = top.clone(),
    }
}

fn random_step(
    random: &mut SmallRng,
    material: &Value,
    kind: &Value,
    name: &str,
    exists: bool,
) -> Step {
    let mut change = kind["base"].clone();
    change["metadata"] = json!({"name": name});
    let pod = kind["pod"].as_str().map(|pointer| (pointer, &material["podEdits"], 4));
    for (pointer, edits, most) in
        [("/metadata", &material["metadataEdits"], 2), ("", &kind["edits"], 2)]
            .into_iter()
            .chain(pod)
    {
        let count = random.random_range(0..=most);
        for edit in edits.as_array().map_or(&[][..], Vec::as_slice).choose_multiple(random, count) {
            overlay(change.pointer_mut(pointer).unwrap(), edit);
        }
    }
    let modes = ["server-side", "server-side", "client-side", "update", "strategic", "merge"];
    let mode = *modes[..if exists { 6 } else { 4 }].choose(random).unwrap();
    let writes_status =
        exists && mode == "server-side" && change.get("status").is_some() && random.random();
    Step {
        by: [None, Some("ci"), Some("ops")].choose(random).unwrap().map(Into::into),
        mode: Some(mode.into()),
        force: random.random(),
        migrate: mode == "server-side",
        subresource: writes_status.then(|| "status".into()),
        change,
    }
}

/// `FIELDGUIDE_SEED` tries other edits.
#[test]
#[ignore = "needs kube-apiserver"]
fn seeded_edits_in_every_mode_go_as_previewed() {
    const OBJECTS: usize = 2;
    const STEPS: usize = 5;
    let server = Server::start("");
    server.install(TRAIL_CRD);
    let material = documents("tests/data/edits.yaml").remove(0);
    let kinds = material["kinds"].as_array().unwrap();

    let seed = std::env::var("FIELDGUIDE_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut random, mut faults) = (SmallRng::seed_from_u64(seed), Vec::new());
    for (number, kind) in kinds.iter().enumerate() {
        let mut agreed = 0;
        for name in (0..OBJECTS).map(|object| format!("edit-{number}-{object}")) {
            let first = random_step(&mut random, &material, kind, &name, false);
            let mut trial = Trial::new(&server, &first.change, "default");
            trial.send(&first);
            for _ in 1..STEPS {
                trial.send(&random_step(&mut random, &material, kind, &name, trial.live.is_some()));
            }
            agreed += trial.agreed;
            faults.append(&mut trial.faults);
        }
        faults.extend(
            (agreed < OBJECTS).then(|| format!("too little was compared for {}", kind["base"])),
        );
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
