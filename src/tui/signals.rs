//! Signals, job control and hang-ups, which only Unix has.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Signal, kill_current_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::tty;

/// Calls `end` when the process is told to end, or its terminal is gone. While an editor has the
/// terminal, Ctrl-c is meant for that.
pub fn on_end(
    is_editing: Arc<AtomicBool>,
    end: impl Fn() + Clone + Send + 'static,
) -> io::Result<()> {
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    let (terminal, hang_up) = (tty::open()?, end.clone());
    thread::spawn(move || {
        let is_for_editor =
            |signal| matches!(signal, SIGINT | SIGQUIT) && is_editing.load(Ordering::SeqCst);
        signals.forever().find(|&signal| !is_for_editor(signal));
        end();
    });
    // No SIGHUP comes if the shell ignores its own, and crossterm reads a dead terminal for ever.
    thread::spawn(move || {
        let mut watched = [PollFd::new(&terminal, PollFlags::HUP)];
        let polled = retry_on_intr(|| poll(&mut watched, None));
        if polled.is_ok() && watched[0].revents().contains(PollFlags::HUP) {
            hang_up();
        }
    });
    Ok(())
}

/// Stops the whole job, as Ctrl-z does elsewhere: a shell waits for every process of a pipeline.
pub fn suspend() {
    let _ = kill_current_process_group(Signal::TSTP);
}
