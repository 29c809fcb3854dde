//! A live cluster: its schema, its objects, and its answer to a dry run. Nothing here changes it.

mod cache;
mod client;
mod convert;
mod discovery;
mod documents;
mod error;
mod gap;
mod kubeconfig;
mod objects;
mod published;
mod reply;
mod sign_in;
mod transport;

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use self::sign_in::{Current, SignIn};
use self::transport::Transport;

pub use error::ClusterError;
pub use gap::Gap;
pub use objects::{Address, DryRun, Name, Verb};
pub use published::Published;
pub use reply::Reply;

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
    /// The files that the context was looked for in.
    pub kubeconfigs: Vec<PathBuf>,
    /// The server's URL, without any password in it.
    pub server: String,
    timeout: Duration,
    transport: Arc<Transport>,
    current: Current,
    /// Those of the schema that it gave last.
    gaps: Mutex<Vec<Gap>>,
}

impl Cluster {
    /// Reads the kubeconfig. It sends nothing to the server.
    pub fn configure(settings: Settings) -> Result<Self, ClusterError> {
        let context =
            kubeconfig::context(settings.kubeconfig.as_deref(), settings.context.as_deref())?;
        let transport = Transport::to_cluster(&context.cluster, &context.user);
        let transport = Arc::new(transport.map_err(ClusterError::Kubeconfig)?);
        let sign_in = SignIn::new(&context, Arc::clone(&transport), &settings)
            .map_err(ClusterError::Kubeconfig)?;
        let must_sign_in_now = settings.is_behind_screen && sign_in.needs_terminal();
        let cluster = Self {
            context: context.name,
            namespace: settings.namespace.filter(|it| !it.is_empty()).unwrap_or(context.namespace),
            kubeconfigs: context.files,
            server: transport.server.to_string(),
            timeout: settings.timeout,
            transport,
            current: Current::new(sign_in),
            gaps: Mutex::default(),
        };
        if must_sign_in_now {
            client::wait(cluster.session())?;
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
