//! `fieldguide preview`.

mod printer;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use self::printer::Printer;
use super::output::remark;
use super::{Answer, Context, Failure, Interactive, cluster, on_disk};
use crate::explain::contrast::in_all_modes;
use crate::explain::explain;
use crate::preview::pairing::Assumptions;
use crate::preview::remote::{self, Question};
use crate::preview::session::{Session, Sheet};
use crate::preview::{FieldValidation, Mode, Options, Outcome, Subresource};
use crate::report::preview::Secrets;
use crate::source::Loaded;
use crate::tty;
use crate::value::Input;

#[derive(clap::Args)]
pub struct Arguments {
    /// The manifests or the patch; - is stdin
    pub change: PathBuf,
    /// The objects as they are now, from `kubectl get -o yaml --show-managed-fields`.
    /// With --cluster they are fetched, and this can name one as KIND/NAME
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
    /// What becomes of unknown fields [default: as with kubectl: warn for a patch, else strict]
    #[arg(long, value_name = "HOW")]
    validate: Option<FieldValidation>,
    /// Send the change to the cluster as a dry run, and show where its answer differs.
    /// An aggregated API may ignore the dry run and store the change
    #[arg(long, conflicts_with = "interactive")]
    ask_server: bool,
    #[command(flatten)]
    reading: Reading,
    /// Open the merge screen on these inputs
    #[arg(short, long)]
    interactive: bool,
}

// How objects are read and shown. clap would take a doc comment for the command's own.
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
            namespace: (context.source.cluster().map(|it| it.namespace.clone()))
                .or_else(|| context.common.namespace.clone()),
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
    let asked = context.source.cluster().cloned().filter(|_| arguments.ask_server);
    if arguments.ask_server && asked.is_none() {
        return Err(Failure::usage("--ask-server needs --cluster"));
    }
    let session = session(context, arguments)?;
    let (secrets, all_modes) = (arguments.reading.secrets(), arguments.modes == Modes::All);
    let pairs = session.pairs()?;
    if arguments.interactive {
        tty::open().map_err(|_| Failure::usage("-i needs a terminal"))?;
        let (source, warnings) = (context.source.clone(), context.warnings.clone());
        let loaded = Loaded { schema: Arc::clone(&context.schema), source, warnings };
        let destination = super::destination(&context.common, &context.source);
        let session = Box::new(session);
        return Ok(Answer::Open(Interactive::Merge {
            session,
            loaded,
            destination,
            secrets,
            all_modes,
        }));
    }
    let now = jiff::Timestamp::now();
    let (mut refused, mut unread, mut notes) = (false, Vec::new(), Vec::new());
    let mut noted = HashSet::new();
    let mut printer = Printer::new(context, secrets);
    for pair in pairs {
        let Ok(pair) = pair.map_err(|error| unread.push(error)) else { continue };
        if pair.live.is_none() && arguments.live.is_some() {
            notes.push(format!("No live object is {}, so it counts as new.", pair.target));
        }
        let previews = match all_modes {
            true => in_all_modes(&session.schema, &pair, session.options(), now),
            false => vec![explain(&session.schema, &pair, session.options(), now)],
        };
        let mut verdicts = Vec::new();
        if let Some(cluster) = &asked {
            for preview in previews.iter().map(|it| it.preview.clone()) {
                let question =
                    Question { schema: Arc::clone(&session.schema), pair: pair.clone(), preview };
                if let Some(risk) = question.risk().filter(|risk| noted.insert(risk.clone())) {
                    remark("warning", &risk);
                }
                verdicts.push(question.ask(cluster)?);
            }
        }
        printer.print(&previews, &verdicts, all_modes)?;
        // The server has the last word.
        refused |= match asked {
            Some(_) => verdicts.iter().all(|verdict| verdict.outcome != Outcome::Applied),
            None => previews.iter().all(|preview| preview.outcome != Outcome::Applied),
        };
        let all = previews.into_iter().flat_map(|it| it.preview.notes);
        notes.extend(all.filter(|note| noted.insert(note.clone())));
    }
    context.output.flush()?;
    notes.iter().for_each(|note| remark("note", note));
    Failure::of_unread(unread)?;
    Ok(if refused { Answer::No } else { Answer::Yes })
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
        validate: arguments.validate,
        unchecked: false,
    };
    let change = Sheet { input: Input::read(&arguments.change)?, file: on_disk(&arguments.change) };
    let assumptions = arguments.reading.assumptions(context)?;
    let live = match (&arguments.live, context.source.cluster()) {
        (Some(file), _) => Some(cluster::live_objects(context, file)?),
        (None, Some(it)) => remote::fetch_for(it, &context.schema, &assumptions, &change.input)?,
        (None, None) => None,
    };
    Ok(Session::new(Arc::clone(&context.schema), live, change, options, assumptions))
}
