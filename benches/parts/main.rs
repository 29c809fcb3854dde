//! Criterion benchmarks of the engines, search and drawing: `cargo bench`.

mod drawing;
mod engines;
mod search;

// The library keeps all of this private, so it is compiled once more here.
#[allow(dead_code, unused_imports, reason = "the benchmarks use only part of it")]
#[path = "../../src"]
mod library {
    pub mod clipboard;
    pub mod explain;
    pub mod fieldpath;
    pub mod merge;
    pub mod preview;
    pub mod query;
    pub mod report;
    pub mod schema;
    pub mod server;
    pub mod shell;
    pub mod source;
    pub mod tty;
    pub mod tui;
    pub mod validation;
    pub mod value;
}

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use library::{
    clipboard, explain, fieldpath, merge, preview, query, report, schema, server, shell, source,
    tty, tui, validation, value,
};

criterion_group! {
    name = parts;
    config = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    targets = engines::reading, engines::previews, engines::twice, search::search, drawing::frames
}
criterion_main!(parts);
