//! What a bare argument means: where the explorer opens, or which command stands in for it.

use std::path::{Path, PathBuf};

use super::args::{Command, Common};
use super::{
    Answer, Failure, Interactive, cluster, explain, is_stdin, loading, on_disk, owners, validate,
};
use crate::preview::session::Sheet;
use crate::query::manifest::{Manifest, Subject};
use crate::query::repository::Repository;
use crate::schema::Schema;
use crate::source::cluster::ClusterError;
use crate::value::Input;

/// A longer file is read behind its screen.
const LONG: usize = 256 << 10;

pub struct Goal {
    target: Target,
    api_version: Option<String>,
    /// The file, once it is read.
    sheet: Option<Sheet>,
}

enum Target {
    Start,
    Path(String),
    File(PathBuf),
    Folder(PathBuf),
    /// `KIND/NAME`.
    Object(PathBuf),
}

impl Goal {
    /// A PATH wins over a file or folder that only happens to be called `deploy`.
    pub(super) fn new(argument: Option<String>, common: &Common) -> Self {
        let has_cluster =
            common.release.is_none() && (common.cluster.name_a_cluster() || cluster::is_plugin());
        let target = |text: String| {
            let path = Path::new(&text);
            let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
            let is_spelled_as_file =
                text.contains(std::path::is_separator) || text.starts_with('.');
            let may_be_path = || {
                has_cluster
                    || !common.schema.is_empty()
                    || crate::source::load(None, &[]).is_ok_and(|it| it.find(&text, None).is_ok())
            };
            if path.is_dir() && (is_spelled_as_file || !may_be_path()) {
                Target::Folder(path.into())
            } else if is_stdin(path)
                || ["yaml", "yml", "json"].iter().any(|it| ending == *it)
                || is_spelled_as_file && path.exists()
            {
                Target::File(path.into())
            } else if has_cluster
                && !text.contains([' ', '['])
                && cluster::object_name(path).is_some_and(|(kind, _)| !kind.contains(".metadata."))
            {
                Target::Object(path.into())
            } else {
                Target::Path(text)
            }
        };
        Self {
            target: argument.map_or(Target::Start, target),
            api_version: common.api_version.clone(),
            sheet: None,
        }
    }

    pub(super) fn as_command(&self) -> Result<Command, Failure> {
        Ok(match &self.target {
            Target::Start => {
                return Err(Failure::usage(
                    "the explorer needs a terminal; give a PATH or a command, or see --help",
                ));
            }
            Target::Path(path) => {
                Command::Explain(explain::Arguments { path: path.clone(), recursive: false })
            }
            Target::File(path) | Target::Folder(path) => Command::Validate(validate::Arguments {
                files: vec![path.clone()],
                ..Default::default()
            }),
            Target::Object(name) => {
                Command::Owners(owners::Arguments { file: name.clone(), ..Default::default() })
            }
        })
    }

    pub(super) fn explore(mut self, common: Common) -> Result<Answer, Failure> {
        let file = if let Target::File(file) = &self.target { Some(file) } else { None };
        super::check_stdin(&common, Vec::from_iter(file))?;
        let mut source = loading::source(&common, true, true)?;
        if let Some(file) = file {
            let sheet = self.sheet.insert(Sheet::new(Input::read(file)?, on_disk(file)));
            source.beside.extend(
                sheet.input.text.contains("CustomResourceDefinition").then(|| sheet.input.clone()),
            );
        } else if let Target::Folder(folder) = &self.target {
            source.beside =
                Repository::gather(std::slice::from_ref(folder), &Default::default()).crds();
        }
        let destination = super::destination(&common, &source);
        Ok(Answer::Open(Interactive::Explore {
            source: source.into(),
            goal: Box::new(self),
            destination,
        }))
    }

    pub fn locate(&self, schema: &Schema) -> Result<Subject, Failure> {
        let find = |path| super::find(schema, path, self.api_version.as_deref());
        Ok(match (&self.target, &self.sheet) {
            (_, Some(sheet)) if sheet.input.text.len() > LONG => Subject::Unread(sheet.clone()),
            (_, Some(sheet)) => {
                Subject::Manifest(Manifest::new(schema, sheet.clone(), Default::default())?.into())
            }
            (Target::Folder(folder), _) => Subject::Folder(folder.clone()),
            (Target::Object(object), _)
                if let Some((kind, name)) = cluster::object_name(object) =>
            {
                let place = find(kind)?.place;
                let served = schema.kind_of(place.root).filter(|_| place.fields.is_empty());
                Subject::Live(
                    served.ok_or_else(|| ClusterError::NotStored(kind.into()))?.clone(),
                    name.into(),
                )
            }
            (Target::Path(path), _) => {
                let found = find(path)?;
                let note = super::namesakes(&found);
                Subject::Tree(Some(found.place), note)
            }
            _ => Subject::Tree(None, None),
        })
    }
}
