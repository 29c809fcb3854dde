//! What kustomizations say of the files around them, and rendering one.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::query::validate::Setting;
use crate::value::{self, Input, ReadError, Value};

const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
/// How many folders above the given one may have a kustomization that names files in it.
const LEVELS_ABOVE: usize = 3;

pub fn is_kustomization(path: &Path) -> bool {
    path.file_name().is_some_and(|name| NAMES.iter().any(|it| name == *it))
}

/// All paths here are canonical.
#[derive(Default)]
pub struct Kustomizations {
    patches: HashSet<PathBuf>,
    /// Generators' inputs and the configuration of kustomize itself.
    data: HashSet<PathBuf>,
    /// For a file or a folder, the folders that take it in as a resource.
    users: HashMap<PathBuf, Vec<PathBuf>>,
    /// For a folder, the text of what its kustomization adds to its resources.
    overlays: HashMap<PathBuf, String>,
    components: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Kustomizations {
    /// Those in the files' folders, and a little above `folder`.
    pub fn around<'p>(folder: &Path, files: impl Iterator<Item = &'p Path>) -> Self {
        let folder = folder.join(".").canonicalize().unwrap_or_default();
        let mut folders: HashSet<_> = files.filter_map(Path::parent).map(Path::to_owned).collect();
        folders.extend(folder.ancestors().take(LEVELS_ABOVE + 1).map(Path::to_owned));
        let mut all = Self::default();
        for folder in folders {
            let file = NAMES.iter().map(|name| folder.join(name)).find(|it| it.is_file());
            let documents = file.and_then(|it| Input::read(&it).ok()?.documents().ok());
            if let Some(document) = documents.iter().flatten().next()
                && let Ok(folder) = folder.join(".").canonicalize()
            {
                all.add(&folder, &document.value);
            }
        }
        all
    }

    fn add(&mut self, folder: &Path, kustomization: &Value) {
        let entries =
            |keys: &'static [&str]| keys.iter().flat_map(|key| value::items(&kustomization[key]));
        let file = |entry: &Value| {
            let name = entry.as_str().or(entry["path"].as_str())?;
            // A generator's file may be given as `key=file`.
            folder.join(name.rsplit('=').next()?).canonicalize().ok()
        };
        let mut overlay = String::new();
        for entry in entries(&["patches", "patchesStrategicMerge", "patchesJson6902"]) {
            let text = file(entry).and_then(|it| Input::read(&it).ok()).map(|it| it.text);
            let text =
                text.unwrap_or_else(|| value::text(entry.get("patch").unwrap_or(entry)).into());
            overlay += &format!("{text}\n");
            self.patches.extend(file(entry));
        }
        let labels_select = entries(&["labels"])
            .any(|it| it["includeSelectors"] == true || it["includeTemplates"] == true);
        if labels_select || kustomization["commonLabels"].is_object() {
            overlay += "selector\n";
        }
        overlay.extend(entries(&["replacements"]).map(ToString::to_string));
        let generated = entries(&["configMapGenerator", "secretGenerator"])
            .flat_map(|it| value::items(&it["files"]));
        let own =
            entries(&["configurations", "replacements", "transformers", "generators", "crds"]);
        self.data.extend(generated.chain(own).filter_map(file));
        for resource in entries(&["resources", "bases"]).filter_map(file) {
            self.users.entry(resource).or_default().push(folder.into());
        }
        self.components.insert(folder.into(), entries(&["components"]).filter_map(file).collect());
        self.overlays.insert(folder.into(), overlay);
    }

    /// `None` for a file that holds no objects for the cluster, whatever it looks like.
    pub fn setting(&self, path: &Path) -> Option<Setting> {
        let mut setting = Setting { is_found: true, ..Setting::default() };
        if self.overlays.is_empty() {
            return Some(setting);
        }
        let path = path.canonicalize().unwrap_or_default();
        if self.data.contains(&path) && !self.users.contains_key(&path) {
            return None;
        }
        setting.is_partial = self.patches.contains(&path);
        let (mut pending, mut seen) = (vec![&path], HashSet::new());
        while let Some(part) = pending.pop() {
            for user in self.users.get(part).into_iter().flatten().filter(|&it| seen.insert(it)) {
                for folder in [user].into_iter().chain(&self.components[user]) {
                    setting.overlays.extend(self.overlays.get(folder).map(String::as_str));
                }
                pending.push(user);
            }
        }
        Some(setting)
    }
}

/// The objects that `kubectl apply -k` would send.
pub fn render(folder: &Path) -> Result<Input, ReadError> {
    let failed = |cause: String| Input::new(folder.display().to_string(), "").error(cause);
    // An absolute path can pass for neither a flag nor a remote address.
    let absolute = folder.canonicalize().map_err(|error| failed(error.to_string()))?;
    for (program, verb) in [("kubectl", "kustomize"), ("kustomize", "build")] {
        match Command::new(program).arg(verb).arg(&absolute).stdin(Stdio::null()).output() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(failed(format!("{program} did not start: {error}"))),
            Ok(ran) if ran.status.success() => {
                return Input::decode(format!("{} (rendered)", folder.display()), &ran.stdout);
            }
            Ok(ran) => {
                let said = String::from_utf8_lossy(&ran.stderr);
                return Err(failed(format!("{program} {verb} failed: {}", said.trim())));
            }
        }
    }
    Err(failed("-k needs kubectl or kustomize on the PATH".into()))
}
