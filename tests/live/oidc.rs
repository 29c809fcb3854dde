//! The `oidc` auth provider, with an issuer that takes each refresh token only once.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

use crate::kubeconfigs::Scene;
use crate::support::{BINARY, eventually, finish};

struct Issuer {
    url: String,
    /// A service account's, which is a JWT that the server takes.
    id_token: String,
    /// The refresh token that counts is `refresh-N`.
    refreshes: AtomicUsize,
}

impl Issuer {
    fn start(scene: &Scene) -> Arc<Self> {
        let grant =
            "create clusterrolebinding a --clusterrole cluster-admin --serviceaccount default:a";
        scene.server.kubectl("create serviceaccount a", "");
        scene.server.kubectl(grant, "");
        let check = "auth can-i get configmaps --as system:serviceaccount:default:a";
        eventually("the role hold", || scene.server.kubectl(check, "").status == 0);
        let id_token = scene.server.kubectl("create token a", "").out.trim().into();

        let chain = vec![CertificateDer::from_pem_file(scene.file("issuer.crt")).unwrap()];
        let key = PrivateKeyDer::from_pem_file(scene.file("issuer.key")).unwrap();
        #[expect(deprecated, reason = "it uses ring, as fieldguide does")]
        let tls = ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key);
        let tls = Arc::new(tls.unwrap());
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("https://{}", listener.local_addr().unwrap());
        let issuer = Arc::new(Self { url, id_token, refreshes: AtomicUsize::new(0) });
        let serving = Arc::clone(&issuer);
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let connection = ServerConnection::new(Arc::clone(&tls)).unwrap();
                serving.serve(StreamOwned::new(connection, client));
            }
        });
        issuer
    }

    fn refreshes(&self) -> usize {
        self.refreshes.load(Ordering::SeqCst)
    }

    fn serve(&self, mut stream: impl Read + Write) -> Option<()> {
        let mut reader = BufReader::new(&mut stream);
        let lines = reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty());
        let head: Vec<_> = lines.map(|line| line.to_lowercase()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: "));
        let mut form = String::new();
        reader.take(length.map_or(0, |it| it.parse().unwrap())).read_to_string(&mut form).ok()?;

        let has = |pair: &str| form.split('&').any(|it| it == pair);
        let (status, body) = if head.first()?.starts_with("get /.well-known/openid-configuration") {
            (200, json!({"token_endpoint": format!("{}/token", self.url)}))
        } else if has("client_id=cli")
            && has(&format!("refresh_token=refresh-{}", self.refreshes()))
        {
            self.refreshes.fetch_add(1, Ordering::SeqCst);
            let next = format!("refresh-{}", self.refreshes());
            (
                200,
                json!({"access_token": "unused", "id_token": self.id_token, "refresh_token": next}),
            )
        } else {
            (400, json!({"error": "invalid_grant"}))
        };
        let body = body.to_string();
        let head = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        write!(stream, "HTTP/1.1 {status} -\r\nConnection: close\r\n{head}\r\n\r\n{body}").ok()?;
        stream.flush().ok()
    }
}

#[test]
#[ignore = "needs kube-apiserver"]
fn kubectl_and_fieldguide_take_turns_to_refresh() {
    let scene = Scene::new();
    let issuer = Issuer::start(&scene);
    let expired = format!("e30.{}.x", BASE64_URL_SAFE_NO_PAD.encode(r#"{"exp": 1}"#));
    let config = json!({
        "idp-issuer-url": issuer.url,
        "idp-certificate-authority": scene.file("ca.crt"),
        "client-id": "cli",
        "id-token": expired,
        "refresh-token": "refresh-0",
    });
    let form =
        json!({"user": {"token": null, "auth-provider": {"name": "oidc", "config": config}}});
    scene.write(&form.to_string());
    // The tokens belong in the file that has the user: here the second, behind a link.
    let (real, link) = (scene.user.kubeconfig(), scene.file("link"));
    std::os::unix::fs::symlink(&real, &link).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    let environment =
        json!({"KUBECONFIG": format!("{}:{}", scene.file("blank").display(), link.display())});
    let expire = || {
        let text = fs::read_to_string(&real).unwrap();
        fs::write(&real, text.replace(&issuer.id_token, &expired)).unwrap();
    };
    let ours = || scene.fieldguide(&environment);

    thread::scope(|scope| {
        for run in [scope.spawn(ours), scope.spawn(ours)] {
            let ran = run.join().unwrap();
            assert_eq!((ran.status, ran.err.as_str()), (0, ""));
        }
    });
    assert_eq!((scene.kubectl(&environment).status, issuer.refreshes()), (0, 1));
    assert!(link.is_symlink() && real.metadata().unwrap().permissions().mode() & 0o777 == 0o640);
    expire();
    assert_eq!((scene.kubectl(&environment).status, issuer.refreshes()), (0, 2));
    expire();
    assert_eq!((ours().status, issuer.refreshes()), (0, 3));

    expire();
    let mut kubeconfig: Value = serde_yaml::from_str(&fs::read_to_string(&real).unwrap()).unwrap();
    kubeconfig["clusters"][0]["cluster"]["certificate-authority"] = json!(scene.file("server.crt"));
    let mut piped = scene.user.command(BINARY, "owners configmap/probe --kubeconfig /dev/stdin");
    let unsaved = finish(&mut piped, &kubeconfig.to_string());
    assert!(unsaved.status == 2 && unsaved.err.contains("could not be saved"), "{unsaved:?}");
    assert_eq!(issuer.refreshes(), 3);

    scene.write(&form.to_string());
    let spent = ours();
    assert!(spent.status == 2 && spent.err.contains("invalid_grant"), "{spent:?}");
}
