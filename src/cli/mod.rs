//! The commands: one file each, over the same functions as the screens.

mod args;
mod cluster;
mod compare;
mod explain;
mod failure;
mod loading;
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
use self::output::Output;
use crate::preview::session::Session;
use crate::query::manifest::{Manifest, Subject};
use crate::report::preview::Secrets;
use crate::schema::{Found, Schema};
use crate::shell::Destination;
use crate::source::{Loaded, Source};
use crate::value::Input;
use crate::{clipboard, tty};

/// A screen that the arguments ask for.
pub enum Interactive {
    Explore {
        source: Source,
        goal: Box<Goal>,
        destination: Destination,
    },
    Merge {
        session: Box<Session>,
        loaded: Loaded,
        destination: Destination,
        secrets: Secrets,
        all_modes: bool,
    },
}

/// Where the explorer should open, once it has a schema.
pub struct Goal {
    path: Option<String>,
    manifest: Option<Input>,
    api_version: Option<String>,
}

impl Goal {
    pub fn locate(&self, schema: &Schema) -> Result<Subject, Failure> {
        if let Some(input) = &self.manifest {
            return Ok(Subject::Manifest(Manifest::new(schema, input)?));
        }
        let Some(path) = &self.path else { return Ok(Subject::Tree(None, None)) };
        let found = find(schema, path, self.api_version.as_deref())?;
        let note = namesakes(&found);
        Ok(Subject::Tree(Some(found.place), note))
    }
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
        Some(Command::Preview(_)) => {}
        _ if common.output == OutputFormat::Yaml => {
            return Err(Failure::usage("only `preview` has -o yaml"));
        }
        _ => {}
    }
    let manifest = path.as_ref().map(PathBuf::from).filter(|it| is_manifest(it));
    let files = common
        .schema
        .iter()
        .chain(&common.admission)
        .chain(&manifest)
        .chain(command.iter().flat_map(Command::files));
    if files.filter(|file| is_stdin(file)).count() > 1 {
        return Err(Failure::usage("only one file can be `-`"));
    }
    let opens_explorer =
        command.is_none() && common.output == OutputFormat::Text && tty::open().is_ok();
    let gives_verdicts = opens_explorer
        || manifest.is_some()
        || matches!(command, Some(Command::Preview(_) | Command::Validate(_)));
    let source = loading::source(&common, opens_explorer, gives_verdicts)?;
    if opens_explorer {
        let manifest = manifest.as_deref().map(Input::read).transpose()?;
        let destination = destination(&common, &source);
        let goal = Box::new(Goal { path, manifest, api_version: common.api_version });
        return Ok(Answer::Open(Interactive::Explore { source, goal, destination }));
    }
    let Loaded { schema, source, warnings } = loading::load(&source)?;
    let mut context = Context { schema, source, warnings, output: Output::new(), common };
    let answer = match command {
        Some(Command::Explain(arguments)) => explain::run(&mut context, &arguments),
        Some(Command::Types(arguments)) => types::run(&mut context, &arguments),
        Some(Command::Search(arguments)) => search::run(&mut context, &arguments),
        Some(Command::Snippet(arguments)) => snippet::run(&mut context, &arguments),
        Some(Command::Preview(arguments)) => preview::run(&mut context, &arguments),
        Some(Command::Validate(arguments)) => validate::run(&mut context, &arguments),
        Some(Command::Compare(arguments)) => compare::run(&mut context, &arguments),
        Some(Command::Owners(arguments)) => owners::run(&mut context, &arguments),
        None if manifest.is_some() => {
            validate::run(&mut context, &validate::Arguments { files: Vec::from_iter(manifest) })
        }
        Some(Command::HoldClipboard | Command::Completions(_) | Command::Man(_)) | None => {
            explain_instead(&mut context, path)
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

fn explain_instead(context: &mut Context, path: Option<String>) -> Result<Answer, Failure> {
    let cause = "the explorer needs a terminal; give a PATH or a command, or see --help";
    let path = path.ok_or_else(|| Failure::usage(cause))?;
    explain::run(context, &explain::Arguments { path, recursive: false })
}

/// A PATH wins over a file that only happens to be called `deploy`.
fn is_manifest(argument: &Path) -> bool {
    let ending = argument.extension().unwrap_or_default().to_ascii_lowercase();
    let is_spelled_as_file =
        argument.components().count() > 1 && argument.exists() && !argument.is_dir();
    is_stdin(argument)
        || ["yaml", "yml", "json"].iter().any(|it| ending == *it)
        || is_spelled_as_file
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
