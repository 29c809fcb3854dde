//! Requests, with their time limit, redirects and retries.

use std::cell::Cell;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use http::header::{self, HeaderName};
use http::{Method, Request, StatusCode, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use tokio::runtime::{Builder, Runtime};
use tokio::time::{Instant, sleep, timeout_at};

use super::sign_in::Session;
use super::transport::url;
use super::{Cluster, ClusterError, Reply};

pub const JSON: &str = "application/json";
/// What is escaped in a part of a URL or a form.
pub const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

/// Each takes a connection. A server queues what is beyond a user's share, or says when to retry.
const REQUESTS_AT_ONCE: usize = 128;
/// As many as kubectl makes and follows.
const RETRIES: usize = 10;
const REDIRECTS: usize = 10;

/// Blocks this thread, which does the I/O meanwhile. Several threads may wait at once.
pub fn wait<T>(work: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
        let runtime = Builder::new_current_thread().enable_all().build();
        runtime.expect("the system can poll sockets")
    });
    RUNTIME.block_on(work)
}

/// Runs many requests at a time, and yields their results in order.
pub fn in_parallel<F: Future>(all: impl IntoIterator<Item = F>) -> impl Stream<Item = F::Output> {
    stream::iter(all).buffered(REQUESTS_AT_ONCE)
}

/// The same, but as they end, so that one that hangs holds up no other. Each has its index.
pub fn as_they_end<F: Future>(
    all: impl IntoIterator<Item = F>,
) -> impl Stream<Item = (usize, F::Output)> {
    let numbered = all.into_iter().enumerate().map(async |(index, work)| (index, work.await));
    stream::iter(numbered).buffer_unordered(REQUESTS_AT_ONCE)
}

/// What is asked of the server.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub method: &'a Method,
    /// The path and the query.
    pub url: &'a str,
    pub headers: &'a [(HeaderName, &'a str)],
    pub body: &'a [u8],
}

/// GETs that go on when one of them fails. Their time limit counts from the latest answer to any of
/// them, so a server that falls silent is waited for once, and not once for each that is left.
pub struct Batch<'a> {
    cluster: &'a Cluster,
    latest_answer: Cell<Instant>,
}

impl<'a> Batch<'a> {
    pub fn new(cluster: &'a Cluster) -> Self {
        Self { cluster, latest_answer: Cell::new(Instant::now()) }
    }

    pub async fn get(
        &self,
        url: &str,
        headers: &[(HeaderName, &str)],
    ) -> Result<Reply, ClusterError> {
        let patience = self.cluster.timeout.saturating_sub(self.latest_answer.get().elapsed());
        let call = Call { method: &Method::GET, url, headers, body: &[] };
        if patience.is_zero() {
            return Err(self.cluster.timed_out(call));
        }
        let reply = self.cluster.send_within(call, patience).await?;
        // A server that only puts us off is not coming along.
        if reply.pause().is_none() {
            self.latest_answer.set(Instant::now());
        }
        Ok(reply)
    }
}

impl Call<'_> {
    fn path(&self) -> String {
        self.url.split('?').next().unwrap_or_default().into()
    }
}

impl Cluster {
    pub(super) async fn session(&self) -> Result<Arc<Session>, ClusterError> {
        self.current.session().await.map_err(|cause| self.cannot_sign_in(cause))
    }

    pub(super) async fn get(&self, url: &str, accept: &str) -> Result<Reply, ClusterError> {
        let headers = &[(header::ACCEPT, accept)];
        self.send(Call { method: &Method::GET, url, headers, body: &[] }).await
    }

    pub(super) async fn send(&self, call: Call<'_>) -> Result<Reply, ClusterError> {
        self.send_within(call, self.timeout).await
    }

    /// The one way to the server. Whatever is not a GET is made a dry run here.
    async fn send_within(&self, call: Call<'_>, patience: Duration) -> Result<Reply, ClusterError> {
        let (path, query) = call.url.split_once('?').unwrap_or((call.url, ""));
        let url = match *call.method {
            Method::GET => format!("{}{}", self.server, call.url),
            _ => format!("{}{path}?dryRun=All&{query}", self.server),
        };
        let uri: Uri = url.parse().map_err(|_| ClusterError::BadName(path.into()))?;
        // Signing in has no time limit: the user may be at it.
        let session = self.session().await?;
        let reply = self.retry(&session, call, &uri, patience).await?;
        if reply.status == StatusCode::UNAUTHORIZED {
            let renewed = self.current.renew(&session).await;
            if let Some(session) = renewed.map_err(|cause| self.cannot_sign_in(cause))? {
                return self.retry(&session, call, &uri, patience).await;
            }
        }
        Ok(reply)
    }

    /// Asks a busy server again, for as long as `patience` lasts.
    async fn retry(
        &self,
        session: &Session,
        call: Call<'_>,
        uri: &Uri,
        patience: Duration,
    ) -> Result<Reply, ClusterError> {
        let deadline = Instant::now() + patience;
        let mut retries = 0..RETRIES;
        loop {
            let in_time = timeout_at(deadline, self.follow(session, call, uri)).await;
            let reply = in_time.map_err(|_| self.timed_out(call))??;
            match reply.pause() {
                Some(pause) if Instant::now() + pause < deadline && retries.next().is_some() => {
                    sleep(pause).await;
                }
                _ => return Ok(reply),
            }
        }
    }

    /// The answer at the end of the redirects.
    async fn follow(
        &self,
        session: &Session,
        call: Call<'_>,
        uri: &Uri,
    ) -> Result<Reply, ClusterError> {
        let mut uri = uri.clone();
        let mut redirects = 0..REDIRECTS;
        loop {
            let reply = self.exchange(session, call, &uri).await?;
            match redirect(call.method, &uri, &reply) {
                Some(next) if redirects.next().is_some() => uri = next,
                _ => return Ok(reply),
            }
        }
    }

    async fn exchange(
        &self,
        session: &Session,
        call: Call<'_>,
        uri: &Uri,
    ) -> Result<Reply, ClusterError> {
        let mut start = Request::builder().method(call.method).uri(uri);
        for (name, value) in call.headers {
            start = start.header(name, *value);
        }
        // A redirect does not take the user's token to another server.
        if let Some(authorization) = &session.credentials.authorization
            && url::is_same_origin(uri, &self.transport.server.uri)
        {
            start = start.header(header::AUTHORIZATION, authorization);
        }
        let request = start.body(call.body.to_vec());
        let request = request.map_err(|_| ClusterError::BadName(call.path()))?;

        let mut answer = self.transport.exchange(&session.client, request.clone()).await;
        // A load balancer may close a connection just as it is used.
        if call.method == Method::GET && answer.as_ref().is_err_and(|it| it.was_connected) {
            answer = self.transport.exchange(&session.client, request).await;
        }
        let server = self.server.clone();
        match answer {
            Ok(answer) => {
                let (head, body) = answer.into_parts();
                Ok(Reply {
                    status: head.status,
                    headers: head.headers,
                    body,
                    server,
                    path: call.path(),
                })
            }
            Err(broken) => Err(ClusterError::Unreachable { server, cause: broken.cause }),
        }
    }

    fn timed_out(&self, call: Call) -> ClusterError {
        let (server, timeout) = (self.server.clone(), self.timeout);
        ClusterError::TimedOut { server, path: call.path(), timeout }
    }

    fn cannot_sign_in(&self, cause: String) -> ClusterError {
        ClusterError::SignIn { server: self.server.clone(), cause }
    }
}

/// Where a reply sends the request on to, unless it is unsafe to go there.
fn redirect(method: &Method, from: &Uri, reply: &Reply) -> Option<Uri> {
    let to = url::follow(from, reply.header(header::LOCATION)?)?;
    let is_followed = match reply.status.as_u16() {
        301..=303 => method == Method::GET,
        // The query is what makes a write a dry run.
        307 | 308 => method == Method::GET || to.query() == from.query(),
        _ => false,
    };
    (is_followed && (url::is_https(&to) || !url::is_https(from))).then_some(to)
}
