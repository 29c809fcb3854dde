//! The flags that choose a cluster, and objects that are named on the command line.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::SignedDuration;

use super::{Context, Failure, on_disk};
use crate::preview::remote;
use crate::preview::session::Sheet;
use crate::source::cluster::{Cluster, ClusterError, Name, Settings};
use crate::value::Input;

/// kubectl runs a program of this name for `kubectl fieldguide`.
const PLUGIN_NAME: &str = "kubectl-fieldguide";

#[derive(clap::Args)]
pub struct Flags {
    /// Use the types and objects of the kubeconfig's current context
    #[arg(long, global = true)]
    cluster: bool,
    /// Use this context of the kubeconfig; implies --cluster
    #[arg(long, global = true, value_name = "NAME")]
    context: Option<String>,
    /// Use this kubeconfig, not $KUBECONFIG or ~/.kube/config; implies --cluster
    #[arg(long, global = true, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// How long to wait for each of the cluster's answers; 0 for no limit
    #[arg(long, global = true, value_name = "TIME", default_value = "30s", value_parser = timeout)]
    request_timeout: Duration,
}

impl Flags {
    pub fn name_a_cluster(&self) -> bool {
        self.cluster || self.context.is_some() || self.kubeconfig.is_some()
    }

    /// The cluster that the flags name, or else that of the current context.
    pub fn configure(
        &self,
        namespace: Option<String>,
        is_behind_screen: bool,
    ) -> Result<Cluster, ClusterError> {
        Cluster::configure(Settings {
            kubeconfig: self.kubeconfig.clone(),
            context: self.context.clone(),
            namespace,
            timeout: self.request_timeout,
            is_behind_screen,
        })
    }
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    // As good as no limit, and unlike `Duration::MAX` it can be added to the time of day.
    const YEAR: Duration = Duration::from_hours(365 * 24);
    match text.parse().map(SignedDuration::from_secs).or_else(|_| text.parse()) {
        Ok(stated) if stated.is_zero() => Ok(YEAR),
        Ok(stated) if stated.is_positive() => Ok(stated.unsigned_abs().min(YEAR)),
        _ => Err("expected a time such as 5s or 2m"),
    }
}

pub fn is_plugin() -> bool {
    let program = PathBuf::from(env::args_os().next().unwrap_or_default());
    program.file_stem().is_some_and(|name| name == PLUGIN_NAME)
}

/// The two halves of `KIND/NAME`, unless there is such a file.
pub fn object_name(argument: &Path) -> Option<(&str, &str)> {
    let (kind, name) = argument.to_str()?.split_once('/')?;
    let is_name = !kind.is_empty() && !kind.starts_with('.') && !name.contains('/');
    (is_name && !argument.exists()).then_some((kind, name))
}

/// The objects in a file; or with a cluster and no such file, its object `KIND/NAME`.
pub fn live_objects(context: &Context, file: &Path) -> Result<Sheet, Failure> {
    let Some((cluster, (kind, name))) = context.source.cluster().zip(object_name(file)) else {
        return Ok(Sheet::new(Input::read(file)?, on_disk(file)));
    };
    let place = context.find(kind)?.place;
    let served = context.schema.kind_of(place.root).filter(|_| place.fields.is_empty());
    let kind = served.ok_or_else(|| ClusterError::NotStored(kind.into()))?;
    let name = Name { namespace: Some(cluster.namespace.clone()), name: name.into() };
    remote::fetch(cluster, kind, &name)?.ok_or_else(|| {
        let is_namespaced = kind.resource.as_ref().is_some_and(|it| it.namespaced != Some(false));
        let within = is_namespaced.then(|| format!(" in the namespace {}", cluster.namespace));
        let (context, within) = (&cluster.context, within.unwrap_or_default());
        Failure::not_found(format!("{context} has no {} {}{within}", kind.name, name.name))
    })
}
