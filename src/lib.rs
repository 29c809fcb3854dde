//! An offline terminal explorer for the Kubernetes API that shows how every change will merge.
//!
//! The interface for programs is the `fieldguide` command and its JSON output. The library's
//! only public item is [`run`].

mod cli;
mod clipboard;
mod explain;
mod fieldpath;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod lsp;
mod merge;
mod preview;
mod query;
mod report;
mod schema;
mod server;
mod shell;
mod source;
mod tty;
mod tui;
mod validation;
mod value;

use std::panic;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

/// The exit status that Rust gives a panic.
const PANICKED: i32 = 101;

static IS_INTERACTIVE: AtomicBool = AtomicBool::new(false);

/// Runs fieldguide with the process's arguments and standard streams, and returns its exit status:
/// 0 when done, 1 when the answer is no, and 2 for bad usage or input that cannot be read.
pub fn run() -> ExitCode {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !value::is_parser_panic(panic) {
            tui::restore_terminal();
            report(panic);
            // After a panic on another thread, the loop would wait for it, or draw over the shell.
            if IS_INTERACTIVE.load(Ordering::SeqCst) {
                std::process::exit(PANICKED);
            }
        }
    }));
    cli::run(|request| {
        IS_INTERACTIVE.store(true, Ordering::SeqCst);
        let ended = match request {
            cli::Interactive::Explore { source, goal, destination } => {
                tui::explore(*source, destination, |schema| goal.locate(schema))
            }
            cli::Interactive::Merge { session, loaded, destination, secrets, all_modes } => {
                Ok(tui::merge(*session, *loaded, destination, secrets, all_modes)?)
            }
            cli::Interactive::Editor(source) => {
                // It answers on, whatever one request did.
                IS_INTERACTIVE.store(false, Ordering::SeqCst);
                Ok(lsp::serve(*source)?)
            }
        };
        IS_INTERACTIVE.store(false, Ordering::SeqCst);
        ended
    })
}
