//! `fieldguide completions` and `fieldguide man`.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::{fs, io};

use clap::CommandFactory;
use clap_complete::engine::ValueCompleter;
use clap_complete::env::Shells;
use clap_complete::{CompleteEnv, CompletionCandidate, PathCompleter};

use super::args::Arguments;
use super::{Answer, Failure};
use crate::schema::path;
use crate::source;

/// Set by the shell's script when it asks for completions.
const VARIABLE: &str = "FIELDGUIDE_COMPLETE";

#[derive(clap::Args)]
pub struct Completions {
    #[arg(value_parser = ["bash", "elvish", "fish", "powershell", "zsh"])]
    shell: String,
}

#[derive(clap::Args)]
pub struct Man {
    /// Write it into this folder instead, with a page for each command
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
}

/// If a shell is asking for completions, answers it and ends the process.
pub fn answer_shell() {
    CompleteEnv::with_factory(Arguments::command).var(VARIABLE).complete();
}

pub fn completions(arguments: &Completions) -> Result<Answer, Failure> {
    let shells = Shells::builtins();
    let shell =
        shells.completer(&arguments.shell).ok_or_else(|| Failure::usage("unknown shell"))?;
    shell.write_registration(
        VARIABLE,
        "fieldguide",
        "fieldguide",
        "fieldguide",
        &mut io::stdout(),
    )?;
    Ok(Answer::Yes)
}

pub fn man(arguments: &Man) -> Result<Answer, Failure> {
    let command = Arguments::command();
    match &arguments.into {
        None => clap_mangen::Man::new(command).render(&mut io::stdout())?,
        Some(folder) => fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(command, folder))
            .map_err(|error| Failure::usage(format!("{}: {error}", folder.display())))?,
    }
    Ok(Answer::Yes)
}

/// The kinds and fields of the newest release that a PATH can go on with.
pub fn paths(typed: &OsStr) -> Vec<CompletionCandidate> {
    let (Some(typed), Ok(schema)) = (typed.to_str(), source::load(None, &[])) else {
        return Vec::new();
    };
    let mut paths: Vec<_> = match typed.rsplit_once('.') {
        Some((parent, _)) => {
            let fields = schema
                .find(parent, None)
                .map_or(&[][..], |found| schema.node_at(&found.place).fields());
            fields.iter().map(|field| format!("{parent}.{}", path::escape(&field.name))).collect()
        }
        None => schema
            .kinds()
            .iter()
            .filter(|it| it.resource.is_some())
            .map(|it| it.name.to_lowercase())
            .collect(),
    };
    paths.retain(|path| path.to_lowercase().starts_with(&typed.to_lowercase()));
    paths.dedup();
    paths.into_iter().map(CompletionCandidate::new).collect()
}

pub fn releases(typed: &OsStr) -> Vec<CompletionCandidate> {
    let names = source::bundled::names().into_iter();
    names.filter(|name| name.starts_with(&*typed.to_string_lossy())).map(Into::into).collect()
}

pub fn paths_or_files(typed: &OsStr) -> Vec<CompletionCandidate> {
    paths(typed).into_iter().chain(PathCompleter::file().complete(typed)).collect()
}

pub fn releases_or_files(typed: &OsStr) -> Vec<CompletionCandidate> {
    releases(typed).into_iter().chain(PathCompleter::any().complete(typed)).collect()
}
