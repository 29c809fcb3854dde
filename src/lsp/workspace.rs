//! Loads the source with the workspace's CRDs on a thread, and again whenever they change.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use lsp_types::InitializeParams;
use notify::{RecursiveMode, Watcher};

use crate::query::repository::{ENDINGS, Repository};
use crate::query::validate::Setting;
use crate::schema::Schema;
use crate::source::progress::Progress;
use crate::source::{SchemaFile, Source};

/// An editor saves, and Git checks out, in several steps.
const SETTLES: Duration = Duration::from_millis(100);
/// How often a cluster is asked whether its types have changed.
const CLUSTER_POLL: Duration = Duration::from_mins(1);
const STACK_BYTES: usize = 8 << 20;

pub struct Workspace {
    pub schema: Arc<Schema>,
    /// Of the files that a kustomization somewhere in the workspace has a say on.
    pub repository_settings: HashMap<PathBuf, Setting>,
    pub has_variables: bool,
    pub warnings: Vec<String>,
}

impl Workspace {
    /// `own` is what the file's own surroundings say.
    pub fn setting(&self, path: &Path, own: Setting) -> Setting {
        Setting {
            has_variables: self.has_variables,
            ..self.repository_settings.get(path).cloned().unwrap_or(own)
        }
    }
}

pub fn folders(params: &InitializeParams) -> Vec<PathBuf> {
    #[expect(deprecated, reason = "some editors send only this")]
    let root = params
        .root_uri
        .iter()
        .filter(|_| params.workspace_folders.as_ref().is_none_or(Vec::is_empty));
    let uris = params.workspace_folders.iter().flatten().map(|it| &it.uri).chain(root);
    uris.filter_map(|it| it.to_file_path().ok()).filter(|it| it.is_dir()).collect()
}

/// `report` gets each load, and says whether it wants more. What is returned asks for another.
pub fn follow(
    source: Source,
    folders: Vec<PathBuf>,
    report: impl Fn(Result<Workspace, String>) -> bool + Send + 'static,
) -> io::Result<Sender<()>> {
    let (sender, changes) = mpsc::channel();
    let on_disk = sender.clone();
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let matters = |path: &PathBuf| {
            path.extension().is_none_or(|it| ENDINGS.iter().any(|ending| it == *ending))
                && !path.iter().any(|it| it == ".git")
        };
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                if event.is_ok_and(|it| !it.kind.is_access() && it.paths.iter().any(matters)) {
                    let _ = on_disk.send(());
                }
            });
        let named = source.files.iter().chain(&source.admission.files).filter_map(|it| match it {
            SchemaFile::OnDisk(path) => path.canonicalize().ok(),
            SchemaFile::Piped(_) => None,
        });
        let (files, trees): (Vec<_>, Vec<_>) =
            named.chain(folders.clone()).partition(|it| it.is_file());
        // Where watching fails, a save in the editor still loads anew.
        if let Ok(watcher) = &mut watcher {
            files
                .iter()
                .filter_map(|it| it.parent())
                .for_each(|it| drop(watcher.watch(it, RecursiveMode::NonRecursive)));
            trees.iter().for_each(|it| drop(watcher.watch(it, RecursiveMode::Recursive)));
        }
        let mut loader = Loader { source, folders, last: None };
        while report(loader.load()) {
            let patience =
                if loader.source.cluster().is_some() { CLUSTER_POLL } else { Duration::MAX };
            let _ = changes.recv_timeout(patience);
            let start = Instant::now();
            while start.elapsed() < 10 * SETTLES && changes.recv_timeout(SETTLES).is_ok() {}
        }
    })?;
    Ok(sender)
}

struct Loader {
    source: Source,
    folders: Vec<PathBuf>,
    last: Option<(Arc<Schema>, Vec<String>)>,
}

impl Loader {
    fn load(&mut self) -> Result<Workspace, String> {
        let repository = Repository::gather(&self.folders, &Default::default());
        let crds = repository.crds();
        let Source { files, admission, beside, .. } = &self.source;
        let is_same = files.is_empty()
            && admission.files.is_empty()
            && self.source.cluster().is_none()
            && beside.iter().map(|it| &it.text).eq(crds.iter().map(|it| &it.text));
        self.source.beside = crds;
        let (schema, warnings) = match self.last.take().filter(|_| is_same) {
            Some(last) => last,
            None => {
                let loaded =
                    self.source.load(&Progress::new(|_| {})).map_err(|error| error.to_string())?;
                (loaded.schema, loaded.warnings)
            }
        };
        self.last = Some((Arc::clone(&schema), warnings.clone()));
        let has_variables = repository.files.iter().any(|it| it.setting.has_variables);
        let special = repository
            .files
            .into_iter()
            .filter(|it| it.setting.is_partial || !it.setting.overlays.is_empty());
        let repository_settings = special.filter_map(|it| Some((it.path?, it.setting))).collect();
        Ok(Workspace { schema, repository_settings, has_variables, warnings })
    }
}
