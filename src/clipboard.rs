//! Gets text to the user's clipboard: on a desktop, over SSH, and inside tmux.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use crossterm::clipboard::CopyToClipboard;

use crate::report::text::pasteable;

/// The hidden command under which this program holds the desktop's clipboard.
pub const HOLDER_COMMAND: &str = "hold-clipboard";
/// How long a display server may take to answer. A frozen one never does.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Desktop,
    /// tmux's buffer, which tmux passes on to its terminal. By default it drops a program's OSC 52.
    Tmux,
    /// The caller has to send [`osc52`] to the terminal, which may ignore it without a word.
    Terminal,
}

impl Route {
    /// Completes "Copied YAML …".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Desktop => "to the desktop clipboard",
            Self::Tmux => "through tmux",
            Self::Terminal => "through the terminal (OSC 52)",
        }
    }
}

/// The routes that can work in this environment, best first.
fn routes(variable: impl Fn(&str) -> Option<String>) -> Vec<Route> {
    let has = |name| variable(name).is_some_and(|value| !value.is_empty());
    let is_remote = has("SSH_CONNECTION") || has("SSH_TTY");
    let has_desktop =
        cfg!(any(target_os = "macos", windows)) || has("DISPLAY") || has("WAYLAND_DISPLAY");
    let term = variable("TERM").unwrap_or_default();
    let ignores_osc52 = ["dumb", "linux", "vt100", "vt220"].contains(&term.as_str())
        || has("TMUX")
        || has("STY")
        || variable("TERM_PROGRAM").is_some_and(|it| it == "Apple_Terminal");
    let routes = [
        (Route::Desktop, has_desktop && !is_remote),
        (Route::Tmux, has("TMUX")),
        (Route::Terminal, !ignores_osc52),
        // A forwarded X display is the user's own desktop too.
        (Route::Desktop, is_remote && has("DISPLAY")),
    ];
    routes.into_iter().filter_map(|(route, works)| works.then_some(route)).collect()
}

/// Copies by the first route that works, if any does. It may block for a moment.
pub fn copy(text: &str) -> Option<Route> {
    let text = &pasteable(text);
    routes(|name| env::var(name).ok()).into_iter().find(|route| match route {
        Route::Desktop => to_desktop(text).is_ok_and(|copied| copied),
        Route::Tmux => to_tmux(text, &["-w", "-"]).or_else(|_| to_tmux(text, &["-"])).is_ok(),
        Route::Terminal => true,
    })
}

pub fn osc52(terminal: &mut impl Write, text: &str) -> io::Result<()> {
    crossterm::execute!(terminal, CopyToClipboard::to_clipboard_from(pasteable(text)))
}

fn start(command: &mut Command, text: &str) -> io::Result<std::process::Child> {
    let mut child =
        (command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null())).spawn()?;
    child.stdin.take().map(|mut input| input.write_all(text.as_bytes())).transpose()?;
    Ok(child)
}

/// `-w` came with tmux 3.2.
fn to_tmux(text: &str, arguments: &[&str]) -> io::Result<()> {
    let status = start(Command::new("tmux").arg("load-buffer").args(arguments), text)?.wait()?;
    status.success().then_some(()).ok_or_else(|| io::Error::other("tmux refused"))
}

/// On X11 the text dies with the process that set it, so a process of its own sets it, and stays.
fn to_desktop(text: &str) -> io::Result<bool> {
    let mut command = Command::new(env::current_exe()?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut holder = start(command.arg(HOLDER_COMMAND), text)?;
    let (sender, answer) = mpsc::channel();
    let output = holder.stdout.take();
    thread::spawn(move || sender.send(output.and_then(|it| BufReader::new(it).lines().next())));
    let copied = matches!(answer.recv_timeout(PATIENCE), Ok(Some(Ok(_))));
    if !copied {
        holder.kill()?;
    }
    thread::spawn(move || holder.wait());
    Ok(copied)
}

/// The holder's whole life: it copies its input, says so, and waits until something else is copied.
pub fn hold() -> io::Result<()> {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text)?;
    let mut clipboard = arboard::Clipboard::new().map_err(io::Error::other)?;
    clipboard.set_text(&text).map_err(io::Error::other)?;
    writeln!(io::stdout(), "copied")?;
    #[cfg(all(unix, not(target_os = "macos")))]
    arboard::SetExtLinux::wait(clipboard.set()).text(&text).map_err(io::Error::other)?;
    Ok(())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::Route::{Desktop, Terminal, Tmux};

    #[test]
    fn the_route_follows_where_the_user_sits() {
        for (environment, expected) in [
            ("TERM=xterm DISPLAY=:0", vec![Desktop, Terminal]),
            ("TERM=xterm SSH_TTY=x", vec![Terminal]),
            ("TERM=xterm SSH_TTY=x DISPLAY=:10", vec![Terminal, Desktop]),
            ("TERM=screen TMUX=x SSH_CONNECTION=x", vec![Tmux]),
            ("TERM=screen TMUX=x WAYLAND_DISPLAY=w", vec![Desktop, Tmux]),
            ("TERM=linux", vec![]),
        ] {
            let variable = |name: &str| {
                let mut pairs = environment.split(' ').filter_map(|pair| pair.split_once('='));
                pairs.find(|(key, _)| *key == name).map(|(_, value)| value.into())
            };
            assert_eq!(super::routes(variable), expected, "{environment}");
        }
    }
}
