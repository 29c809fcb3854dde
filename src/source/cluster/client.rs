//! Requests, with their time limit and retries.

use std::sync::LazyLock;
use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use http::header::{self, HeaderMap, HeaderName};
use http::{Method, Request, StatusCode};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use kube::client::ConfigExt;
use serde::de::DeserializeOwned;
use tokio::runtime::{Builder, Runtime};
use tower::{BoxError, ServiceBuilder};

use super::error::first_line;
use super::{Cluster, ClusterError};
use crate::value::Value;

pub const JSON: &str = "application/json";

/// A server that is down should not keep the user from the cache for long.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const REQUESTS_AT_ONCE: usize = 8;
const RETRIES: usize = 3;
const LONGEST_PAUSE_SECONDS: u64 = 5;

/// Blocks this thread, which does the I/O meanwhile. Several threads may wait at once.
pub fn wait<T>(work: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
        let runtime = Builder::new_current_thread().enable_all().build();
        runtime.expect("the system can poll sockets")
    });
    RUNTIME.block_on(work)
}

/// Runs a few requests at a time, and yields their results in order.
pub fn in_parallel<F: Future>(all: impl IntoIterator<Item = F>) -> impl Stream<Item = F::Output> {
    stream::iter(all).buffered(REQUESTS_AT_ONCE)
}

/// kube's own client, but with TCP_NODELAY: without it, each new connection stalls for 40 ms.
fn direct(config: &kube::Config) -> kube::Result<kube::Client> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_connect_timeout(config.connect_timeout);
    let http = Client::builder(TokioExecutor::new())
        .build(config.rustls_https_connector_with_connector(tcp)?);
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(http);
    Ok(kube::Client::new(service, &config.default_namespace))
}

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    server: String,
    path: String,
}

impl Reply {
    pub fn header(&self, name: HeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The body of a refusal, which is a `Status` unless a proxy wrote it.
    pub fn refusal(&self) -> Value {
        let text =
            || serde_json::json!({"message": first_line(&String::from_utf8_lossy(&self.body))});
        serde_json::from_slice(&self.body).unwrap_or_else(|_| text())
    }

    pub fn error(&self) -> ClusterError {
        let message = first_line(self.refusal()["message"].as_str().unwrap_or_default());
        let (server, path) = (self.server.clone(), self.path.clone());
        ClusterError::Refused { server, path, status: self.status, message }
    }

    /// The body of a success.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, ClusterError> {
        if !self.status.is_success() {
            return Err(self.error());
        }
        serde_json::from_slice(&self.body).map_err(|error| ClusterError::Garbled {
            server: self.server.clone(),
            path: self.path.clone(),
            cause: error.to_string(),
        })
    }
}

impl Cluster {
    pub(super) fn client(&self) -> Result<&kube::Client, ClusterError> {
        if let Some(client) = self.client.get() {
            return Ok(client);
        }
        let mut config = self.config.clone();
        config.connect_timeout = Some(CONNECT_TIMEOUT);
        // kube would ask a broken aggregated API fifteen times over.
        config.default_retry = false;
        let client = if config.proxy_url.is_some() { config.try_into() } else { direct(&config) };
        let client = client.map_err(|error| ClusterError::of_client(&self.server, &error))?;
        Ok(self.client.get_or_init(|| client))
    }

    pub(super) async fn get(&self, url: &str, accept: &str) -> Result<Reply, ClusterError> {
        self.send(Method::GET, url, &[(header::ACCEPT, accept)], &[]).await
    }

    /// The one way to the server. Whatever is not a GET is made a dry run here.
    pub(super) async fn send(
        &self,
        method: Method,
        url: &str,
        headers: &[(HeaderName, &str)],
        body: &[u8],
    ) -> Result<Reply, ClusterError> {
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        let url = if method == Method::GET { url } else { &format!("{path}?dryRun=All&{query}") };
        let agent = concat!("fieldguide/", env!("CARGO_PKG_VERSION"));
        let mut retries = 0..RETRIES;
        loop {
            let start = Request::builder().method(&method).uri(url);
            let start = start.header(header::USER_AGENT, agent);
            let request = headers.iter().fold(start, |it, (name, value)| it.header(name, *value));
            let request = request.body(body.to_vec().into());
            let request = request.map_err(|_| ClusterError::BadName(path.into()))?;
            let reply = self.exchange(request, path).await?;
            if reply.status != StatusCode::TOO_MANY_REQUESTS || retries.next().is_none() {
                return Ok(reply);
            }
            let asked = reply.header(header::RETRY_AFTER).and_then(|it| it.parse().ok());
            let pause = asked.unwrap_or(1).min(LONGEST_PAUSE_SECONDS);
            tokio::time::sleep(Duration::from_secs(pause)).await;
        }
    }

    async fn exchange(
        &self,
        request: Request<kube::client::Body>,
        path: &str,
    ) -> Result<Reply, ClusterError> {
        let (client, timeout) = (self.client()?, self.timeout);
        let exchange = async {
            let (head, body) = client.send(request).await?.into_parts();
            Ok((head, body.collect_bytes().await?))
        };
        let (server, path) = (self.server.clone(), path.to_owned());
        match tokio::time::timeout(timeout, exchange).await {
            Ok(Ok((head, body))) => {
                let (status, headers) = (head.status, head.headers);
                Ok(Reply { status, headers, body: body.into(), server, path })
            }
            Ok(Err(error)) => Err(ClusterError::of_client(&server, &error)),
            Err(_) => Err(ClusterError::TimedOut { server, path, timeout }),
        }
    }
}
