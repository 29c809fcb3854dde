//! The controlling terminal, which stays within reach when stdin and stdout are redirected.

use std::fs::File;
use std::io;
use std::sync::OnceLock;

/// What the user has said that their terminal should be sent.
#[derive(Clone, Copy)]
pub struct Preferences {
    /// `None` leaves it to `NO_COLOR`.
    pub color: Option<bool>,
    pub ascii: bool,
}

static PREFERENCES: OnceLock<Preferences> = OnceLock::new();

/// Fails if the process has no controlling terminal.
pub fn open() -> io::Result<File> {
    let name = if cfg!(windows) { "CONOUT$" } else { "/dev/tty" };
    File::options().read(true).write(true).open(name)
}

/// They hold for the rest of the process.
pub fn prefer(preferences: Preferences) {
    PREFERENCES.get_or_init(|| preferences);
}

pub fn wants_color(is_terminal: bool) -> bool {
    let by_default = || is_terminal && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    PREFERENCES.get().and_then(|it| it.color).unwrap_or_else(by_default)
}

pub fn is_ascii() -> bool {
    PREFERENCES.get().is_some_and(|it| it.ascii)
}
