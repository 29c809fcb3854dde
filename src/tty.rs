//! The controlling terminal, which stays within reach when stdin and stdout are redirected.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

static IS_ASCII: AtomicBool = AtomicBool::new(false);

/// Fails if the process has no controlling terminal.
pub fn open() -> io::Result<File> {
    let name = if cfg!(windows) { "CONOUT$" } else { "/dev/tty" };
    File::options().read(true).write(true).open(name)
}

/// The convention of no-color.org.
pub fn wants_no_color() -> bool {
    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
}

/// From now on, the terminal is taken to show nothing but ASCII.
pub fn limit_to_ascii() {
    IS_ASCII.store(true, Ordering::Relaxed);
}

pub fn is_ascii() -> bool {
    IS_ASCII.load(Ordering::Relaxed)
}
