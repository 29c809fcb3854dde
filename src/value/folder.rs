//! The files below a folder.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::ReadError;

/// Those with one of these endings, by name. Hidden ones, such as all in `.git`, are left out.
pub fn files_in(folder: &Path, endings: &[&str]) -> Vec<Result<PathBuf, ReadError>> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let fits = |path: &Path| {
        path.extension()
            .is_some_and(|it| endings.iter().any(|ending| it.eq_ignore_ascii_case(ending)))
    };
    let file = |entry: Result<DirEntry, walkdir::Error>| match entry {
        Ok(entry) => {
            (fits(entry.path()) && entry.file_type().is_file()).then(|| Ok(entry.into_path()))
        }
        Err(error) => Some(Err(ReadError {
            file: error.path().unwrap_or(folder).display().to_string(),
            position: None,
            cause: error
                .io_error()
                .map_or("this link leads back to a folder above it".into(), ToString::to_string),
        })),
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(is_visible).filter_map(file).collect()
}
