//! A small API server on loopback, for the faults that a real one cannot be made to have.
//! It serves Secrets, and Kettles in `tea.example`, where it prefers `v1beta1` to `v1`.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;

use serde_json::{Value, json};

use super::user::User;

pub const TOKEN: &str = "open-sesame";
pub const KETTLES: &str = "/apis/tea.example/v1/namespaces/kitchen/kettles";

#[derive(Debug, Clone)]
pub struct Request {
    pub method: String,
    pub url: String,
    pub headers: HashMap<String, String>,
}

#[derive(Default)]
struct State {
    /// By path, or by method and path.
    answers: HashMap<String, (u16, Value)>,
    /// By method and path: a status and a header for each of the next requests.
    detours: HashMap<String, VecDeque<(u16, String)>>,
    /// Any other token gets a 401.
    token: Option<String>,
    /// The start of the paths that get no answer for now.
    stalled: Option<String>,
    /// The answer to a write is what it has from then on.
    ignores_dry_runs: bool,
    requests: Vec<Request>,
}

pub struct Mock {
    pub url: String,
    state: Arc<(Mutex<State>, Condvar)>,
}

impl Mock {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let mock = Self { url, state: Arc::default() };
        let state = Arc::clone(&mock.state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = Arc::clone(&state);
                thread::spawn(move || serve(&stream, &state));
            }
        });
        let listed = |name, kind, short| json!({"resources": [{"name": name, "kind": kind, "namespaced": true, "shortNames": [short]}]});
        let [stable, beta] =
            ["v1", "v1beta1"].map(|it| json!({"groupVersion": format!("tea.example/{it}")}));
        mock.set("/version", 200, json!({"gitVersion": "v1.34.0"}));
        mock.set("/api", 200, json!({"versions": ["v1"]}));
        mock.set(
            "/apis",
            200,
            json!({"groups": [{"versions": [stable, beta], "preferredVersion": beta}]}),
        );
        mock.set("/api/v1", 200, listed("secrets", "Secret", "sec"));
        mock.set("/apis/tea.example/v1", 200, listed("kettles", "Kettle", "kt"));
        mock.set("/apis/tea.example/v1beta1", 200, listed("kettles", "Kettle", "kt"));
        mock.publish(&["litres"]);
        mock
    }

    /// Publishes the schemas, with these fields in a Kettle's spec.
    pub fn publish(&self, fields: &[&str]) {
        let spec: Value = fields.iter().map(|it| (*it, json!({"type": "integer"}))).collect();
        let kind = |group, version, kind, (field, schema): (&str, Value)| {
            json!({
                "type": "object",
                "x-kubernetes-group-version-kind": [{"group": group, "version": version, "kind": kind}],
                "properties": {
                    "apiVersion": {"type": "string"},
                    "kind": {"type": "string"},
                    "metadata": {"type": "object", "properties": {"name": {"type": "string"}, "namespace": {"type": "string"}}},
                    field: schema,
                },
            })
        };
        let kettle = |version| {
            kind(
                "tea.example",
                version,
                "Kettle",
                ("spec", json!({"type": "object", "properties": spec})),
            )
        };
        let data = ("data", json!({"type": "object", "additionalProperties": {"type": "string"}}));
        let (mut index, mut all) = (json!({}), json!({}));
        for (root, name, schema) in [
            ("api/v1", "io.k8s.api.core.v1.Secret", kind("", "v1", "Secret", data)),
            ("apis/tea.example/v1", "example.tea.v1.Kettle", kettle("v1")),
            ("apis/tea.example/v1beta1", "example.tea.v1beta1.Kettle", kettle("v1beta1")),
        ] {
            let path = format!("/openapi/v3/{root}");
            let hash = schema.to_string().len();
            index[root] = json!({"serverRelativeURL": format!("{path}?hash={hash}")});
            self.set(&path, 200, json!({"components": {"schemas": {name: schema}}}));
            all[name] = schema;
        }
        self.set("/openapi/v3", 200, json!({"paths": index}));
        self.set("/openapi/v2", 200, json!({"definitions": all}));
    }

    pub fn set(&self, request: &str, status: u16, body: Value) {
        self.state.0.lock().unwrap().answers.insert(request.into(), (status, body));
    }

    /// While it is stalled, it takes requests and holds its answers back.
    pub fn stall(&self, is_stalled: bool) {
        self.state.0.lock().unwrap().stalled = is_stalled.then(String::new);
        self.state.1.notify_all();
    }

    /// Stalls only the paths that start like this.
    pub fn stall_under(&self, start: &str) {
        self.state.0.lock().unwrap().stalled = Some(start.into());
    }

    /// Answers one request, such as `GET /api`, with only this status and header.
    pub fn once(&self, request: &str, status: u16, header: &str) {
        let mut state = self.state.0.lock().unwrap();
        state.detours.entry(request.into()).or_default().push_back((status, header.into()));
    }

    pub fn require(&self, token: &str) {
        self.state.0.lock().unwrap().token = Some(format!("Bearer {token}"));
    }

    pub fn ignore_dry_runs(&self) {
        self.state.0.lock().unwrap().ignores_dry_runs = true;
    }

    /// The requests since the last call.
    pub fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.state.0.lock().unwrap().requests)
    }

    pub fn user(&self) -> User {
        self.user_with(json!({"token": TOKEN}))
    }

    pub fn user_with(&self, credentials: Value) -> User {
        let context = |name, namespace| json!({"name": name, "context": {"cluster": "mock", "user": "me", "namespace": namespace}});
        let kubeconfig = json!({
            "current-context": "home",
            "clusters": [{"name": "mock", "cluster": {"server": self.url}}],
            "users": [{"name": "me", "user": credentials}],
            "contexts": [context("home", "kitchen"), context("work", "office")],
        });
        User::with(&kubeconfig.to_string())
    }
}

fn serve(mut stream: &TcpStream, (state, resumed): &(Mutex<State>, Condvar)) -> Option<()> {
    let mut reader = BufReader::new(stream);
    let mut head = reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty());
    let first = head.next()?;
    let (method, url) = first.strip_suffix(" HTTP/1.1")?.split_once(' ')?;
    let header = |line: String| line.split_once(": ").map(|(name, it)| (name.into(), it.into()));
    let headers: HashMap<String, String> = head.filter_map(header).collect();
    let length = headers.get("content-length").map_or(0, |it| it.parse().unwrap());
    reader.read_exact(&mut vec![0; length]).ok()?;

    let path = url.split('?').next()?;
    let is_signed_in = |token: &String| headers.get("authorization") == Some(token);
    let mut state = state.lock().unwrap();
    state.requests.push(Request {
        method: method.into(),
        url: url.into(),
        headers: headers.clone(),
    });
    let is_stalled = |it: &mut State| it.stalled.as_ref().is_some_and(|it| path.starts_with(it));
    let mut state = resumed.wait_while(state, is_stalled).unwrap();
    let detour = match &state.token {
        Some(token) if !is_signed_in(token) => Some((401, "WWW-Authenticate: Bearer".into())),
        _ => state.detours.get_mut(&format!("{method} {path}")).and_then(VecDeque::pop_front),
    };
    if let Some((status, header)) = detour {
        return write!(stream, "HTTP/1.1 {status} -\r\nConnection: close\r\n{header}\r\n\r\n").ok();
    }
    let written = state.answers.get(&format!("{method} {path}")).cloned();
    if let Some(written) = written.filter(|_| state.ignores_dry_runs && method != "GET") {
        state.answers.insert(path.into(), written);
    }
    let answer = state.answers.get(&format!("{method} {path}")).or(state.answers.get(path));
    let (status, body) =
        answer.map_or((404, "no such page".into()), |(it, body)| (*it, body.to_string()));
    let etag = format!("\"{}\"", body.len());
    let is_unchanged = headers.get("if-none-match") == Some(&etag);
    let (status, body) = if is_unchanged { (304, "") } else { (status, body.as_str()) };
    let head = format!("ETag: {etag}\r\nRetry-After: 0\r\nContent-Length: {}", body.len());
    write!(stream, "HTTP/1.1 {status} -\r\nConnection: close\r\n{head}\r\n\r\n{body}").ok()
}
