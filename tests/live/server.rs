//! A kube-apiserver and its etcd on loopback, for the length of one test.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU16, Ordering};

use tempfile::TempDir;

use crate::support::{self, Ran};

/// Below the range that the kernel hands out. A server takes three ports.
static NEXT_PORT: AtomicU16 = AtomicU16::new(21000);

pub fn kubectl() -> PathBuf {
    PathBuf::from(std::env::var_os("K8S_BIN").unwrap_or_default()).join("kubectl")
}

/// The folder with the programs of a package of conda-forge, which is installed if need be.
pub fn tool(package: &str) -> PathBuf {
    let ran =
        support::finish(Command::new(support::in_project(".ci/install-tool")).arg(package), "");
    assert_eq!(ran.status, 0, "{}", ran.err);
    ran.out.trim().into()
}

pub struct Server {
    folder: TempDir,
    pub port: u16,
    release: OnceLock<String>,
}

impl Server {
    /// `flags` go to kube-apiserver.
    pub fn start(flags: &str) -> Self {
        let is_free =
            |&port: &u16| (port..port + 3).all(|it| TcpListener::bind(("127.0.0.1", it)).is_ok());
        let mut ports = std::iter::repeat_with(|| NEXT_PORT.fetch_add(3, Ordering::SeqCst));
        let server = Self {
            folder: TempDir::new().unwrap(),
            port: ports.find(is_free).unwrap(),
            release: OnceLock::new(),
        };
        let mut start = server.script("start");
        let ran =
            support::finish(start.arg(server.port.to_string()).env("APISERVER_FLAGS", flags), "");
        assert_eq!(ran.status, 0, "is K8S_BIN set? {}", ran.err);
        server
    }

    fn script(&self, verb: &str) -> Command {
        let mut command = Command::new(support::in_project(".ci/apiserver"));
        command.arg(verb).arg(self.folder.path());
        command
    }

    pub fn stop(&self) {
        support::finish(&mut self.script("stop"), "");
    }

    /// As `--release` takes it.
    pub fn release(&self) -> &str {
        let minor = || self.kubectl("get --raw /version", "").json()["minor"].clone();
        self.release.get_or_init(|| format!("1.{}", minor().as_str().unwrap()))
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.path().join("kubeconfig")
    }

    /// The administrator's token, and the file of the authority behind the server's certificate.
    pub fn access(&self) -> (String, String) {
        let text = std::fs::read_to_string(self.kubeconfig()).unwrap();
        let kubeconfig: serde_json::Value = serde_yaml::from_str(&text).unwrap();
        let at = |path| kubeconfig.pointer(path).unwrap().as_str().unwrap().to_owned();
        (at("/users/0/user/token"), at("/clusters/0/cluster/certificate-authority"))
    }

    /// The arguments are split as a shell would.
    pub fn kubectl(&self, arguments: &str, input: &str) -> Ran {
        let mut command = Command::new(kubectl());
        command.arg("--kubeconfig").arg(self.kubeconfig());
        command.arg("--cache-dir").arg(self.folder.path().join("cache"));
        command.args(shlex::split(arguments).unwrap()).current_dir(support::in_project(""));
        support::finish(&mut command, input)
    }

    /// Installs a CRD, and waits until its kind is served.
    pub fn install(&self, file: &str) {
        for arguments in ["apply --server-side", "wait --for condition=established"] {
            // The first look may find no conditions yet, which kubectl takes for an error.
            let mut tries = (0..20).map(|_| self.kubectl(&format!("{arguments} -f '{file}'"), ""));
            assert!(tries.any(|ran| ran.status == 0), "kubectl {arguments} -f {file}");
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}
