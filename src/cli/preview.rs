//! `fieldguide preview`.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::args::OutputFormat;
use super::output::remark;
use super::{Answer, Context, Failure, Interactive, on_disk};
use crate::fieldpath;
use crate::merge::contrast::in_all_modes;
use crate::merge::explain::{Change, Warning};
use crate::merge::pairing::Assumptions;
use crate::merge::session::{Session, Sheet};
use crate::merge::{Conflict, Mode, Options, Outcome, Preview, Subresource};
use crate::report::preview::{self, Secrets};
use crate::report::{contrast, text, theme};
use crate::tty;
use crate::value::{Input, Value, write};

#[derive(clap::Args)]
pub struct Arguments {
    /// The manifests or the patch; - is stdin
    pub change: PathBuf,
    /// The objects as they are now, from `kubectl get -o yaml --show-managed-fields`
    #[arg(long, value_name = "FILE")]
    pub live: Option<PathBuf>,
    /// How the change is sent
    #[arg(long = "as", value_name = "MODE", default_value = "server-side", value_parser = modes())]
    modes: Modes,
    /// Who sends it [default: kubectl's name for the mode]
    #[arg(long, value_name = "NAME")]
    field_manager: Option<String>,
    /// Take over the fields that other managers own
    #[arg(long)]
    force_conflicts: bool,
    /// Write to a subresource
    #[arg(long, value_name = "NAME")]
    subresource: Option<Subresource>,
    /// Move client-side ownership to the manager, as kubectl does with a server-side apply
    #[arg(long)]
    migrate: bool,
    #[command(flatten)]
    reading: Reading,
    /// Open the merge screen on these inputs
    #[arg(short, long)]
    interactive: bool,
}

/// How objects are read and shown.
#[derive(clap::Args)]
pub struct Reading {
    /// The type of objects that have no kind
    #[arg(long = "type", value_name = "TYPE")]
    ty: Option<String>,
    /// Do not mask the values of Secrets
    #[arg(long)]
    show_secrets: bool,
}

impl Reading {
    pub fn assumptions(&self, context: &Context) -> Result<Assumptions, Failure> {
        let place = self.ty.as_ref().map(|name| context.find(name)).transpose()?;
        Ok(Assumptions {
            namespace: context.common.namespace.clone(),
            ty: place.map(|found| context.schema.node_at(&found.place).id),
        })
    }

    pub fn secrets(&self) -> Secrets {
        if self.show_secrets { Secrets::Shown } else { Secrets::Masked }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Modes {
    One(Mode),
    All,
}

fn modes() -> impl TypedValueParser<Value = Modes> {
    let each = Mode::value_variants().iter().filter_map(Mode::to_possible_value);
    let all = PossibleValue::new("all").help("The modes side by side");
    PossibleValuesParser::new(each.chain([all]))
        .map(|name| Mode::from_str(&name, false).map_or(Modes::All, Modes::One))
}

pub fn run(context: &mut Context, arguments: &Arguments) -> Result<Answer, Failure> {
    let session = session(context, arguments)?;
    let (secrets, all_modes) = (arguments.reading.secrets(), arguments.modes == Modes::All);
    let pairs = session.pairs()?;
    if arguments.interactive {
        tty::open().map_err(|_| Failure::usage("-i needs a terminal"))?;
        let session = Box::new(session);
        return Ok(Answer::Open(Interactive::Merge { session, secrets, all_modes }));
    }
    let now = jiff::Timestamp::now();
    let (mut refused, mut unread, mut notes) = (false, Vec::new(), Vec::new());
    let mut printer = Printer { context, secrets, is_first: true };
    for pair in pairs {
        let Ok(pair) = pair.map_err(|error| unread.push(error)) else { continue };
        let previews = match all_modes {
            true => in_all_modes(&session.schema, &pair, session.options(), now),
            false => vec![session.preview(&pair, now)],
        };
        printer.print(&previews, all_modes)?;
        refused |= previews.iter().all(|preview| preview.outcome != Outcome::Applied);
        for note in previews.into_iter().flat_map(|preview| preview.notes) {
            notes.extend((!notes.contains(&note)).then_some(note));
        }
    }
    context.output.flush()?;
    notes.iter().for_each(|note| remark("note", note));
    let last = unread.pop();
    unread.iter().for_each(|error| remark("error", &error.to_string()));
    last.map_or(Ok(if refused { Answer::No } else { Answer::Yes }), |error| Err(error.into()))
}

fn session(context: &Context, arguments: &Arguments) -> Result<Session, Failure> {
    let mode = match arguments.modes {
        Modes::One(mode) => mode,
        Modes::All => Mode::default(),
    };
    if arguments.migrate && mode != Mode::ServerSide {
        return Err(Failure::usage("--migrate goes with a server-side apply"));
    }
    let options = Options {
        mode,
        manager: arguments.field_manager.clone(),
        force: arguments.force_conflicts,
        subresource: arguments.subresource,
        migrate: arguments.migrate,
        unchecked: false,
    };
    let sheet = |file: &Path| Input::read(file).map(|input| Sheet { input, file: on_disk(file) });
    let (change, live) =
        (sheet(&arguments.change)?, arguments.live.as_deref().map(sheet).transpose()?);
    let assumptions = arguments.reading.assumptions(context)?;
    Ok(Session::new(Arc::clone(&context.schema), live, change, options, assumptions))
}

struct Printer<'c> {
    context: &'c mut Context,
    secrets: Secrets,
    is_first: bool,
}

impl Printer<'_> {
    /// Prints the previews of one object.
    fn print(&mut self, previews: &[Preview], all_modes: bool) -> io::Result<()> {
        let (format, output) = (self.context.common.output, &mut self.context.output);
        for preview in
            previews.iter().take(if format == OutputFormat::Text { 1 } else { usize::MAX })
        {
            match (format, &preview.object) {
                (OutputFormat::Json, _) => output.text(&write::json(&to_json(preview)))?,
                (OutputFormat::Yaml, Some(object)) => {
                    output.text(if std::mem::take(&mut self.is_first) { "" } else { "---" })?;
                    output.text(&write::yaml(object))?;
                    let warnings = preview.explanation.warnings.iter();
                    warnings.for_each(|it| {
                        remark("warning", &format!("{}: {}", fieldpath::show(&it.path), it.message))
                    });
                }
                (OutputFormat::Yaml, None) => {
                    remark("error", &preview::summary(preview).to_string());
                    preview::findings(preview, usize::MAX)
                        .iter()
                        .for_each(|it| remark("error", &it.to_string()));
                }
                (OutputFormat::Text, _) => {
                    output.lines((!std::mem::take(&mut self.is_first)).then(Default::default))?;
                    if all_modes {
                        output.lines([text::line(preview.target.to_string(), theme::STRONG)])?;
                        output.lines(contrast::side_by_side(
                            previews,
                            self.secrets,
                            output.width,
                        ))?;
                    } else {
                        output.lines(preview::report(preview, self.secrets, output.width))?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn to_json(preview: &Preview) -> Value {
    let conflict =
        |it: &Conflict| json!({"manager": it.manager.name, "field": fieldpath::show(&it.path)});
    let change = |it: &Change| {
        let kind = match (&it.before, &it.after) {
            (None, _) => "added",
            (_, None) => "removed",
            _ => "modified",
        };
        json!({"path": fieldpath::show(&it.path), "change": kind, "before": it.before, "after": it.after, "why": it.why})
    };
    let warning = |it: &Warning| json!({"code": it.code.name(), "path": fieldpath::show(&it.path), "message": it.message});
    json!({
        "outcome": preview.outcome.name(),
        "mode": preview.options.mode.name(),
        "object": preview.object,
        "conflicts": preview.conflicts.iter().map(conflict).collect::<Value>(),
        "errors": preview.errors.iter().map(ToString::to_string).collect::<Value>(),
        "changes": preview.explanation.changes.iter().map(change).collect::<Value>(),
        "warnings": preview.explanation.warnings.iter().map(warning).collect::<Value>(),
        "notes": preview.notes,
    })
}
