//! How a kubeconfig's user proves who they are.

mod current;
mod oidc;
mod plugin;

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use http::HeaderValue;
use jiff::Timestamp;
use kube::config::AuthInfo;
use secrecy::ExposeSecret;

use self::oidc::Oidc;
use self::plugin::Plugin;
use super::Settings;
use super::kubeconfig::{Context, data_or_file};
use super::transport::url::Login;
use super::transport::{Identity, Transport};

pub use current::Current;

/// What is shown to the server.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Credentials {
    pub authorization: Option<HeaderValue>,
    pub identity: Option<Identity>,
}

/// Credentials, and a client that shows their certificate.
pub struct Session {
    pub client: kube::Client,
    pub credentials: Credentials,
    expiry: Option<Timestamp>,
}

pub struct SignIn {
    transport: Arc<Transport>,
    method: Method,
    identity: Option<Identity>,
    /// What is left to kube: impersonation, and the auth providers that kubectl has dropped.
    for_kube: AuthInfo,
}

enum Method {
    /// Anonymous, or by certificate alone.
    Nothing,
    Basic(Login),
    Token(String),
    TokenFile {
        file: String,
        fallback: Option<String>,
    },
    Oidc(Oidc),
    Plugin(Box<Plugin>),
}

impl SignIn {
    pub fn new(
        context: &Context,
        transport: Arc<Transport>,
        settings: &Settings,
    ) -> Result<Self, String> {
        let user = &context.user;
        let mut for_kube = AuthInfo {
            impersonate: user.impersonate.clone(),
            impersonate_uid: user.impersonate_uid.clone(),
            impersonate_groups: user.impersonate_groups.clone(),
            impersonate_user_extra: user.impersonate_user_extra.clone(),
            ..AuthInfo::default()
        };
        let in_url = transport.server.login.clone().map_or(Method::Nothing, Method::Basic);
        if !transport.is_private() {
            return Ok(Self { transport, method: in_url, identity: None, for_kube });
        }
        let identity = identity(user)?;
        let token = user.token.as_ref().map(|it| it.expose_secret().to_owned());
        // The first that is stated wins, as with kubectl.
        let method = if let Some(file) = user.token_file.clone() {
            Method::TokenFile { file, fallback: token }
        } else if let Some(token) = token {
            Method::Token(token)
        } else if let Some(name) = user.username.clone() {
            let password = user.password.as_ref().map_or("", ExposeSecret::expose_secret).into();
            Method::Basic(Login { name, password })
        } else if let Some(provider) = &user.auth_provider {
            if provider.name == "oidc" {
                let timeout = settings.timeout.max(Duration::from_secs(30));
                Method::Oidc(Oidc::new(context.user_origin.clone(), provider, timeout))
            } else {
                for_kube.auth_provider = Some(provider.clone());
                Method::Nothing
            }
        } else if let (Some(exec), None) = (&user.exec, &identity) {
            let plugin = Plugin::new(exec, context, &transport, settings.is_behind_screen)?;
            Method::Plugin(Box::new(plugin))
        } else {
            in_url
        };
        Ok(Self { transport, method, identity, for_kube })
    }

    pub fn needs_terminal(&self) -> bool {
        matches!(&self.method, Method::Plugin(plugin) if plugin.needs_terminal())
    }

    /// Whether another `open` may give other credentials.
    pub fn can_renew(&self) -> bool {
        matches!(self.method, Method::TokenFile { .. } | Method::Oidc(_) | Method::Plugin(_))
    }

    /// It may wait for a plugin, the user or an issuer.
    pub fn open(&self) -> Result<Session, String> {
        let stated = |authorization| Credentials { authorization, identity: self.identity.clone() };
        let (credentials, expiry) = match &self.method {
            Method::Nothing => (stated(None), None),
            Method::Basic(login) => (stated(Some(login.header())), None),
            Method::Token(token) => (stated(Some(bearer(token)?)), None),
            Method::TokenFile { file, fallback } => {
                let token = read_token(file).or_else(|cause| fallback.clone().ok_or(cause))?;
                (stated(Some(bearer(&token)?)), None)
            }
            Method::Oidc(oidc) => {
                let token = oidc.id_token()?;
                (stated(Some(bearer(&token)?)), oidc::expiry(&token))
            }
            Method::Plugin(plugin) => plugin.run()?,
        };
        let client = self.transport.client(credentials.identity.as_ref(), self.for_kube.clone())?;
        // What has expired as it arrives tells of a wrong clock, and would be renewed without end.
        let expiry = expiry.filter(|&expiry| expiry > Timestamp::now());
        Ok(Session { client, credentials, expiry })
    }
}

impl Session {
    pub fn has_expired(&self) -> bool {
        self.expiry.is_some_and(|expiry| expiry <= Timestamp::now())
    }
}

fn identity(user: &AuthInfo) -> Result<Option<Identity>, String> {
    let (data, file) = (&user.client_certificate_data, &user.client_certificate);
    let certificate = data_or_file("client-certificate", data.as_deref(), file.as_deref())?;
    let Some(certificate) = certificate else { return Ok(None) };
    let data = user.client_key_data.as_ref().map(ExposeSecret::expose_secret);
    let key = data_or_file("client-key", data, user.client_key.as_deref())?;
    let key = key.ok_or("the user has a client-certificate, but no client-key")?;
    Ok(Some(Identity { certificate, key }))
}

fn read_token(file: &str) -> Result<String, String> {
    let token = fs::read_to_string(file).map_err(|error| format!("tokenFile {file}: {error}"))?;
    if token.trim().is_empty() {
        return Err(format!("tokenFile {file} is empty"));
    }
    Ok(token)
}

fn bearer(token: &str) -> Result<HeaderValue, String> {
    HeaderValue::from_str(&format!("Bearer {}", token.trim()))
        .map_err(|_| "the token holds a line break or another control character".into())
}
