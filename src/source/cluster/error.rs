//! Why a cluster gave no answer.

use std::time::Duration;

use http::StatusCode;

#[derive(Debug, Clone, thiserror::Error)]
pub enum ClusterError {
    #[error("cannot use the kubeconfig: {0}")]
    Kubeconfig(String),
    #[error("{}", no_context(.wanted.as_deref(), .known))]
    NoContext { wanted: Option<String>, known: Vec<String> },
    #[error("cannot sign in to {server}: {cause}")]
    SignIn { server: String, cause: String },
    #[error("cannot reach {server}: {cause}")]
    Unreachable { server: String, cause: String },
    #[error("{server} timed out: no answer to {path} within {timeout:?}")]
    TimedOut { server: String, path: String, timeout: Duration },
    #[error("{server} answered {path} with {status}{}", detail(*.status, .message))]
    Refused { server: String, path: String, status: StatusCode, message: String },
    #[error("{server} answered {path} with something that is not Kubernetes' JSON: {cause}")]
    Garbled { server: String, path: String, cause: String },
    #[error("{server} publishes no OpenAPI schema")]
    NoSchema { server: String },
    #[error("`{0}` cannot be part of an object's URL")]
    BadName(String),
    #[error("the cluster stores no objects of {0}")]
    NotStored(String),
    #[error("loading was cancelled")]
    Cancelled,
}

impl ClusterError {
    pub fn is_forbidden(&self) -> bool {
        matches!(self, Self::Refused { status: StatusCode::FORBIDDEN, .. })
    }
}

pub(super) fn first_line(text: &str) -> String {
    text.trim().lines().next().unwrap_or_default().chars().take(300).collect()
}

fn no_context(wanted: Option<&str>, known: &[String]) -> String {
    let problem = match wanted {
        Some(name) => format!("the kubeconfig has no context `{name}`"),
        None => "the kubeconfig has no current context".into(),
    };
    match known {
        [] => problem,
        _ => format!("{problem}; give --context one of: {}", known.join(", ")),
    }
}

fn detail(status: StatusCode, message: &str) -> String {
    match status {
        StatusCode::UNAUTHORIZED => ": it does not accept this context's credentials".into(),
        StatusCode::TOO_MANY_REQUESTS => ": it is overloaded, or limits this user".into(),
        _ if status.is_redirection() => {
            ": the redirect has no end, leaves HTTPS, or would not stay a dry run".into()
        }
        _ if message.is_empty() => String::new(),
        _ => format!(": {message}"),
    }
}
