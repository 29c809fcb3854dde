//! Server-side applies by `ci`, over one connection: kubectl would take twenty times as long.

use http::{Method, Request};
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::server::Server;
use crate::support::verdict::Verdict;

pub struct Client {
    runtime: Runtime,
    client: kube::Client,
}

pub struct Answer {
    pub verdict: Verdict,
    /// The object, or the server's Status. Null if the request crashed the server's handler.
    pub body: Value,
}

impl Client {
    pub fn new(server: &Server) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let client = runtime.block_on(async {
            let file = kube::config::Kubeconfig::read_from(server.kubeconfig()).unwrap();
            let config = kube::Config::from_custom_kubeconfig(file, &Default::default()).await;
            kube::Client::try_from(config.unwrap()).unwrap()
        });
        Self { runtime, client }
    }

    pub fn apply(&self, url: &str, manifest: &Value, is_dry: bool) -> Answer {
        let dry = if is_dry { "&dryRun=All" } else { "" };
        let url = format!("{url}?fieldManager=ci&fieldValidation=Strict{dry}");
        self.send(Method::PATCH, &url, "application/apply-patch+yaml", manifest.to_string())
    }

    pub fn get(&self, url: &str) -> Value {
        self.send(Method::GET, url, "application/json", String::new()).body
    }

    /// With no controllers, nobody else would take its finalizers away.
    pub fn delete(&self, url: &str) {
        self.send(
            Method::DELETE,
            &format!("{url}?gracePeriodSeconds=0"),
            "application/json",
            String::new(),
        );
        let patch = r#"{"metadata": {"finalizers": null}}"#;
        self.send(Method::PATCH, url, "application/merge-patch+json", patch.into());
    }

    fn send(&self, method: Method, url: &str, content_type: &str, body: String) -> Answer {
        let request =
            Request::builder().method(method).uri(url).header("content-type", content_type);
        let request = request.body(body.into_bytes().into()).unwrap();
        let Ok(response) = self.runtime.block_on(self.client.send(request)) else {
            let verdict = Verdict {
                refuses: true,
                blames: Vec::new(),
                warns: false,
                says: "no answer".into(),
            };
            return Answer { verdict, body: Value::Null };
        };
        let (head, body) = response.into_parts();
        let bytes = self.runtime.block_on(body.collect_bytes()).unwrap();
        let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let warnings = head.headers.get_all("warning").iter();
        let warnings: Vec<_> = warnings.map(|it| String::from_utf8_lossy(it.as_bytes())).collect();
        let refuses = !head.status.is_success();
        let causes = body["details"]["causes"].as_array().into_iter().flatten();
        let verdict = Verdict {
            refuses,
            blames: causes.map(|it| it["field"].as_str().unwrap_or_default().into()).collect(),
            warns: !warnings.is_empty(),
            says: if refuses { body["message"].to_string() } else { warnings.join("; ") },
        };
        Answer { verdict, body }
    }
}
