//! The commands: one file each, over the same functions as the screens.

mod args;
mod cluster;
mod compare;
mod explain;
mod failure;
mod goal;
mod loading;
mod lsp;
mod output;
mod owners;
mod preview;
mod search;
mod shell_files;
mod snippet;
mod types;
mod validate;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::ColorChoice;

use self::args::{Arguments, Command, Common, OutputFormat};
use self::failure::Failure;
pub use self::goal::Goal;
use self::output::Output;
use crate::preview::session::Session;
use crate::query::repository::Repository;
use crate::report::preview::Secrets;
use crate::schema::{Found, Schema};
use crate::shell::Destination;
use crate::source::{Loaded, Source};
use crate::{clipboard, tty};

/// Another front end, which the arguments ask for.
pub enum Interactive {
    Explore {
        source: Box<Source>,
        goal: Box<Goal>,
        destination: Destination,
    },
    Merge {
        session: Box<Session>,
        loaded: Box<Loaded>,
        destination: Destination,
        secrets: Secrets,
        all_modes: bool,
    },
    Editor(Box<Source>),
}

/// How a command ends.
enum Answer {
    Yes,
    No,
    Open(Interactive),
}

/// What every command works with.
struct Context {
    common: Common,
    schema: Arc<Schema>,
    source: Source,
    /// They have been printed, but a screen covers them.
    warnings: Vec<String>,
    output: Output,
}

pub fn run(open: impl FnOnce(Interactive) -> Result<(), Failure>) -> ExitCode {
    shell_files::answer_shell();
    let answer = answer(args::parse()).and_then(|answer| match answer {
        Answer::Open(screen) => open(screen).map(|()| ExitCode::SUCCESS),
        Answer::Yes => Ok(ExitCode::SUCCESS),
        Answer::No => Ok(ExitCode::FAILURE),
    });
    answer.unwrap_or_else(Failure::report)
}

fn answer(Arguments { path, command, common }: Arguments) -> Result<Answer, Failure> {
    let color = (common.color != ColorChoice::Auto).then_some(common.color == ColorChoice::Always);
    tty::prefer(tty::Preferences { color, ascii: common.ascii });
    match &command {
        Some(Command::HoldClipboard) => return Ok(clipboard::hold().map(|()| Answer::Yes)?),
        Some(Command::Completions(arguments)) => return shell_files::completions(arguments),
        Some(Command::Man(arguments)) => return shell_files::man(arguments),
        Some(_) if path.is_some() => {
            return Err(Failure::usage("give a PATH or a command, not both"));
        }
        _ => {}
    }
    let goal = Goal::new(path, &common);
    let command = match (command, goal) {
        (Some(command), _) => command,
        (None, goal) if common.output == OutputFormat::Text && tty::open().is_ok() => {
            return goal.explore(common);
        }
        (None, goal) => goal.as_command()?,
    };
    match (common.output, &command) {
        (OutputFormat::Text | OutputFormat::Json, _)
        | (OutputFormat::Yaml, Command::Preview(_)) => {}
        (OutputFormat::Yaml, _) => return Err(Failure::usage("only `preview` has -o yaml")),
        (_, Command::Validate(_)) => {}
        _ => return Err(Failure::usage("only `validate` has -o github, sarif and junit")),
    }
    check_stdin(&common, command.files())?;
    if let Command::Lsp(_) = command {
        return lsp::run(&common);
    }
    let repository = match &command {
        Command::Preview(arguments) => arguments.gather(),
        Command::Validate(arguments) => arguments.gather()?,
        _ => Repository::default(),
    };
    let mut source = loading::source(
        &common,
        false,
        matches!(command, Command::Preview(_) | Command::Validate(_)),
    )?;
    source.beside = repository.crds();
    // The files of a repository may be for several clusters, but those of a deploy are for one.
    if let Command::Preview(_) = command {
        source.admission.beside = repository
            .files
            .iter()
            .filter(|it| !it.setting.is_partial)
            .map(|it| Arc::clone(&it.input))
            .collect();
    }
    let Loaded { schema, source, warnings } = loading::load(&source)?;
    let mut context = Context { schema, source, warnings, output: Output::new(), common };
    let answer = match &command {
        Command::Explain(arguments) => explain::run(&mut context, arguments),
        Command::Types(arguments) => types::run(&mut context, arguments),
        Command::Search(arguments) => search::run(&mut context, arguments),
        Command::Snippet(arguments) => snippet::run(&mut context, arguments),
        Command::Preview(arguments) => preview::run(&mut context, arguments, repository),
        Command::Validate(arguments) => validate::run(&mut context, arguments, repository),
        Command::Compare(arguments) => compare::run(&mut context, arguments),
        Command::Owners(arguments) => owners::run(&mut context, arguments),
        Command::HoldClipboard | Command::Completions(_) | Command::Man(_) | Command::Lsp(_) => {
            Ok(Answer::Yes)
        }
    };
    context.output.flush()?;
    // The process ends soon, and freeing a large graph piece by piece would only delay that.
    std::mem::forget(context.schema);
    answer
}

/// Where the kubectl commands go that are printed or copied.
fn destination(common: &Common, source: &Source) -> Destination {
    let Some(cluster) = source.cluster() else {
        return Destination { namespace: common.namespace.clone(), ..Destination::default() };
    };
    let absolute = |file: &PathBuf| std::path::absolute(file).unwrap_or(file.clone());
    Destination {
        context: Some(cluster.context.clone()),
        kubeconfigs: cluster.kubeconfigs.iter().map(absolute).collect(),
        namespace: Some(cluster.namespace.clone()),
    }
}

fn check_stdin(common: &Common, files: Vec<&PathBuf>) -> Result<(), Failure> {
    let files = common.schema.iter().chain(&common.admission).chain(files);
    match files.filter(|file| is_stdin(file)).count() {
        2.. => Err(Failure::usage("only one file can be `-`")),
        _ => Ok(()),
    }
}

fn note_skipped(repository: &Repository) {
    if !repository.skipped.is_empty() {
        output::remark(
            "note",
            &format!("skipped: {}", crate::report::manifest::skipped(repository)),
        );
    }
}

fn is_stdin(file: &Path) -> bool {
    file == "-"
}

/// The file's path, unless it is standard input.
fn on_disk(file: &Path) -> Option<PathBuf> {
    (!is_stdin(file) && file.is_file()).then(|| file.into())
}

fn find(schema: &Schema, path: &str, api_version: Option<&str>) -> Result<Found, Failure> {
    schema.find(path, api_version).map_err(|error| Failure::lookup(schema, path, error))
}

fn namesakes(found: &Found) -> Option<String> {
    (!found.namesakes.is_empty())
        .then(|| format!("The same name also fits {}.", found.namesakes.join(", ")))
}

impl Context {
    fn wants_json(&self) -> bool {
        self.common.output == OutputFormat::Json
    }

    /// Resolves a PATH, and mentions what else its first name could have meant.
    fn find(&self, path: &str) -> Result<Found, Failure> {
        let found = find(&self.schema, path, self.common.api_version.as_deref())?;
        namesakes(&found).iter().for_each(|note| output::remark("note", note));
        Ok(found)
    }
}
