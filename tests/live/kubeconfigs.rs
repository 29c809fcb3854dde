//! The forms of a kubeconfig, each given to kubectl and to fieldguide, which fetch one object.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::certificates;
use crate::proxy::Proxy;
use crate::server::{self, Server};
use crate::support::user::User;
use crate::support::{BINARY, Ran, finish};

/// What differs from a kubeconfig that works, and how that goes.
/// The first is a merge patch of its `cluster`, `user` and `context`, and of `env`.
type Form<'a> = (&'a str, Expected<'a>);

#[derive(Clone, Copy)]
enum Expected<'a> {
    /// Both get the object.
    Works,
    /// The same, through the proxy with this login.
    Proxied(&'a str),
    /// Both fail, and fieldguide says this.
    Fails(&'a str),
    /// kubectl alone gets it, and fieldguide says this.
    KubectlOnly(&'a str),
    /// fieldguide alone gets it.
    Lenient,
}
use Expected::{Fails, KubectlOnly, Lenient, Proxied, Works};

const SERVERS: &[Form] = &[
    ("{}", Works),
    ("cluster: {server: 'HTTPS://127.0.0.1:$PORT/'}", Works),
    ("cluster: {server: '127.0.0.1:$PORT'}", Lenient),
    ("cluster: {server: ''}", Fails("has no server")),
    ("context: {namespace: ''}", Works),
    ("context: {cluster: other}", Fails("lacks the cluster `other`")),
    ("cluster: {tls-server-name: '', proxy-url: '', certificate-authority-data: ''}", Works),
    ("cluster: {extensions: [{name: a, extension: null}], unheard-of: 1}", Works),
    ("cluster: {certificate-authority: '', certificate-authority-data: \"$WRAPPED_CA\"}", Works),
    ("cluster: {certificate-authority: null, insecure-skip-tls-verify: true}", Works),
    ("{cluster: {certificate-authority: null}, env: {SSL_CERT_FILE: $HOME/server.crt}}", Works),
    ("cluster: {certificate-authority: ca.crt}", Fails("no trusted authority")),
    ("cluster: {certificate-authority: token}", Fails("holds no certificate")),
    ("cluster: {tls-server-name: other.example}", Fails("tls-server-name")),
    ("cluster: {tls-server-name: leaf.example, certificate-authority: ca.crt}", Works),
    ("cluster: {tls-server-name: leaf.example, certificate-authority: leaf.crt}", Works),
    ("cluster: {tls-server-name: own.example, certificate-authority: own.crt}", Works),
    (
        "cluster: {tls-server-name: alias.example, certificate-authority: own.crt}",
        Fails("not valid for name"),
    ),
    ("cluster: {tls-server-name: own.example, certificate-authority: ca.crt}", Fails("CA:TRUE")),
    (
        "cluster: {tls-server-name: sub.example, certificate-authority: ca.crt}",
        KubectlOnly("CA:TRUE"),
    ),
    ("cluster: {tls-server-name: sub.example, certificate-authority: sub.crt}", Works),
    (
        "cluster: {tls-server-name: p521.example, certificate-authority: ca.crt}",
        KubectlOnly("P-521"),
    ),
    (
        "env: {KUBECONFIG: ':$HOME/absent:$HOME/empty:$HOME/blank:$HOME/kubeconfig:$HOME/later'}",
        Works,
    ),
    ("env: {KUBECONFIG: '$HOME/apart/users:$HOME/kubeconfig'}\nuser: {token: stale}", Works),
];

const USERS: &[Form] = &[
    ("user: {token: stale}", Fails("401")),
    ("user: {token: null, tokenFile: token}", Works),
    ("user: {token: stale, tokenFile: token}", Works),
    ("user: {tokenFile: absent}", Works),
    ("user: {token: null, tokenFile: absent}", Fails("tokenFile")),
    (
        "user: {username: '', password: '', tokenFile: '', client-key: '', as: '', exec: null}",
        Works,
    ),
    ("user: {as: nobody}", Fails("\"nobody\"")),
    ("user: {as: anybody, as-groups: ['system:masters'], as-user-extra: {a/b: [c]}}", Works),
    ("user: {token: '', client-certificate: client.crt, client-key: client.key}", Works),
    ("user: {token: '', client-certificate: v1.crt, client-key: v1.key}", Works),
    (
        "user: {token: '', client-certificate-data: \"$WRAPPED_CERT\", client-key-data: \"$WRAPPED_KEY\"}",
        Works,
    ),
    (
        "user: {token: '', client-certificate: client.crt, client-key: leaf.key}",
        Fails("does not belong"),
    ),
    ("user: {token: '', client-certificate: client.crt}", Fails("no client-key")),
    ("user: {token: '', client-certificate: p521.crt, client-key: p521.key}", KubectlOnly("P-384")),
    ("user: {token: '', exec: {$EXEC, command: ./plugin, args: ['', token.json]}}", Works),
    ("user: {token: '', exec: {$EXEC, command: ./plugin, args: ['', certificate.json]}}", Works),
    (
        "user: {token: '', exec: {$EXEC, command: plugin, args: null, env: [{name: FILE, value: token.json}, {name: B, value: ''}]}}",
        Works,
    ),
    ("user: {exec: {$EXEC, command: absent}}", Works),
    (
        "user: {token: '', client-certificate: v1.crt, client-key: v1.key, exec: {$EXEC, command: absent}}",
        Works,
    ),
    (
        "user: {token: '', exec: {$EXEC, command: absent, installHint: \"Ask\\nBo.\"}}",
        Fails("`absent` is not installed. Ask Bo."),
    ),
];

/// `$AFAR` is the server again, under an address that does not count as loopback.
const PROXIES: &[Form] = &[
    ("cluster: {proxy-url: 'http://$PROXY'}", Proxied("")),
    ("{cluster: {$AFAR, proxy-url: 'http://$PROXY'}, env: {NO_PROXY: '*'}}", Proxied("")),
    ("cluster: {proxy-url: 'http://me:p%40ss@$PROXY'}", Proxied("me:p@ss")),
    ("cluster: {proxy-url: 'socks5://$PROXY'}", Proxied("")),
    ("cluster: {proxy-url: 'socks5://me:p%40ss@$PROXY'}", Proxied("me:p@ss")),
    ("cluster: {proxy-url: 'ftp://$PROXY'}", Fails("scheme ftp")),
    ("env: {HTTPS_PROXY: $PROXY}", Works),
    ("{cluster: {$AFAR}, env: {HTTPS_PROXY: $PROXY}}", Proxied("")),
    (
        "{cluster: {$AFAR}, env: {HTTPS_PROXY: '', https_proxy: 'socks5://a:b@$PROXY'}}",
        Proxied("a:b"),
    ),
    ("{cluster: {$AFAR}, env: {HTTP_PROXY: $PROXY, ALL_PROXY: $PROXY}}", Works),
    (
        "{cluster: {$AFAR}, env: {HTTPS_PROXY: $PROXY, NO_PROXY: 'a.example, 0.0.0.0:1 ,'}}",
        Proxied(""),
    ),
    (
        "{cluster: {$AFAR}, env: {HTTPS_PROXY: $PROXY, NO_PROXY: 'a.example, 0.0.0.0:$PORT ,'}}",
        Works,
    ),
    ("{cluster: {$AFAR}, env: {HTTPS_PROXY: $PROXY, no_proxy: 0.0.0.0/8}}", Works),
];

/// A server with an object, and a home folder with all that the forms refer to.
pub struct Scene {
    pub server: Server,
    pub user: User,
    proxy: Proxy,
}

impl Scene {
    pub fn new() -> Self {
        let user = User::with("");
        certificates::make(user.home.path());
        let home = user.home.path().display();
        let mut flags = format!("--client-ca-file {home}/ca.crt");
        for name in ["own", "leaf", "sub", "p521"] {
            flags += &format!(" --tls-sni-cert-key {home}/{name}.crt,{home}/{name}.key");
        }
        flags += &format!(" --tls-sni-cert-key {home}/own.crt,{home}/own.key:alias.example");
        let server = Server::start(&flags);
        assert_eq!(server.kubectl("create configmap probe --from-literal a=b", "").status, 0);
        let scene = Self { proxy: Proxy::to(server.port), server, user };
        scene.furnish();
        scene
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.user.home.path().join(name)
    }

    fn furnish(&self) {
        let (token, authority) = self.server.access();
        let read = |file: &Path| fs::read_to_string(file).unwrap();
        let credential = |status| {
            json!({"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": status}).to_string()
        };
        let [certificate, key] = ["v1.crt", "v1.key"].map(|name| read(&self.file(name)));
        fs::create_dir(self.file("apart")).unwrap();
        for (name, text) in [
            ("server.crt", &*read(Path::new(&authority))),
            ("token", &format!("{token}\n")),
            ("token.json", &credential(json!({"token": token}))),
            (
                "certificate.json",
                &credential(json!({"clientCertificateData": certificate, "clientKeyData": key})),
            ),
            ("plugin", "#!/bin/sh\n/bin/cat \"${0%/*}/${2:-$FILE}\""),
            ("empty", ""),
            (
                "blank",
                "{current-context: '', clusters: null, contexts: [{name: unused, context: {}}]}",
            ),
            ("later", "{current-context: unused, users: [{name: u, user: {token: stale}}]}"),
            ("apart/users", "users: [{name: u, user: {tokenFile: ../token}}]"),
        ] {
            fs::write(self.file(name), text).unwrap();
        }
        fs::set_permissions(self.file("plugin"), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn expand(&self, form: &str) -> String {
        let wrapped = |name| {
            let encoded = BASE64_STANDARD.encode(fs::read(self.file(name)).unwrap());
            let lines = encoded.as_bytes().chunks(64).map(|it| str::from_utf8(it).unwrap());
            lines.collect::<Vec<_>>().join("\\n")
        };
        form.replace("$AFAR", "server: 'https://0.0.0.0:$PORT', tls-server-name: kubernetes")
            .replace("$EXEC", "apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never")
            .replace("$PORT", &self.server.port.to_string())
            .replace("$PROXY", &self.proxy.address)
            .replace("$HOME", &self.user.home.path().to_string_lossy())
            .replace("$WRAPPED_CA", &wrapped("server.crt"))
            .replace("$WRAPPED_CERT", &wrapped("client.crt"))
            .replace("$WRAPPED_KEY", &wrapped("client.key"))
    }

    /// Writes the form's kubeconfig, and returns its environment.
    pub fn write(&self, form: &str) -> Value {
        let server = format!("https://127.0.0.1:{}", self.server.port);
        let mut parts = json!({
            "cluster": {"server": server, "certificate-authority": "server.crt"},
            "user": {"token": self.server.access().0},
            "context": {"cluster": "c", "user": "u", "namespace": "default"},
            "env": {"PATH": self.user.home.path()},
        });
        json_patch::merge(&mut parts, &serde_yaml::from_str(&self.expand(form)).unwrap());
        let kubeconfig = json!({
            "current-context": "here",
            "clusters": [{"name": "c", "cluster": parts["cluster"]}],
            "users": [{"name": "u", "user": parts["user"]}],
            "contexts": [{"name": "here", "context": parts["context"]}],
        });
        fs::write(self.user.kubeconfig(), serde_yaml::to_string(&kubeconfig).unwrap()).unwrap();
        parts["env"].take()
    }

    pub fn kubectl(&self, environment: &Value) -> Ran {
        // With no server, kubectl would try localhost:8080.
        let mut environment = environment.clone();
        environment["KUBERNETES_MASTER"] = format!("127.0.0.1:{}", self.server.port).into();
        self.run(&server::kubectl(), "get configmap probe", &environment)
    }

    pub fn fieldguide(&self, environment: &Value) -> Ran {
        self.run(Path::new(BINARY), "owners --cluster configmap/probe", environment)
    }

    fn run(&self, program: &Path, arguments: &str, environment: &Value) -> Ran {
        let mut command = self.user.command(program, arguments);
        for (name, value) in environment.as_object().into_iter().flatten() {
            command.env(name, value.as_str().unwrap());
        }
        finish(&mut command, "")
    }

    /// What went otherwise than expected.
    fn surprise(&self, (form, expected): Form) -> Option<String> {
        let environment = self.write(form);
        let (theirs, their_proxy) = (self.kubectl(&environment), self.proxy.used_by());
        let (ours, our_proxy) = (self.fieldguide(&environment), self.proxy.used_by());
        let we_work = ours.status == 0 && ours.out.contains("probe") && ours.err.is_empty();
        let we_say = |words| ours.status == 2 && ours.err.contains(words);
        let holds = match expected {
            Works | Proxied(_) => theirs.status == 0 && we_work,
            Fails(words) => theirs.status != 0 && we_say(words),
            KubectlOnly(words) => theirs.status == 0 && we_say(words),
            Lenient => theirs.status != 0 && we_work,
        };
        let login = if let Proxied(login) = expected { Some(login.to_owned()) } else { None };
        let is_expected = holds && their_proxy == login && our_proxy == login;
        (!is_expected).then(|| {
            format!("{form}\n  kubectl {their_proxy:?} {theirs:?}\n  ours {our_proxy:?} {ours:?}")
        })
    }
}

#[test]
#[ignore = "needs kube-apiserver"]
fn each_form_of_a_kubeconfig_works_as_with_kubectl_or_says_why_not() {
    let scene = Scene::new();
    let forms = [SERVERS, USERS, PROXIES].concat();
    let surprises: Vec<_> = forms.into_iter().filter_map(|form| scene.surprise(form)).collect();
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}
