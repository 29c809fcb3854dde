//! `fieldguide preview`.

mod printer;
mod session;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use self::printer::Printer;
use super::output::remark;
use super::{Answer, Context, Failure, Interactive};
use crate::explain::contrast::in_all_modes;
use crate::explain::{Explained, explain};
use crate::preview::pairing::Assumptions;
use crate::preview::remote::Question;
use crate::preview::{Action, FieldValidation, Mode, Outcome, Subresource};
use crate::query::repository::Repository;
use crate::report::preview::Secrets;
use crate::source::Loaded;
use crate::tty;

#[derive(clap::Args)]
pub struct Arguments {
    /// The manifests, folders of them, or the patch; - is stdin
    #[arg(required = true, value_name = "FILE|DIR")]
    pub changes: Vec<PathBuf>,
    /// Preview what `kubectl kustomize` makes of each folder
    #[arg(short, long)]
    kustomize: bool,
    /// The manifests as they were last released, as from `helm get manifest`.
    /// An object that only they have is deleted
    #[arg(long, value_name = "FILE")]
    pub previous: Option<PathBuf>,
    /// Print only the table of objects
    #[arg(long, conflicts_with = "interactive")]
    summary: bool,
    /// With --as helm: the release's name [default: that on the live objects]
    #[arg(long, value_name = "NAME")]
    helm_release: Option<String>,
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
#[derive(clap::Args, Default)]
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
    Helm,
    All,
}

fn modes() -> impl TypedValueParser<Value = Modes> {
    let each = Mode::value_variants().iter().filter_map(Mode::to_possible_value);
    let all = PossibleValue::new("all").help("The modes side by side");
    let helm = PossibleValue::new("helm").help("helm upgrade");
    PossibleValuesParser::new(each.chain([helm, all])).map(|name| {
        match Mode::from_str(&name, false) {
            Ok(mode) => Modes::One(mode),
            Err(_) if name == "helm" => Modes::Helm,
            Err(_) => Modes::All,
        }
    })
}

impl Arguments {
    pub fn gather(&self) -> Repository {
        match self.kustomize {
            true => Repository::render(&self.changes),
            false => Repository::gather(&self.changes, &Default::default()),
        }
    }
}

pub fn run(
    context: &mut Context,
    arguments: &Arguments,
    repository: Repository,
) -> Result<Answer, Failure> {
    let asked = context.source.cluster().cloned().filter(|_| arguments.ask_server);
    if arguments.ask_server && asked.is_none() {
        return Err(Failure::usage("--ask-server needs --cluster"));
    }
    let (session, mut notes) = session::open(context, arguments, repository)?;
    let (secrets, all_modes) = (arguments.reading.secrets(), arguments.modes == Modes::All);
    let pairs = session.pairs()?;
    if arguments.interactive {
        tty::open().map_err(|_| Failure::usage("-i needs a terminal"))?;
        let (source, warnings) = (context.source.clone(), context.warnings.clone());
        let loaded = Loaded { schema: Arc::clone(&context.schema), source, warnings }.into();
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
    let (mut refused, mut unread, mut noted) = (false, Vec::new(), HashSet::new());
    let mut printer = Printer::new(context, secrets, arguments.summary)?;
    if printer.has_table(pairs.len()) && !all_modes {
        printer.table(&session.briefs(&pairs, now))?;
    }
    let is_lone = pairs.len() == 1;
    for pair in pairs {
        let Ok(pair) = pair.map_err(|error| unread.push(error)) else { continue };
        if pair.live.is_none() && arguments.live.is_some() && !pair.is_removed {
            notes.push(format!("No live object is {}, so it counts as new.", pair.target));
        }
        let (schema, options) = (&session.schema, session.options());
        let previews = match all_modes && !pair.is_removed {
            true => in_all_modes(schema, &pair, options, now),
            false if arguments.summary => vec![Explained {
                preview: session.preview(&pair, now),
                explanation: Default::default(),
            }],
            false => vec![explain(schema, &pair, options, now)],
        };
        let mut verdicts = Vec::new();
        if let Some(cluster) = asked.as_ref().filter(|_| !pair.is_removed) {
            for preview in previews.iter().map(|it| it.preview.clone()) {
                let question = Question { schema: Arc::clone(schema), pair: pair.clone(), preview };
                if let Some(risk) = question.risk().filter(|risk| noted.insert(risk.clone())) {
                    remark("warning", &risk);
                }
                verdicts.push(question.ask(cluster)?);
            }
        }
        printer.print(&previews, &verdicts, all_modes && !pair.is_removed)?;
        // The server has the last word.
        refused |= match verdicts.is_empty() {
            false => verdicts.iter().all(|verdict| verdict.outcome != Outcome::Applied),
            true => previews.iter().all(|preview| preview.outcome != Outcome::Applied),
        };
        for preview in &previews {
            let about = if pair.is_removed && preview.action == Action::None {
                format!("{}: ", pair.target)
            } else {
                String::new()
            };
            notes.extend(
                preview
                    .notes
                    .iter()
                    .map(|it| format!("{about}{it}"))
                    .filter(|note| noted.insert(note.clone())),
            );
        }
        if is_lone {
            // The process ends soon, and freeing a large object would only delay that.
            std::mem::forget((pair, previews));
        }
    }
    context.output.flush()?;
    notes.iter().for_each(|note| remark("note", note));
    Failure::of_unread(unread)?;
    Ok(if refused { Answer::No } else { Answer::Yes })
}
