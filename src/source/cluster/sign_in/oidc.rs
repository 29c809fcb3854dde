//! The `oidc` auth provider. An issuer may take a refresh token only once, so new tokens go back
//! into the kubeconfig, as kubectl's do, and none is spent where they could not.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use http::{Request, Response, header};
use jiff::{SignedDuration, Timestamp};
use kube::config::{AuthInfo, AuthProviderConfig};
use percent_encoding::utf8_percent_encode;

use crate::source::cluster::client::{ESCAPED, JSON, wait};
use crate::source::cluster::error::first_line;
use crate::source::cluster::kubeconfig::{self, Origin, data_or_file};
use crate::source::cluster::transport::url::{Login, Url};
use crate::source::cluster::transport::{Transport, Trust};
use crate::value::{Value, text, write};

/// A token that expires sooner may not last until the server sees it.
const MARGIN: SignedDuration = SignedDuration::from_secs(10);

pub struct Oidc {
    user: Origin,
    /// As it was at the start.
    id_token: String,
    /// Never short: to give up on an answer is to lose the tokens in it.
    timeout: Duration,
}

/// The kubeconfig, open for writing, and locked against other runs of fieldguide.
struct Store<'a> {
    file: File,
    user: &'a Origin,
}

/// An issuer, as the provider's `config` describes it.
struct Issuer<'a> {
    config: &'a Value,
    transport: Transport,
    client: kube::Client,
    timeout: Duration,
}

/// When a JWT expires. Its signature is for the server to check.
pub fn expiry(token: &str) -> Option<Timestamp> {
    let claims = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?).ok()?;
    let claims: Value = serde_json::from_slice(&claims).ok()?;
    Timestamp::from_second(claims["exp"].as_f64()? as i64).ok()
}

fn is_fresh(token: &str) -> bool {
    expiry(token).is_some_and(|expiry| expiry > Timestamp::now() + MARGIN)
}

impl Oidc {
    pub fn new(user: Origin, provider: &AuthProviderConfig, timeout: Duration) -> Self {
        let id_token = provider.config.get("id-token").cloned().unwrap_or_default();
        Self { user, id_token, timeout }
    }

    pub fn id_token(&self) -> Result<String, String> {
        if is_fresh(&self.id_token) {
            return Ok(self.id_token.clone());
        }
        let name = self.user.file.display();
        let mut store = Store::open(&self.user).map_err(|error| {
            format!(
                "the OIDC id-token has expired, and a new one could not be saved in {name} \
                 ({error}); make that file writable, or sign in again"
            )
        })?;
        // kubectl or another run may have refreshed it meanwhile.
        let config = store.config(&mut store.documents()?)?.clone();
        if is_fresh(text(&config["id-token"])) {
            return Ok(text(&config["id-token"]).into());
        }
        let tokens = Issuer::new(&config, self.timeout).and_then(|issuer| issuer.refresh());
        let tokens = tokens.map_err(|it| format!("the OIDC id-token cannot be refreshed: {it}"))?;
        store.save(&tokens)?;
        let id_token = tokens["id_token"].as_str();
        Ok(id_token
            .ok_or("the OIDC issuer sent no id_token; was `openid` among the scopes?")?
            .into())
    }
}

impl<'a> Store<'a> {
    fn open(user: &'a Origin) -> io::Result<Self> {
        if !fs::metadata(&user.file)?.is_file() {
            return Err(io::Error::other("it is no ordinary file"));
        }
        let file = File::options().read(true).write(true).open(&user.file)?;
        // kubectl's way, a `.lock` file, would shut kubectl out for good after a Ctrl-C here.
        // A file system without locks is no reason to refuse.
        let _ = file.lock();
        Ok(Self { file, user })
    }

    fn documents(&self) -> Result<Vec<Value>, String> {
        let (mut file, mut bytes) = (&self.file, Vec::new());
        let read = file.rewind().and_then(|()| file.read_to_end(&mut bytes));
        read.map_err(|error| format!("{}: {error}", self.user.file.display()))?;
        kubeconfig::parse(&self.user.file, &bytes)
    }

    /// The `config` of the user's auth provider.
    fn config<'d>(&self, documents: &'d mut [Value]) -> Result<&'d mut Value, String> {
        let Origin { file, name } = self.user;
        let lists = documents.iter_mut().filter_map(|it| it.get_mut("users")?.as_array_mut());
        let user = lists.flatten().find(|user| text(&user["name"]) == name);
        let config = user.and_then(|user| user.pointer_mut("/user/auth-provider/config"));
        let config = config.filter(|config| config.is_object());
        config.ok_or_else(|| format!("{} has no OIDC config for `{name}`", file.display()))
    }

    /// In place, so that the file keeps its owner, its mode and the links to it.
    fn save(&mut self, tokens: &Value) -> Result<(), String> {
        let mut documents = self.documents()?;
        let config = self.config(&mut documents)?;
        for (field, sent) in [("id-token", "id_token"), ("refresh-token", "refresh_token")] {
            if !text(&tokens[sent]).is_empty() {
                config[field] = tokens[sent].clone();
            }
        }
        let yaml = documents.iter().map(write::yaml).collect::<Vec<_>>().join("---\n");
        self.overwrite(&yaml).map_err(|error| {
            format!("the new OIDC tokens cannot be saved in {}: {error}", self.user.file.display())
        })
    }

    fn overwrite(&mut self, text: &str) -> io::Result<()> {
        self.file.rewind()?;
        self.file.write_all(text.as_bytes())?;
        self.file.set_len(text.len() as u64)
    }
}

impl<'a> Issuer<'a> {
    fn new(config: &'a Value, timeout: Duration) -> Result<Self, String> {
        const FIELD: &str = "idp-certificate-authority";
        let stated = |field| Some(text(&config[field])).filter(|it| !it.is_empty());
        for field in ["refresh-token", "client-id", "idp-issuer-url"] {
            stated(field).ok_or_else(|| format!("the kubeconfig has no {field}; sign in again"))?;
        }
        let url = Url::parse(text(&config["idp-issuer-url"]), "https");
        let url = url.ok_or("idp-issuer-url is not a URL")?;
        let pem = data_or_file(FIELD, stated("idp-certificate-authority-data"), stated(FIELD))?;
        let transport = Transport::to_other(url, Trust::of(FIELD, pem.as_deref())?);
        let client = transport.client(None, AuthInfo::default())?;
        Ok(Self { config, transport, client, timeout })
    }

    /// The issuer's answer, with the new tokens.
    fn refresh(&self) -> Result<Value, String> {
        let issuer = &self.transport.server;
        let about = Request::get(format!("{issuer}/.well-known/openid-configuration"));
        let about = self.ask(about, String::new())?;
        let endpoint = about.body()["token_endpoint"].as_str().ok_or_else(|| {
            format!("{issuer} names no token_endpoint (it answered {})", about.status())
        })?;

        let [token, id, secret] = ["refresh-token", "client-id", "client-secret"]
            .map(|field| utf8_percent_encode(text(&self.config[field]), ESCAPED).to_string());
        let post = || {
            Request::post(endpoint)
                .header(header::CONTENT_TYPE, "application/x-www-form-urlencoded")
        };
        let mut form = format!("grant_type=refresh_token&refresh_token={token}");
        let login = Login { name: id, password: secret };
        let mut answer =
            self.ask(post().header(header::AUTHORIZATION, login.header()), form.clone())?;
        // OAuth has two ways for a client to name itself, and an issuer may know only the other.
        if !answer.status().is_success() {
            form += &format!("&client_id={}", login.name);
            if !login.password.is_empty() {
                form += &format!("&client_secret={}", login.password);
            }
            answer = self.ask(post(), form)?;
        }
        if !answer.status().is_success() {
            let code = first_line(answer.body()["error"].as_str().unwrap_or("no cause given"));
            return Err(format!("{issuer} answered {} ({code}); sign in again", answer.status()));
        }
        Ok(answer.into_body())
    }

    /// A body that is not JSON is null.
    fn ask(&self, start: http::request::Builder, body: String) -> Result<Response<Value>, String> {
        let issuer = &self.transport.server;
        let request = start.header(header::ACCEPT, JSON).body(body.into_bytes());
        let request = request.map_err(|_| format!("the token_endpoint of {issuer} is no URL"))?;
        let exchange = self.transport.exchange(&self.client, request);
        match wait(async { tokio::time::timeout(self.timeout, exchange).await }) {
            Ok(Ok(answer)) => Ok(answer.map(|it| serde_json::from_slice(&it).unwrap_or_default())),
            Ok(Err(broken)) => Err(format!("cannot reach {issuer}: {}", broken.cause)),
            Err(_) => Err(format!("{issuer} gave no answer within {:?}", self.timeout)),
        }
    }
}
