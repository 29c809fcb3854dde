//! Where schemas come from: a bundled release, and the user's files.

pub mod bundled;
mod convert;
mod files;
#[cfg(test)]
mod tests;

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
    let (release, base) = bundled::release(release)?;
    let mut loaded = files::load(base, inputs)?;
    if loaded.replaces_release || !loaded.graph.has_patch_rules {
        bundled::lend_names(&mut loaded.graph)?;
    }
    let names = match inputs {
        [only] => only.name.rsplit('/').next().unwrap_or_default().to_owned(),
        _ => format!("{} files", inputs.len()),
    };
    let title = match (inputs, loaded.replaces_release) {
        ([], _) => format!("Kubernetes {release} (bundled)"),
        (_, false) => format!("Kubernetes {release} + {names}"),
        (_, true) => names,
    };
    let mut schema = Schema::new(loaded.graph, title);
    schema.matches_descriptions = !loaded.replaces_release && release == descriptions::RELEASE;
    Ok(schema)
}
