//! The command line.

use std::path::PathBuf;

use clap::{Args, ColorChoice, CommandFactory, Parser, Subcommand, ValueEnum};
use clap_complete::ArgValueCompleter;

use super::{
    cluster, compare, explain, lsp, owners, preview, search, shell_files, snippet, types, validate,
};
use crate::schema::nearest;
use crate::value::write::is_unprintable;

const VERSION: &str =
    concat!(env!("CARGO_PKG_VERSION"), " (Kubernetes ", env!("BUNDLED_RELEASES"), ")");

const EXAMPLES: &str = "\
Examples:
  fieldguide                                 browse Kubernetes' types
  fieldguide deploy.spec.strategy            open the explorer on a field
  fieldguide --schema crd.yaml               browse your own types too
  fieldguide --cluster                       browse your cluster's types
  fieldguide explain pod.spec.containers.ports
  fieldguide search 'pvc storageclass'
  fieldguide preview web.yaml --live live.yaml --field-manager ci";

fn examples(commands: &[&str]) -> String {
    commands.iter().fold("Examples:".into(), |all: String, it| all + "\n  fieldguide " + it)
}

/// Explore the Kubernetes API offline, and see how a change will merge.
#[derive(Parser)]
#[command(name = "fieldguide", version = VERSION, after_help = EXAMPLES, max_term_width = 100)]
pub struct Arguments {
    /// A field to open the explorer on, such as deploy.spec.strategy, a manifest, a folder,
    /// or with --cluster KIND/NAME; - is stdin
    #[arg(value_name = "PATH|FILE|DIR", add = ArgValueCompleter::new(shell_files::paths_or_files))]
    pub path: Option<String>,
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub common: Common,
}

/// A mistyped command passes for a PATH, so clap would only complain of the word after it.
pub fn parse() -> Arguments {
    Arguments::try_parse().unwrap_or_else(|error| {
        let (command, first) =
            (Arguments::command(), std::env::args_os().nth(1).unwrap_or_default());
        let first = first.to_string_lossy();
        let close = nearest(&first, command.get_subcommands().map(clap::Command::get_name));
        if let Some(name) = close.first().filter(|name| **name != first && error.use_stderr()) {
            super::output::remark("hint", &format!("did you mean `fieldguide {name}`?"));
        }
        // clap quotes the arguments as they are, and a file's name can be one.
        if std::env::args_os().any(|it| it.to_string_lossy().contains(is_unprintable))
            && error.use_stderr()
        {
            super::output::remark(
                "error",
                &format!("{}, among arguments with control characters", error.kind()),
            );
            std::process::exit(error.exit_code());
        }
        error.exit()
    })
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Describe a kind, type or field, and how its lists merge
    #[command(after_help = examples(&["explain pod.spec.containers.ports", "explain hpa --api-version autoscaling/v1 --recursive"]))]
    Explain(explain::Arguments),
    /// List the kinds
    #[command(after_help = examples(&["types --release 1.30", "types --all -o json"]))]
    Types(types::Arguments),
    /// Find kinds, types and fields
    #[command(after_help = examples(&["search 'pod anti affinity'", "search is:atomic pod --limit 50"]))]
    Search(search::Arguments),
    /// Print YAML, a path or a kubectl command for fields
    #[command(after_help = examples(&["snippet cronjob --complete", "snippet deploy.spec.replicas --format patch"]))]
    Snippet(snippet::Arguments),
    /// Show what the API server would make of a change, and why
    #[command(after_help = examples(&["preview web.yaml --live live.yaml --field-manager ci", "preview web.yaml --live live.yaml --as all", "preview -k overlays/prod --cluster --summary"]))]
    Preview(preview::Arguments),
    /// Print an object with each field's managers beside it
    #[command(after_help = examples(&["owners live.yaml", "owners deploy/web --cluster"]))]
    Owners(owners::Arguments),
    /// Find every problem that the API server would have with manifests
    #[command(after_help = examples(&["validate web.yaml", "validate . --exclude vendor/ -o github"]))]
    Validate(validate::Arguments),
    /// Show what changed between two sources, or two versions of a kind
    #[command(after_help = examples(&["compare 1.36 1.37", "compare 1.30 1.37 --for manifests/", "compare autoscaling/v1 autoscaling/v2 hpa"]))]
    Compare(compare::Arguments),
    /// Serve an editor: diagnostics, fixes, completion and hover, over stdin and stdout
    Lsp(lsp::Arguments),
    /// Print a script that completes commands and field paths: source <(fieldguide completions bash)
    Completions(shell_files::Completions),
    /// Print the man page
    Man(shell_files::Man),
    #[command(hide = true, name = crate::clipboard::HOLDER_COMMAND)]
    HoldClipboard,
}

impl Command {
    pub fn files(&self) -> Vec<&PathBuf> {
        match self {
            Self::Preview(arguments) => {
                arguments.live.iter().chain(&arguments.previous).chain(&arguments.changes).collect()
            }
            Self::Owners(arguments) => vec![&arguments.file],
            Self::Validate(arguments) => arguments.files.iter().collect(),
            Self::Compare(arguments) => arguments.manifests.iter().collect(),
            _ => Vec::new(),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Common {
    /// The bundled Kubernetes release to use [default: the newest]
    #[arg(long, global = true, value_name = "1.N", add = ArgValueCompleter::new(shell_files::releases))]
    pub release: Option<String>,
    /// CRDs to add, or an OpenAPI or structured-merge-diff schema to use instead; - is stdin
    #[arg(long, global = true, value_name = "FILE")]
    pub schema: Vec<PathBuf>,
    /// Namespaces, admission policies, their bindings and params. With --cluster they are fetched
    #[arg(long, global = true, value_name = "FILE")]
    pub admission: Vec<PathBuf>,
    #[command(flatten)]
    pub cluster: cluster::Flags,
    /// Look only at the kinds of this API version
    #[arg(long, global = true, value_name = "GROUP/VERSION")]
    pub api_version: Option<String>,
    /// The namespace of objects that state none [default: the context's, or default]
    #[arg(short, long, global = true)]
    pub namespace: Option<String>,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value_t)]
    pub color: ColorChoice,
    /// Draw with ASCII only, for a terminal or font that lacks the other signs
    #[arg(long, global = true)]
    pub ascii: bool,
    /// The form of the output; yaml is for preview, and the last three for validate
    #[arg(short, long, global = true, value_name = "FORMAT", value_enum, default_value_t)]
    pub output: OutputFormat,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    #[default]
    Text,
    Json,
    Yaml,
    Github,
    Sarif,
    Junit,
}
