//! Runs a credential plugin: a program that prints an ExecCredential.

use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use kube::config::{ExecConfig, ExecInteractiveMode};
use serde_json::json;

use super::{Credentials, bearer};
use crate::source::cluster::error::first_line;
use crate::source::cluster::kubeconfig::{Context, remove_unset};
use crate::source::cluster::transport::{Identity, Transport};
use crate::value::{Input, Value, text};

pub struct Plugin {
    program: String,
    config: ExecConfig,
    /// What it is told of the cluster, if it asks.
    cluster: Option<Value>,
    is_behind_screen: bool,
}

impl Plugin {
    pub fn new(
        config: &ExecConfig,
        context: &Context,
        transport: &Transport,
        is_behind_screen: bool,
    ) -> Result<Self, String> {
        let program = config.command.clone().ok_or("the user's exec has no command")?;
        let cluster = config.provide_cluster_info.then(|| describe(context, transport));
        Ok(Self { program, config: config.clone(), cluster, is_behind_screen })
    }

    pub fn needs_terminal(&self) -> bool {
        self.config.interactive_mode == Some(ExecInteractiveMode::Always)
    }

    /// The credentials, and when they expire.
    pub fn run(&self) -> Result<(Credentials, Option<Timestamp>), String> {
        let program = &self.program;
        let output = self.command()?.output().map_err(|error| self.cannot_start(&error))?;
        // Its stdout is left out of every error: it may hold a token.
        if !output.status.success() {
            let said = first_line(&String::from_utf8_lossy(&output.stderr));
            return Err(format!("`{program}` failed ({}) {said}", output.status).trim_end().into());
        }
        let printed = Input::decode(String::new(), &output.stdout).and_then(|it| it.documents());
        let printed = printed.ok().and_then(|all| all.into_iter().next());
        let status = printed.as_ref().map_or(&Value::Null, |it| &it.value["status"]);
        let stated = |field| Some(text(&status[field])).filter(|it| !it.is_empty());

        let identity = match (stated("clientCertificateData"), stated("clientKeyData")) {
            (Some(certificate), Some(key)) => {
                Some(Identity { certificate: certificate.into(), key: key.into() })
            }
            _ => None,
        };
        let authorization = stated("token").map(bearer).transpose()?;
        if authorization.is_none() && identity.is_none() {
            return Err(format!(
                "`{program}` printed no ExecCredential with a token, or a certificate and its key"
            ));
        }
        let expiry = stated("expirationTimestamp").and_then(|it| it.parse().ok());
        Ok((Credentials { authorization, identity }, expiry))
    }

    fn command(&self) -> Result<Command, String> {
        // A plugin that needs the terminal gets its turn before the screen opens.
        let screen_is_open = crossterm::terminal::is_raw_mode_enabled().unwrap_or(false);
        let is_hidden = screen_is_open || (self.is_behind_screen && !self.needs_terminal());
        let is_interactive = !is_hidden
            && io::stdin().is_terminal()
            && self.config.interactive_mode != Some(ExecInteractiveMode::Never);
        if self.needs_terminal() && !is_interactive {
            let lack = if is_hidden { "this screen has it" } else { "standard input is none" };
            let program = &self.program;
            return Err(format!(
                "`{program}` needs a terminal (interactiveMode: Always), but {lack}"
            ));
        }

        let mut request = json!({
            "apiVersion": self.config.api_version,
            "kind": "ExecCredential",
            "spec": {"interactive": is_interactive},
        });
        if let Some(cluster) = &self.cluster {
            request["spec"]["cluster"] = cluster.clone();
        }
        let mut command = Command::new(&self.program);
        command.args(self.config.args.iter().flatten());
        for variable in self.config.env.iter().flatten() {
            if let Some(name) = variable.get("name") {
                command.env(name, variable.get("value").map_or("", String::as_str));
            }
        }
        command.env("KUBERNETES_EXEC_INFO", request.to_string());
        command.stdin(if is_interactive { Stdio::inherit() } else { Stdio::null() });
        // Even one that asks nothing may print an address to visit.
        command.stderr(if is_hidden { Stdio::piped() } else { Stdio::inherit() });
        Ok(command)
    }

    fn cannot_start(&self, error: &io::Error) -> String {
        let plugin = format!("the credential plugin `{}`", self.program);
        if error.kind() != io::ErrorKind::NotFound {
            return format!("{plugin} cannot be run: {error}");
        }
        let Some(hint) = &self.config.install_hint else {
            return format!("{plugin} is not installed");
        };
        let words: Vec<_> = hint.split_whitespace().collect();
        format!("{plugin} is not installed. {}", words.join(" "))
    }
}

fn describe(context: &Context, transport: &Transport) -> Value {
    let cluster = &context.cluster;
    let mut described = json!({
        "server": cluster.server,
        "tls-server-name": cluster.tls_server_name,
        "insecure-skip-tls-verify": cluster.insecure_skip_tls_verify,
        "certificate-authority-data": transport.authority.as_ref().map(|it| BASE64_STANDARD.encode(it)),
        "proxy-url": cluster.proxy_url,
        "disable-compression": cluster.disable_compression,
    });
    remove_unset(&mut described);
    described["config"] = context.plugin_extension.clone();
    described
}
