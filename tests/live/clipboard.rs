//! Copying for real: through sshd, tmux and an X server, each of them the test's own.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::support::pty::Pty;
use crate::support::{self, BINARY, eventually, finish};

const FIELD: &str = "deploy.spec.strategy";
const SIZE: (u16, u16) = (100, 30);

fn snippet() -> String {
    support::run(&format!("snippet {FIELD}")).out
}

struct Daemon(Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        // Only when it is asked does Xvfb take its lock file along.
        let _ = Command::new("kill").arg(self.0.id().to_string()).status();
        let _ = self.0.wait();
    }
}

struct Ssh {
    _server: Daemon,
    folder: TempDir,
    port: u16,
}

impl Ssh {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let key = folder.path().join("key");
        let made = finish(
            Command::new("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(&key),
            "",
        );
        assert_eq!(made.status, 0, "{made:?}");
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let options = [
            format!("ListenAddress=127.0.0.1:{port}"),
            format!("AuthorizedKeysFile={}.pub", key.display()),
            "AuthenticationMethods=publickey".into(),
            "StrictModes=no".into(),
            "PidFile=none".into(),
        ];
        let mut sshd = Command::new("/usr/sbin/sshd");
        sshd.args(["-D", "-f", "/dev/null", "-h"])
            .arg(&key)
            .args(options.map(|it| format!("-o{it}")));
        let server = Daemon(sshd.spawn().unwrap());
        eventually("sshd", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        Self { _server: server, folder, port }
    }

    fn run(&self, script: &str) -> Pty {
        let (folder, port) = (self.folder.path().display(), self.port);
        let options = format!(
            "-F none -i {folder}/key -oUserKnownHostsFile={folder}/hosts -oStrictHostKeyChecking=accept-new"
        );
        let script = shlex::try_quote(script).unwrap();
        Pty::start(&format!("ssh -t -p {port} {options} 127.0.0.1 {script}"), SIZE, &[])
    }
}

/// A tmux server with no configuration.
struct Tmux(TempDir);

impl Tmux {
    fn command(&self, arguments: &str) -> String {
        format!("tmux -u -f /dev/null -S {}/socket {arguments}", self.0.path().display())
    }

    fn ask(&self, arguments: &str) -> String {
        finish(Command::new("sh").args(["-c", &self.command(arguments)]), "").out
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        self.ask("kill-server");
    }
}

fn assert_reaches_the_terminal(pty: &mut Pty, route: &str) {
    pty.wait_for("? help").press("y").wait_for(route);
    let snippet = snippet();
    pty.wait_until("the copy", |pty| pty.clipboard().as_ref() == Some(&snippet));
}

#[test]
#[ignore = "needs sshd"]
fn over_ssh_the_text_reaches_the_users_own_terminal() {
    let ssh = Ssh::start();
    assert_reaches_the_terminal(&mut ssh.run(&format!("'{BINARY}' {FIELD}")), "OSC 52");
}

#[test]
#[ignore = "needs sshd and tmux"]
fn a_default_tmux_keeps_the_text_and_passes_it_on_also_over_ssh() {
    let ssh = Ssh::start();
    for is_remote in [false, true] {
        let tmux = Tmux(tempfile::tempdir().unwrap());
        let command = tmux.command(&format!("new-session '{BINARY}' {FIELD}"));
        let mut pty = if is_remote { ssh.run(&command) } else { Pty::start(&command, SIZE, &[]) };
        assert_reaches_the_terminal(&mut pty, "through tmux");
        assert_eq!(tmux.ask("show-buffer"), snippet());
    }
}

#[test]
#[ignore = "needs sshd"]
fn a_dropped_connection_ends_the_program_even_if_no_signal_comes() {
    let ssh = Ssh::start();
    for preamble in ["", "trap '' HUP;"] {
        let record = ssh.folder.path().join("pid");
        let program = format!(r#"sh -c 'echo $$ > {}; exec "$0"' '{BINARY}'"#, record.display());
        ssh.run(&format!("{preamble} {program}; true")).wait_for("? help");
        let pid = fs::read_to_string(record).unwrap();
        // A process that has ended has no program, even before its parent has noticed.
        eventually("its end", || !Path::new("/proc").join(pid.trim()).join("exe").exists());
    }
}

#[test]
#[ignore = "needs Xvfb and xclip"]
fn on_x11_the_text_outlives_the_program() {
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-nolisten", "tcp"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = Daemon(xvfb.spawn().unwrap());
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let display = format!(":{number}");
    let mut pty = Pty::fieldguide(FIELD, SIZE, &[("DISPLAY", &display)]);
    assert_eq!(pty.wait_for("? help").press("y").wait_for("desktop clipboard").press("q").end(), 0);
    drop(pty);
    let paste = ["-display", &display, "-out", "-selection", "clipboard"];
    assert_eq!(finish(Command::new("xclip").args(paste), "").out, snippet());
}
