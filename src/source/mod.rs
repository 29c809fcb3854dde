//! Where schemas come from: a bundled release or a cluster, and the user's files.

mod admission;
pub mod bundled;
pub mod cluster;
mod convert;
mod files;
mod gogen;
mod newest;
pub mod progress;
#[cfg(test)]
mod tests;
mod well_known;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use admission::AdmissionSource;
pub use files::Files;

use self::cluster::{Cluster, ClusterError, Published};
use self::progress::{Progress, Stage};
use crate::schema::{BUNDLED, Graph, Schema, TypeId, descriptions, minor_number};
use crate::value::{Input, ReadError, Value};

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("release {0} is not bundled; there are: {list}", list = bundled::names().join(", "))]
    NoRelease(String),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Cluster(#[from] ClusterError),
}

/// All that it takes to load a schema, on any thread and any number of times.
#[derive(Debug, Clone)]
pub struct Source {
    pub base: Base,
    /// CRDs to add to the base, or a whole graph to take its place.
    pub files: Vec<SchemaFile>,
    /// Manifests whose CRDs count for the objects beside them.
    pub beside: Vec<Arc<Input>>,
    pub admission: AdmissionSource,
}

#[derive(Debug, Clone)]
pub enum Base {
    /// `None` for the newest.
    Release(Option<String>),
    Cluster(Arc<Cluster>),
}

#[derive(Debug, Clone)]
pub enum SchemaFile {
    OnDisk(PathBuf),
    /// It came from stdin or a pipe, which can be read only once.
    Piped(Arc<Input>),
}

/// A schema, and what its user should know of it.
#[derive(Debug, Clone)]
pub struct Loaded {
    pub schema: Arc<Schema>,
    pub source: Source,
    pub warnings: Vec<String>,
}

impl SchemaFile {
    /// Reads it now, unless it can be read later too.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        match path != "-" && (path.is_file() || path.is_dir()) {
            true => Ok(Self::OnDisk(path.into())),
            false => Ok(Self::Piped(Arc::new(Input::read(path)?))),
        }
    }
}

impl Source {
    pub fn new(base: Base, files: Vec<SchemaFile>) -> Self {
        Self { base, files, beside: Vec::new(), admission: AdmissionSource::default() }
    }

    pub fn cluster(&self) -> Option<&Arc<Cluster>> {
        match &self.base {
            Base::Cluster(cluster) => Some(cluster),
            Base::Release(_) => None,
        }
    }

    pub fn load(&self, progress: &Progress) -> Result<Loaded, LoadError> {
        let (schema, warnings) = match &self.base {
            Base::Cluster(cluster) => self.on_cluster(cluster.schema(progress)?, progress)?,
            Base::Release(release) => on_release(release.as_deref(), &self.read_files(progress)?)?,
        };
        self.loaded(schema, warnings, self.cluster().map(Arc::as_ref))
    }

    /// What can be shown while `load` waits for a server.
    pub fn cached(&self, progress: &Progress) -> Result<Option<Loaded>, LoadError> {
        let Some(published) = self.cluster().and_then(|cluster| cluster.cached_schema()) else {
            return Ok(None);
        };
        let (schema, warnings) = self.on_cluster(published, progress)?;
        self.loaded(schema, warnings, None).map(Some)
    }

    fn on_cluster(
        &self,
        published: Published,
        progress: &Progress,
    ) -> Result<(Schema, Vec<String>), LoadError> {
        let Published { graph, title, release, mut warnings, left_out } = published;
        let (mut schema, of_files) =
            with_files(graph, &title, release, &self.read_files(progress)?)?;
        schema.skipped.splice(..0, left_out);
        warnings.extend(of_files);
        Ok((schema, warnings))
    }

    /// `asked` is the cluster to fetch policies from.
    fn loaded(
        &self,
        mut schema: Schema,
        mut warnings: Vec<String>,
        asked: Option<&Cluster>,
    ) -> Result<Loaded, LoadError> {
        warnings.extend_from_slice(&schema.skipped);
        warnings.extend(self.admission.load(&mut schema, asked)?);
        Ok(Loaded { schema: Arc::new(schema), source: self.clone(), warnings })
    }

    fn read_files(&self, progress: &Progress) -> Result<Files, ReadError> {
        if !self.files.is_empty() {
            progress.report(Stage::Files);
        }
        let mut files = Files { beside: self.beside.clone(), ..Files::default() };
        for file in &self.files {
            match file {
                SchemaFile::OnDisk(path) if path.is_dir() => files.folders.push(path.clone()),
                SchemaFile::OnDisk(path) => files.named.push(Input::read(path)?),
                SchemaFile::Piped(input) => files.named.push(Input::clone(input)),
            }
        }
        Ok(files)
    }
}

/// A bundled release (the newest, if none is named) with the CRDs in `inputs` added. If they hold
/// a whole graph, that takes the release's place.
pub fn load(release: Option<&str>, inputs: &[Input]) -> Result<Schema, LoadError> {
    Ok(on_release(release, &Files { named: inputs.to_vec(), ..Files::default() })?.0)
}

/// The types of one version of a CRD, and its root. They refer to an ObjectMeta that is not there.
pub fn graph_of_resource(schema: &Value) -> Option<(Graph, TypeId)> {
    let mut builder = convert::Builder::new(Graph::new(false));
    let root = convert::crd::add_schema(&mut builder, "Resource", schema, false).ok()?;
    Some((builder.graph, root))
}

fn on_release(release: Option<&str>, files: &Files) -> Result<(Schema, Vec<String>), LoadError> {
    let (release, base) = bundled::release(release)?;
    let aside = if files.title().is_none() { BUNDLED } else { "" };
    let (mut schema, warnings) =
        with_files(base, &format!("Kubernetes {release}{aside}"), minor_number(release), files)?;
    schema.matches_descriptions = !schema.is_from_files && release == descriptions::RELEASE;
    schema.is_default = schema.graph().packed_references().is_some()
        && !schema.is_from_files
        && bundled::names().last() == Some(&release);
    Ok((schema, warnings))
}

/// The schema, and warnings about the files.
fn with_files(
    base: Graph,
    title: &str,
    release: Option<u32>,
    files: &Files,
) -> Result<(Schema, Vec<String>), LoadError> {
    let mut loaded = files::load(base, files)?;
    if loaded.replaces_release || !loaded.graph.has_patch_rules {
        bundled::lend_names(&mut loaded.graph)?;
    }
    let title = match (files.title(), loaded.replaces_release) {
        (None, _) => title.into(),
        (Some(names), false) => format!("{title} + {names}"),
        (Some(names), true) => names,
    };
    let mut schema = Schema::new(loaded.graph, title, release.filter(|_| !loaded.replaces_release));
    schema.skipped = loaded.skipped.iter().map(ToString::to_string).collect();
    schema.is_from_files = loaded.replaces_release;
    Ok((schema, loaded.warnings))
}
