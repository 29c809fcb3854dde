//! The manifests among files and folders, and what else stands there.

mod kustomize;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use self::kustomize::Kustomizations;
use super::validate::{self, Report, Setting};
use crate::schema::Schema;
use crate::value::{self, Exclusions, Input, ReadError};

pub const ENDINGS: [&str; 3] = ["yaml", "yml", "json"];

/// Why a file in a folder is not taken for manifests.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    Other,
    Template,
    Kustomization,
    /// Only a preview leaves these out.
    Patch,
}

impl Skip {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Other => "other YAML or JSON file",
            Self::Template => "Helm template",
            Self::Kustomization => "kustomization",
            Self::Patch => "kustomize patch file",
        }
    }
}

#[derive(Debug, Clone)]
pub struct File {
    /// `None` for a text that cannot be read again.
    pub path: Option<PathBuf>,
    pub input: Arc<Input>,
    pub setting: Setting,
}

#[derive(Debug, Default)]
pub struct Repository {
    pub files: Vec<File>,
    pub skipped: BTreeMap<Skip, usize>,
    pub unread: Vec<ReadError>,
}

/// What a file turns out to be, once it is read in full.
pub enum Verdict<T> {
    Read(T),
    Skipped(Skip),
    Unread(ReadError),
}

impl Repository {
    pub fn gather(paths: &[PathBuf], exclude: &Exclusions) -> Self {
        let mut repository = Self::default();
        for path in paths {
            if path.is_dir() {
                repository.add_folder(path, exclude);
                continue;
            }
            let on_disk = (path != "-" && path.is_file()).then(|| path.clone());
            repository.add(on_disk, Input::read(path));
        }
        repository
    }

    /// What kustomize makes of each folder.
    pub fn render(folders: &[PathBuf]) -> Self {
        let mut repository = Self::default();
        folders.iter().for_each(|folder| repository.add(None, kustomize::render(folder)));
        repository
    }

    fn add(&mut self, path: Option<PathBuf>, input: Result<Input, ReadError>) {
        match input {
            Ok(input) => {
                self.files.push(File { path, input: input.into(), setting: Setting::default() })
            }
            Err(error) => self.unread.push(error),
        }
    }

    fn add_folder(&mut self, folder: &Path, exclude: &Exclusions) {
        let read = |path: Result<PathBuf, ReadError>| {
            path.and_then(|path| Ok((Input::read(&path)?, path)))
        };
        let paths = value::files_in_repository(folder, &ENDINGS, exclude);
        let mut found = Vec::new();
        for file in paths.into_par_iter().map(read).collect::<Vec<_>>() {
            file.map_or_else(|error| self.unread.push(error), |it| found.push(it));
        }
        let kustomizations =
            Kustomizations::around(folder, found.iter().map(|(_, path)| path.as_path()));
        let has_variables = found.iter().any(|(input, _)| substitutes_variables(input));
        for (input, path) in found {
            match sort(&path, &input, &kustomizations) {
                Ok(setting) => {
                    let setting = Setting { has_variables, ..setting };
                    self.files.push(File { path: Some(path), input: input.into(), setting });
                }
                Err(skip) => self.skip(skip),
            }
        }
    }

    pub fn skip(&mut self, skip: Skip) {
        *self.skipped.entry(skip).or_default() += 1;
    }

    /// The files that may hold a CRD.
    pub fn crds(&self) -> Vec<Arc<Input>> {
        let files = self.files.iter().filter(|it| !it.setting.is_partial);
        let holders = files.filter(|it| it.input.text.contains("CustomResourceDefinition"));
        holders.map(|it| Arc::clone(&it.input)).collect()
    }

    /// Leaves only files of whole objects, and those that were named.
    pub fn keep_objects(&mut self, schema: &Schema) {
        for file in std::mem::take(&mut self.files) {
            let count = || {
                file.input
                    .objects_where(&file.input.pieces(), |it| validate::is_manifest(schema, it))
            };
            match file.setting {
                Setting { is_found: false, .. } => self.files.push(file),
                Setting { is_partial: true, .. } => self.skip(Skip::Patch),
                _ => match file.verdict(count(), Vec::len) {
                    Verdict::Read(_) => self.files.push(file),
                    Verdict::Skipped(skip) => self.skip(skip),
                    Verdict::Unread(error) => self.unread.push(error),
                },
            }
        }
    }
}

/// How to judge a file that nobody named, as far as its place and a glance at it tell.
fn sort(path: &Path, input: &Input, kustomizations: &Kustomizations) -> Result<Setting, Skip> {
    let is_chart = |folder: &Path| {
        folder.ends_with("templates") && folder.with_file_name("Chart.yaml").exists()
    };
    if kustomize::is_kustomization(path) {
        Err(Skip::Kustomization)
    } else if input.text.contains("{{") && path.ancestors().any(is_chart) {
        Err(Skip::Template)
    } else if !input.text.contains("kind") && !input.text.contains("apiVersion") {
        Err(Skip::Other)
    } else {
        kustomizations.setting(path).ok_or(Skip::Other)
    }
}

/// As for a file in its folder, but by the kustomizations above it alone.
pub fn setting_of(path: &Path, input: &Input) -> Result<Setting, Skip> {
    sort(path, input, &Kustomizations::around(path.parent().unwrap_or(path), [path].into_iter()))
}

/// Whether it has a Flux Kustomization that fills in variables.
pub fn substitutes_variables(input: &Input) -> bool {
    input.text.contains("postBuild") && input.text.contains("kustomize.toolkit.fluxcd.io")
}

/// Why a file that nobody named, and that cannot be read, is no concern of ours; if that is so.
pub fn excuse(input: &Input, error: &ReadError) -> Option<Skip> {
    let states_version = |line: &str| {
        let key = line.trim_start_matches([' ', '\t', '\u{a0}', '{', '"']);
        line.len() - key.len() <= 5 && key.starts_with("apiVersion")
    };
    let line = error.position.map_or(usize::MAX, |it| it.line);
    // A template's first directive is often a line or two above where YAML gives up.
    let mut near = input.text.lines().take(line).skip(line.saturating_sub(3));
    if near.any(|it| it.contains("{{") && !it.contains("\"{{") && !it.contains("'{{")) {
        return Some(Skip::Template);
    }
    (!input.text.contains("kind") || !input.text.lines().any(states_version)).then_some(Skip::Other)
}

impl File {
    pub fn validate(&self, schema: &Schema) -> Verdict<Report> {
        self.verdict(validate::validate(schema, &self.input, &self.setting), |it| it.objects)
    }

    fn verdict<T>(&self, read: Result<T, ReadError>, objects: impl Fn(&T) -> usize) -> Verdict<T> {
        match read {
            Ok(read) if self.setting.is_found && objects(&read) == 0 => {
                Verdict::Skipped(Skip::Other)
            }
            Ok(read) => Verdict::Read(read),
            Err(error)
                if self.setting.is_found
                    && let Some(skip) = excuse(&self.input, &error) =>
            {
                Verdict::Skipped(skip)
            }
            Err(error) => Verdict::Unread(error),
        }
    }
}
