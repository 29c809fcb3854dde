//! Work that a screen has done behind its frames. A screen keeps one, so the latest wins.

use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver};
use std::thread;

/// Work on less text than this is done at once, which spares a frame in between.
const LONG_BYTES: usize = 64 << 10;
/// As much as the main thread has, on which the commands walk the same nested values.
pub const STACK_BYTES: usize = 8 << 20;

/// Tells the loop that a task has ended. Without a loop, every task is done at once.
pub static WAKE: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

pub struct Task<T>(Option<Receiver<T>>);

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self(None)
    }
}

pub fn is_long(bytes: usize) -> bool {
    bytes > LONG_BYTES && WAKE.get().is_some()
}

fn behind(work: impl FnOnce() + Send + 'static) {
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(work)
        .expect("the system can start a thread");
}

/// Freeing the results of work on this much text takes longer than a frame.
pub fn discard(bytes: usize, old: impl Send + 'static) {
    if is_long(bytes) {
        behind(|| drop(old));
    }
}

impl<T: Send + 'static> Task<T> {
    /// `bytes` is how much text it works on. The result of an earlier start is dropped.
    pub fn start(&mut self, bytes: usize, work: impl FnOnce() -> T + Send + 'static) {
        let (sender, receiver) = mpsc::channel();
        self.0 = Some(receiver);
        if !is_long(bytes) {
            return drop(sender.send(work()));
        }
        behind(move || {
            let _ = sender.send(work());
            WAKE.get().inspect(|wake| wake());
        });
    }

    /// The result, once.
    pub fn take(&mut self) -> Option<T> {
        let result = self.0.as_ref()?.try_recv().ok()?;
        self.0 = None;
        Some(result)
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    pub fn cancel(&mut self) {
        self.0 = None;
    }
}
