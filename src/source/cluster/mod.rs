//! A live cluster: its schema, its objects, and its answer to a dry run. Nothing here changes it.

mod cache;
mod client;
mod convert;
mod discovery;
mod documents;
mod error;
mod objects;
mod published;

use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fmt};

use kube::config::{Config, ExecInteractiveMode, KubeConfigOptions, Kubeconfig, KubeconfigError};

pub use client::Reply;
pub use error::ClusterError;
pub use objects::{Address, DryRun, Name, Verb};
pub use published::Published;

/// Which cluster to use, and how. What is left out is as kubectl would have it.
#[derive(Debug, Clone)]
pub struct Settings {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub namespace: Option<String>,
    /// For each request.
    pub timeout: Duration,
    /// A screen will have the terminal, so a credential plugin cannot talk to the user.
    pub is_behind_screen: bool,
}

pub struct Cluster {
    pub context: String,
    /// The namespace of objects that state none.
    pub namespace: String,
    /// The server's URL, without any password in it.
    pub server: String,
    timeout: Duration,
    config: Config,
    /// Made on first use, because that may run a credential plugin.
    client: OnceLock<kube::Client>,
}

impl Cluster {
    /// Reads the kubeconfig. It sends nothing to the server.
    pub fn configure(settings: Settings) -> Result<Self, ClusterError> {
        let kubeconfig = read_kubeconfig(settings.kubeconfig.as_deref())?;
        let known: Vec<_> = kubeconfig.contexts.iter().map(|it| it.name.clone()).collect();
        let current = kubeconfig.current_context.clone().filter(|it| !it.is_empty());
        let context = match settings.context.or(current) {
            Some(context) if known.contains(&context) => context,
            wanted => return Err(ClusterError::NoContext { wanted, known }),
        };
        let states_proxy = states_proxy(&kubeconfig, &context);
        let options = KubeConfigOptions { context: Some(context.clone()), ..Default::default() };
        let mut config = client::wait(Config::from_custom_kubeconfig(kubeconfig, &options))?;
        // kubectl does not send a local cluster's traffic to HTTPS_PROXY. kube does.
        if !states_proxy && is_loopback(&config.cluster_url) {
            config.proxy_url = None;
        }
        let mut must_sign_in = false;
        if let Some(plugin) = config.auth_info.exec.as_mut().filter(|_| settings.is_behind_screen) {
            match plugin.interactive_mode {
                Some(ExecInteractiveMode::Always) => must_sign_in = true,
                _ => plugin.interactive_mode = Some(ExecInteractiveMode::Never),
            }
        }
        let cluster = Self {
            context,
            namespace: settings.namespace.unwrap_or_else(|| config.default_namespace.clone()),
            server: without_password(&config.cluster_url),
            timeout: settings.timeout,
            config,
            client: OnceLock::new(),
        };
        if must_sign_in {
            client::wait(async { cluster.client().map(drop) })?;
        }
        Ok(cluster)
    }
}

/// Leaves out the credentials.
impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at {}", self.context, self.server)
    }
}

fn read_kubeconfig(file: Option<&Path>) -> Result<Kubeconfig, KubeconfigError> {
    if let Some(file) = file {
        return Kubeconfig::read_from(file);
    }
    let listed = env::var_os("KUBECONFIG").unwrap_or_default();
    // kubectl passes over the files of the list that do not exist. kube does not.
    let mut files = env::split_paths(&listed).filter(|file| file.exists()).peekable();
    if files.peek().is_none() {
        return Kubeconfig::read();
    }
    files.try_fold(Kubeconfig::default(), |all, file| all.merge(Kubeconfig::read_from(file)?))
}

fn states_proxy(kubeconfig: &Kubeconfig, context: &str) -> bool {
    let proxy = || {
        let context = kubeconfig.contexts.iter().find(|it| it.name == context)?.context.as_ref()?;
        let cluster = kubeconfig.clusters.iter().find(|it| it.name == context.cluster)?;
        cluster.cluster.as_ref()?.proxy_url.as_ref()
    };
    proxy().is_some_and(|url| !url.is_empty())
}

fn is_loopback(url: &http::Uri) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

fn without_password(url: &http::Uri) -> String {
    let host = url.authority().and_then(|it| it.as_str().rsplit('@').next()).unwrap_or_default();
    format!("{}://{host}{}", url.scheme_str().unwrap_or("https"), url.path().trim_end_matches('/'))
}
