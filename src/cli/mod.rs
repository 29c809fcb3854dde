//! The commands: one file each, over the same functions as the screens.

mod args;
mod compare;
mod explain;
mod failure;
mod output;
mod owners;
mod preview;
mod search;
mod snippet;
mod types;
mod validate;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;

use self::args::{Arguments, Command, Common, OutputFormat};
use self::failure::Failure;
use self::output::Output;
use crate::merge::session::Session;
use crate::report::preview::Secrets;
use crate::schema::{Found, Place, Schema};
use crate::{clipboard, source, tty};

/// A screen that the arguments ask for.
pub enum Interactive {
    Explore { schema: Arc<Schema>, place: Option<Place>, note: Option<String> },
    Merge { session: Box<Session>, secrets: Secrets, all_modes: bool },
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
    output: Output,
}

pub fn run(open: impl FnOnce(Interactive) -> io::Result<()>) -> ExitCode {
    let answer = answer(Arguments::parse()).and_then(|answer| match answer {
        Answer::Open(screen) => Ok(open(screen).map(|()| ExitCode::SUCCESS)?),
        Answer::Yes => Ok(ExitCode::SUCCESS),
        Answer::No => Ok(ExitCode::FAILURE),
    });
    answer.unwrap_or_else(Failure::report)
}

fn answer(Arguments { path, command, common }: Arguments) -> Result<Answer, Failure> {
    match &command {
        Some(Command::HoldClipboard) => return Ok(clipboard::hold().map(|()| Answer::Yes)?),
        Some(_) if path.is_some() => {
            return Err(Failure::usage("give a PATH or a command, not both"));
        }
        Some(Command::Preview(_)) => {}
        _ if common.output == OutputFormat::Yaml => {
            return Err(Failure::usage("only `preview` has -o yaml"));
        }
        _ => {}
    }
    let files = common.schema.iter().chain(command.iter().flat_map(Command::files));
    if files.filter(|file| is_stdin(file)).count() > 1 {
        return Err(Failure::usage("only one file can be `-`"));
    }
    let files = source::Files::gather(&common.schema)?;
    let mut context = Context {
        schema: Arc::new(source::load_files(common.release.as_deref(), &files)?),
        output: Output::new(common.color),
        common,
    };
    context.schema.skipped.iter().for_each(|warning| output::remark("warning", warning));
    let answer = match command {
        Some(Command::Explain(arguments)) => explain::run(&mut context, &arguments),
        Some(Command::Types(arguments)) => types::run(&mut context, &arguments),
        Some(Command::Search(arguments)) => search::run(&mut context, &arguments),
        Some(Command::Snippet(arguments)) => snippet::run(&mut context, &arguments),
        Some(Command::Preview(arguments)) => preview::run(&mut context, &arguments),
        Some(Command::Validate(arguments)) => validate::run(&mut context, &arguments),
        Some(Command::Compare(arguments)) => compare::run(&mut context, &arguments),
        Some(Command::Owners(arguments)) => owners::run(&mut context, &arguments),
        Some(Command::HoldClipboard) | None => explore(&mut context, path),
    };
    context.output.flush()?;
    answer
}

fn explore(context: &mut Context, path: Option<String>) -> Result<Answer, Failure> {
    if tty::open().is_err() || context.wants_json() {
        let cause = "the explorer needs a terminal; give a PATH or a command, or see --help";
        let path = path.ok_or_else(|| Failure::usage(cause))?;
        return explain::run(context, &explain::Arguments { path, recursive: false });
    }
    let found = path.map(|path| context.find_quietly(&path)).transpose()?;
    Ok(Answer::Open(Interactive::Explore {
        schema: Arc::clone(&context.schema),
        note: found.as_ref().and_then(namesakes),
        place: found.map(|found| found.place),
    }))
}

fn is_stdin(file: &Path) -> bool {
    file == "-"
}

/// The file's path, unless it is standard input.
fn on_disk(file: &Path) -> Option<PathBuf> {
    (!is_stdin(file) && file.is_file()).then(|| file.into())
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
        let found = self.find_quietly(path)?;
        namesakes(&found).iter().for_each(|note| output::remark("note", note));
        Ok(found)
    }

    fn find_quietly(&self, path: &str) -> Result<Found, Failure> {
        let found = self.schema.find(path, self.common.api_version.as_deref());
        found.map_err(|error| Failure::lookup(&self.schema, path, error))
    }
}
