//! Criterion benchmarks of the engines, search and drawing: `cargo bench`.

mod drawing;
mod engines;
mod search;

// The library keeps all of this private, so it is compiled once more here.
#[allow(dead_code, unused_imports, reason = "the benchmarks use only part of it")]
#[path = "../../src"]
mod library {
    pub mod clipboard;
    pub mod fieldpath;
    pub mod merge;
    pub mod query;
    pub mod report;
    pub mod schema;
    pub mod shell;
    pub mod source;
    pub mod tty;
    pub mod tui;
    pub mod value;
}

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use library::{clipboard, fieldpath, merge, query, report, schema, shell, source, tty, tui, value};

criterion_group! {
    name = parts;
    config = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    targets = engines::reading, engines::previews, search::search, drawing::frames
}
criterion_main!(parts);
