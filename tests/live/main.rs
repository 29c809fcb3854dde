//! Holds fieldguide against a real kube-apiserver, which each test starts for itself.
//!
//!     export K8S_BIN=$(.ci/install-server)
//!     cargo test --test live -- --ignored
#![cfg(unix)]

mod clipboard;
mod cluster;
mod graph;
mod previews;
mod server;
mod snippets;
#[path = "../support/mod.rs"]
mod support;
