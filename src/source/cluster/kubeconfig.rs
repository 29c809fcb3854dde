//! Finds, merges and reads kubeconfigs as kubectl does. kube's own reader takes an empty text for a
//! value, and refuses a whole file for one entry that is not even in use.

use std::path::{Path, PathBuf};
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use kube::config::{self, AuthInfo};
use serde::de::DeserializeOwned;

use super::ClusterError;
use crate::value::{Input, Object, ReadError, Value, items, text};

/// The cluster's extension that is meant for its credential plugin.
const PLUGIN_EXTENSION: &str = "client.authentication.k8s.io/exec";
/// The fields that name a file, from the folder of their kubeconfig.
const FILE_FIELDS: [&str; 4] =
    ["certificate-authority", "client-certificate", "client-key", "tokenFile"];

/// A context, with its cluster and user. No field is empty, and no path depends on a kubeconfig.
pub struct Context {
    pub name: String,
    pub namespace: String,
    pub cluster: config::Cluster,
    pub plugin_extension: Value,
    pub user: AuthInfo,
    pub user_origin: Origin,
    /// Those that were merged.
    pub files: Vec<PathBuf>,
}

/// Where an entry is written.
#[derive(Clone, Default)]
pub struct Origin {
    pub file: PathBuf,
    pub name: String,
}

/// One item of `clusters`, `users` or `contexts`.
#[derive(Default)]
struct Entry {
    origin: Origin,
    fields: Object,
}

/// Kubeconfigs, of which the first to state something wins.
struct Merged(Vec<(PathBuf, Value)>);

/// The context `wanted`, or else the current one.
pub fn context(file: Option<&Path>, wanted: Option<&str>) -> Result<Context, ClusterError> {
    let mut merged = Merged(Vec::new());
    for file in files(file)? {
        let documents = read(&file).map_err(ClusterError::Kubeconfig)?;
        merged.0.extend(documents.into_iter().map(|document| (file.clone(), document)));
    }
    let wanted = wanted.filter(|name| !name.is_empty()).or(merged.current_context());
    let Some(context) = wanted.and_then(|name| merged.entry("context", name)) else {
        let wanted = wanted.map(Into::into);
        return Err(ClusterError::NoContext { wanted, known: merged.context_names() });
    };
    merged.resolve(&context).map_err(ClusterError::Kubeconfig)
}

fn files(named: Option<&Path>) -> Result<Vec<PathBuf>, ClusterError> {
    if let Some(file) = named {
        return Ok(vec![file.into()]);
    }
    let listed = env::var_os("KUBECONFIG").unwrap_or_default();
    if listed.is_empty() {
        let homeless = || ClusterError::Kubeconfig("there is no home folder to look in".into());
        return Ok(vec![env::home_dir().ok_or_else(homeless)?.join(".kube").join("config")]);
    }
    let files: Vec<_> = env::split_paths(&listed).filter(|file| file.exists()).collect();
    // To go on to ~/.kube/config would be to use a cluster that the user did not choose.
    if files.is_empty() {
        let cause = format!("no file of KUBECONFIG exists: {}", listed.display());
        return Err(ClusterError::Kubeconfig(cause));
    }
    Ok(files)
}

fn read(file: &Path) -> Result<Vec<Value>, String> {
    parse(file, &read_file(file)?)
}

/// The documents of a kubeconfig.
pub fn parse(file: &Path, bytes: &[u8]) -> Result<Vec<Value>, String> {
    let input = Input::decode(file.display().to_string(), bytes).map_err(|it| it.to_string())?;
    // The parser's own words may quote a credential.
    let quiet = |error| ReadError { cause: "this is not valid YAML".into(), ..error }.to_string();
    let documents = input.documents().map_err(quiet)?;
    if documents.iter().any(|document| !document.value.is_object()) {
        return Err(input.error("this is no kubeconfig").to_string());
    }
    Ok(documents.into_iter().map(|document| document.value).collect())
}

/// The bytes that the field `FIELD-data` holds, or else those of the file that `FIELD` names.
pub fn data_or_file(
    field: &str,
    data: Option<&str>,
    file: Option<&str>,
) -> Result<Option<Vec<u8>>, String> {
    if let Some(data) = data {
        let unwrapped: String = data.split_whitespace().collect();
        let bytes = BASE64_STANDARD.decode(unwrapped);
        return bytes.map(Some).map_err(|_| format!("{field}-data is not base64"));
    }
    let bytes = file.map(|file| read_file(Path::new(file))).transpose();
    bytes.map_err(|cause| format!("{field}: {cause}"))
}

fn read_file(file: &Path) -> Result<Vec<u8>, String> {
    fs::read(file).map_err(|error| format!("{}: {error}", file.display()))
}

impl Merged {
    fn current_context(&self) -> Option<&str> {
        let mut names = self.0.iter().map(|(_, document)| text(&document["current-context"]));
        names.find(|name| !name.is_empty())
    }

    fn context_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for item in self.0.iter().flat_map(|(_, document)| items(&document["contexts"])) {
            let name = text(&item["name"]).to_owned();
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// `kind` is `cluster`, `user` or `context`.
    fn entry(&self, kind: &str, name: &str) -> Option<Entry> {
        for (file, document) in &self.0 {
            let list = items(&document[format!("{kind}s")]);
            if let Some(item) = list.iter().find(|item| text(&item["name"]) == name) {
                let origin = Origin { file: file.clone(), name: name.into() };
                let fields = item[kind].as_object().cloned().unwrap_or_default();
                return Some(Entry { origin, fields });
            }
        }
        None
    }

    fn resolve(&self, context: &Entry) -> Result<Context, String> {
        let name = context.origin.name.clone();
        let stated = |field| context.fields.get(field).map_or("", text);
        let cluster = self.entry("cluster", stated("cluster")).ok_or_else(|| {
            format!("it lacks the cluster `{}` of the context `{name}`", stated("cluster"))
        })?;
        // A user that is not there is anonymous.
        let user = self.entry("user", stated("user")).unwrap_or_default();
        let extensions = cluster.fields.get("extensions").map_or(&[][..], items);
        let for_plugin = extensions.iter().find(|it| it["name"] == PLUGIN_EXTENSION);
        let namespace = Some(stated("namespace")).filter(|it| !it.is_empty()).unwrap_or("default");
        let mut files: Vec<_> = self.0.iter().map(|(file, _)| file.clone()).collect();
        files.dedup();
        Ok(Context {
            files,
            name,
            namespace: namespace.into(),
            plugin_extension: for_plugin.map(|it| it["extension"].clone()).unwrap_or_default(),
            cluster: cluster.typed()?,
            user: user.typed()?,
            user_origin: user.origin,
        })
    }
}

impl Entry {
    fn typed<T: DeserializeOwned>(&self) -> Result<T, String> {
        let Origin { file, name } = &self.origin;
        let mut fields = self.fields.clone();
        fields.remove("extensions");
        let mut fields = Value::Object(fields);
        remove_unset(&mut fields);
        anchor_paths(&mut fields, file.parent().unwrap_or(Path::new("")));
        // serde's own words quote the value, which may be a credential.
        serde_path_to_error::deserialize(fields).map_err(|error| {
            format!("{}: `{name}` has an invalid {}", file.display(), error.path())
        })
    }
}

/// To Go, a field that is null or empty is one that is not set.
pub fn remove_unset(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null() && field != "");
            fields.values_mut().for_each(remove_unset);
        }
        Value::Array(list) => list.iter_mut().for_each(remove_unset),
        _ => {}
    }
}

fn anchor_paths(fields: &mut Value, folder: &Path) {
    let anchor = |path: &mut String| *path = folder.join(&path).display().to_string();
    for field in FILE_FIELDS {
        if let Some(Value::String(path)) = fields.get_mut(field) {
            anchor(path);
        }
    }
    // A bare name is looked up in PATH.
    if let Some(Value::String(command)) = fields.pointer_mut("/exec/command")
        && command.contains(std::path::is_separator)
    {
        anchor(command);
    }
}
