//! The files below a folder.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::ReadError;

/// Those with one of these endings, by name. Hidden ones, such as all in `.git`, are left out.
pub fn files_in(folder: &Path, endings: &[&str]) -> Vec<Result<PathBuf, ReadError>> {
    walk(WalkBuilder::new(folder).standard_filters(false).hidden(true), folder, endings)
}

/// As `files_in`, without what a `.gitignore` or one of `exclude`, in the same syntax, names.
pub fn files_in_repository(
    folder: &Path,
    endings: &[&str],
    exclude: &Exclusions,
) -> Vec<Result<PathBuf, ReadError>> {
    let (root, exclude) = (folder.to_owned(), exclude.clone());
    let is_wanted = move |entry: &ignore::DirEntry| {
        let is_dir = entry.file_type().is_some_and(|it| it.is_dir());
        // A pattern may start from the folder, or be spelled as the paths in the output are.
        let spellings = [entry.path().strip_prefix(&root).unwrap_or(entry.path()), entry.path()];
        !spellings.iter().any(|path| exclude.0.matched(path, is_dir).is_ignore())
    };
    // One user's own Git settings would make the verdict differ from that in CI.
    let mut walker = WalkBuilder::new(folder);
    walk(walker.require_git(false).git_global(false).filter_entry(is_wanted), folder, endings)
}

#[derive(Debug, Clone)]
pub struct Exclusions(Gitignore);

impl Default for Exclusions {
    fn default() -> Self {
        Self(Gitignore::empty())
    }
}

impl Exclusions {
    pub fn new(patterns: &[String]) -> Result<Self, ignore::Error> {
        let mut builder = GitignoreBuilder::new(".");
        for pattern in patterns {
            builder.add_line(
                None,
                pattern.strip_prefix('.').filter(|it| it.starts_with('/')).unwrap_or(pattern),
            )?;
        }
        builder.build().map(Self)
    }
}

fn walk(
    walker: &mut WalkBuilder,
    folder: &Path,
    endings: &[&str],
) -> Vec<Result<PathBuf, ReadError>> {
    let fits = |path: &Path| {
        path.extension()
            .is_some_and(|it| endings.iter().any(|ending| it.eq_ignore_ascii_case(ending)))
    };
    let mut files = Vec::new();
    for entry in walker.follow_links(true).sort_by_file_name(Ord::cmp).build() {
        match entry {
            Ok(entry) if fits(entry.path()) && entry.file_type().is_some_and(|it| it.is_file()) => {
                files.push(Ok(entry.into_path()));
            }
            Ok(_) => {}
            Err(error) => files.push(Err(unreadable(folder, &error))),
        }
    }
    files
}

fn unreadable(path: &Path, error: &ignore::Error) -> ReadError {
    let (path, cause) = match error {
        ignore::Error::WithPath { path, err } => return unreadable(path, err),
        ignore::Error::WithDepth { err, .. } => return unreadable(path, err),
        ignore::Error::Loop { child, .. } => {
            (&**child, "this link leads back to a folder above it".into())
        }
        other => (path, other.to_string()),
    };
    ReadError { file: path.display().to_string(), position: None, cause }
}
