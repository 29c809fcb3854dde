//! Runs the real binary: as a command, or on a pseudo-terminal.
#![allow(dead_code, reason = "each test program uses its own part")]

pub mod editor;
pub mod mock;
pub mod pty;
pub mod secrets;
pub mod tables;
pub mod user;
pub mod verdict;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_fieldguide");
pub const TRAIL_CRD: &str = "assets/samples/trail.crd.yaml";

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "never saw {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| line.parse().unwrap()).collect()
    }
}

pub fn finish(command: &mut Command, input: &str) -> Ran {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    // A command that fails early does not read its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

/// Runs fieldguide in the project's folder. The arguments are split as a shell would.
pub fn run(arguments: &str) -> Ran {
    run_with(arguments, "")
}

pub fn run_with(arguments: &str, input: &str) -> Ran {
    let mut command = Command::new(BINARY);
    finish(command.args(shlex::split(arguments).unwrap()).current_dir(in_project("")), input)
}

/// A temporary folder with these files.
pub fn tree(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::Builder::new().prefix("tree").tempdir().unwrap();
    for (name, text) in files {
        let file = folder.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }
    folder
}

pub fn run_in(folder: impl AsRef<Path>, arguments: &str) -> Ran {
    finish(Command::new(BINARY).args(shlex::split(arguments).unwrap()).current_dir(folder), "")
}

/// A valid Deployment, in which tests replace a word.
pub const WEB: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: web:1
";

/// Previews a change, given as text, against a live object, and returns the JSON answer.
pub fn preview(live: Option<&Value>, change: &str, flags: &str) -> Ran {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    let live = live.map(|live| {
        write!(file, "{live}").unwrap();
        format!("--live '{}'", file.path().display())
    });
    run_with(&format!("preview - -o json {flags} {}", live.unwrap_or_default()), change)
}

/// The object without what only the server can know, and with its managedFields keyed by writer.
pub fn comparable(object: &Value) -> Value {
    const LAST_APPLIED: &str = "/annotations/kubectl.kubernetes.io~1last-applied-configuration";
    let mut object = object.clone();
    let Some(metadata) = object.get_mut("metadata") else { return object };
    if let Some(record) = metadata.pointer_mut(LAST_APPLIED) {
        *record = record.as_str().unwrap().parse().unwrap();
    }
    let metadata = metadata.as_object_mut().unwrap();
    for key in ["uid", "resourceVersion", "generation", "creationTimestamp"] {
        metadata.remove(key);
    }
    let entries = metadata.remove("managedFields").unwrap_or_default();
    let keyed = entries.as_array().into_iter().flatten().map(|entry| {
        let writer =
            ["manager", "operation", "apiVersion", "subresource"].map(|key| entry[key].to_string());
        (writer.join(" "), entry["fieldsV1"].clone())
    });
    metadata.insert("managedFields".into(), keyed.collect());
    object
}

/// Each place at which two values differ.
pub fn differences(expected: &Value, actual: &Value, path: &str) -> Vec<String> {
    match (expected, actual) {
        _ if expected == actual => Vec::new(),
        (Value::Object(left), Value::Object(right)) => {
            let keys = left.keys().chain(right.keys().filter(|key| !left.contains_key(*key)));
            let differ = |key: &String| match (left.get(key), right.get(key)) {
                (Some(left), Some(right)) => differences(left, right, &format!("{path}.{key}")),
                (Some(left), None) => vec![format!("{path}.{key}: {left} is missing")],
                (None, right) => vec![format!("{path}.{key}: {} is extra", right.unwrap())],
            };
            keys.flat_map(differ).collect()
        }
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => (left
            .iter()
            .zip(right)
            .enumerate())
        .flat_map(|(index, (left, right))| differences(left, right, &format!("{path}[{index}]")))
        .collect(),
        _ => vec![format!("{path}: expected {expected}, got {actual}")],
    }
}
