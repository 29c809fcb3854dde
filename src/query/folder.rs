//! A folder of manifests, with each file's problems.

use std::path::PathBuf;

use rayon::prelude::*;

use super::repository::{File, Repository, Verdict};
use super::validate::{Report, validate_leniently};
use crate::schema::Schema;

pub struct Folder {
    pub files: Vec<(File, Report)>,
    /// Without its files.
    pub rest: Repository,
}

impl Folder {
    pub fn read(schema: &Schema, path: PathBuf) -> Self {
        let mut rest = Repository::gather(&[path], &Default::default());
        let judge = |file: File| {
            let verdict = match file.validate(schema) {
                // A broken file is the very one that people want to open.
                Verdict::Unread(_) => validate_leniently(schema, &file.input, &file.setting)
                    .map_or_else(Verdict::Unread, |it| Verdict::Read(it.0)),
                verdict => verdict,
            };
            (file, verdict)
        };
        let mut files = Vec::new();
        for (file, verdict) in
            std::mem::take(&mut rest.files).into_par_iter().map(judge).collect::<Vec<_>>()
        {
            match verdict {
                Verdict::Read(report) => files.push((file, report)),
                Verdict::Skipped(skip) => rest.skip(skip),
                Verdict::Unread(error) => rest.unread.push(error),
            }
        }
        Self { files, rest }
    }
}
