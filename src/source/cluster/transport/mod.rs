//! The way to a server: TCP, a proxy and TLS. kube's own cannot be told kubectl's rules for them.

mod connector;
mod proxy;
mod tls;
pub mod url;

use std::error::Error;
use std::io;
use std::sync::Arc;

use http::{Request, Response, Uri, header};
use hyper_rustls::{
    DefaultServerNameResolver, FixedServerNameResolver, HttpsConnector, ResolveServerName,
};
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use kube::client::{Body, ConfigExt};
use kube::config::{self, AuthInfo};
use rustls::pki_types::ServerName;
use tower::{BoxError, ServiceBuilder, service_fn};

use self::proxy::Proxy;
use self::url::Url;
use super::kubeconfig::data_or_file;

pub use tls::{Identity, Trust};

pub struct Transport {
    pub server: Url,
    /// The PEM text behind `trust`.
    pub authority: Option<Vec<u8>>,
    trust: Trust,
    server_name: Option<ServerName<'static>>,
    proxy: Option<Proxy>,
}

impl Transport {
    pub fn to_cluster(cluster: &config::Cluster, user: &AuthInfo) -> Result<Self, String> {
        const FIELD: &str = "certificate-authority";
        let (data, file) = (&cluster.certificate_authority_data, &cluster.certificate_authority);
        let authority = data_or_file(FIELD, data.as_deref(), file.as_deref())?;
        let is_insecure = cluster.insecure_skip_tls_verify == Some(true);
        let trust = if is_insecure { Trust::Any } else { Trust::of(FIELD, authority.as_deref())? };

        let has_certificate =
            user.client_certificate.is_some() || user.client_certificate_data.is_some();
        let speaks_of_tls = authority.is_some() || is_insecure || has_certificate;
        let server = cluster.server.as_deref().ok_or("the context's cluster has no server")?;
        let server = Url::parse(server, if speaks_of_tls { "https" } else { "http" })
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or("the cluster's server is neither an http or https URL, nor host:port")?;

        let server_name = cluster.tls_server_name.clone().map(ServerName::try_from).transpose();
        let server_name = server_name.map_err(|_| "tls-server-name is not the name of a host")?;
        let proxy =
            cluster.proxy_url.as_ref().map(|it| Proxy::parse("proxy-url", it)).transpose()?;
        Ok(Self { server, authority, trust, server_name, proxy })
    }

    /// To a server that is no cluster, such as an OIDC issuer.
    pub fn to_other(server: Url, trust: Trust) -> Self {
        Self { server, authority: None, trust, server_name: None, proxy: None }
    }

    /// Whether nobody on the network can read what is sent.
    pub fn is_private(&self) -> bool {
        url::is_https(&self.server.uri) || url::is_loopback(&self.server.uri)
    }

    /// A client for whole URLs. kube adds the headers that `user` asks for.
    pub fn client(
        &self,
        identity: Option<&Identity>,
        user: AuthInfo,
    ) -> Result<kube::Client, String> {
        let tls = Arc::new(tls::config(&self.trust, identity)?);
        let (stated, proxy_tls) = (self.proxy.clone(), Arc::clone(&tls));
        let connect = service_fn(move |target: Uri| {
            let (proxy, tls) = (proxy::choose(stated.as_ref(), &target), Arc::clone(&proxy_tls));
            Box::pin(async move { connector::connect(target, proxy?, tls).await })
        });
        let names: Arc<dyn ResolveServerName + Send + Sync> = match &self.server_name {
            Some(name) => Arc::new(FixedServerNameResolver::new(name.clone())),
            None => Arc::new(DefaultServerNameResolver::default()),
        };
        let http = Client::builder(TokioExecutor::new())
            .build::<_, Body>(HttpsConnector::new(connect, tls, false, names));

        let mut config = kube::Config::new(self.server.uri.clone());
        config.auth_info = user;
        let service = ServiceBuilder::new()
            .option_layer(config.auth_layer().map_err(|error| error.to_string())?)
            .layer(config.extra_headers_layer().map_err(|error| error.to_string())?)
            .map_err(BoxError::from)
            .service(http);
        Ok(kube::Client::new(service, ""))
    }

    /// One request and its whole answer.
    pub async fn exchange(
        &self,
        client: &kube::Client,
        mut request: Request<Vec<u8>>,
    ) -> Result<Response<Vec<u8>>, Broken> {
        let agent = concat!("fieldguide/", env!("CARGO_PKG_VERSION"));
        request.headers_mut().insert(header::USER_AGENT, header::HeaderValue::from_static(agent));
        let proxy = proxy::choose(self.proxy.as_ref(), request.uri())
            .map_err(|cause| Broken { cause, was_connected: false })?;
        if let Some(proxy) = &proxy
            && let Some(login) = &proxy.url.login
            && proxy.forwards(request.uri())
        {
            request.headers_mut().insert(header::PROXY_AUTHORIZATION, login.header());
        }
        let broken = |error| Broken::new(&error, proxy.as_ref());
        let (head, body) = client.send(request.map(Body::from)).await.map_err(broken)?.into_parts();
        Ok(Response::from_parts(head, body.collect_bytes().await.map_err(broken)?.into()))
    }
}

/// Why a request got no answer.
pub struct Broken {
    pub cause: String,
    /// The connection stood, and was then lost.
    pub was_connected: bool,
}

impl Broken {
    fn new(error: &kube::Error, proxy: Option<&Proxy>) -> Self {
        let mut innermost: &(dyn Error + 'static) = error;
        let mut was_connected = false;
        loop {
            was_connected |= innermost.is::<hyper::Error>();
            // The `source` of an I/O error skips the error that it wraps.
            let inner = match innermost.downcast_ref::<io::Error>() {
                Some(error) => error.get_ref().map(|it| it as &dyn Error),
                None => innermost.source(),
            };
            let Some(inner) = inner else { break };
            innermost = inner;
        }
        let mut cause =
            innermost.downcast_ref().map_or_else(|| innermost.to_string(), tls::explain);
        if let Some(proxy) = proxy {
            cause += &format!(" (through the proxy {})", proxy.url);
        }
        Self { cause, was_connected }
    }
}
