//! The controlling terminal, which stays within reach when stdin and stdout are redirected.

use std::fs::File;
use std::io;

/// Fails if the process has no controlling terminal.
pub fn open() -> io::Result<File> {
    let name = if cfg!(windows) { "CONOUT$" } else { "/dev/tty" };
    File::options().read(true).write(true).open(name)
}

/// The convention of no-color.org.
pub fn wants_no_color() -> bool {
    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
}
