//! Where schemas come from: a bundled release, and the user's files.

pub mod bundled;
mod convert;
mod files;
mod gogen;
#[cfg(test)]
mod tests;
mod well_known;

pub use files::Files;

use crate::schema::{Schema, descriptions};
use crate::value::{Input, ReadError};

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("release {0} is not bundled; there are: {list}", list = bundled::names().join(", "))]
    NoRelease(String),
    #[error(transparent)]
    Read(#[from] ReadError),
}

/// A bundled release (the newest, if none is named) with the CRDs in `inputs` added. If they hold
/// a whole graph, that takes the release's place.
pub fn load(release: Option<&str>, inputs: &[Input]) -> Result<Schema, LoadError> {
    load_files(release, &Files { named: inputs.to_vec(), folders: Vec::new() })
}

pub fn load_files(release: Option<&str>, files: &Files) -> Result<Schema, LoadError> {
    let (release, base) = bundled::release(release)?;
    let mut loaded = files::load(base, files)?;
    if loaded.replaces_release || !loaded.graph.has_patch_rules {
        bundled::lend_names(&mut loaded.graph)?;
    }
    let title = match (files.title(), loaded.replaces_release) {
        (None, _) => format!("Kubernetes {release} (bundled)"),
        (Some(names), false) => format!("Kubernetes {release} + {names}"),
        (Some(names), true) => names,
    };
    let mut schema = Schema::new(loaded.graph, title);
    schema.matches_descriptions = !loaded.replaces_release && release == descriptions::RELEASE;
    schema.skipped = loaded.skipped.iter().map(ToString::to_string).collect();
    Ok(schema)
}
