//! Holds fieldguide against a real kube-apiserver, sshd, tmux or X server, which each test starts
//! for itself.
//!
//!     .ci/install-desktop
//!     export K8S_BIN=$(.ci/install-server)
//!     cargo test --test live -- --ignored
#![cfg(unix)]

mod certificates;
mod client;
mod clipboard;
mod cluster;
mod consumers;
mod deploys;
mod differential;
mod graph;
mod kubeconfigs;
mod oidc;
mod previews;
mod proxy;
mod server;
mod snippets;
#[path = "../support/mod.rs"]
mod support;
mod tables;
