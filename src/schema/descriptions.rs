//! The Kubernetes authors' descriptions, as `build/descriptions.rs` packed them.

use super::model::Descriptions;

static INDEX: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptions.index"));
static TEXT: &str = include_str!(concat!(env!("OUT_DIR"), "/descriptions.text"));

/// The release that they were written for.
pub const RELEASE: &str = env!("DESCRIBED_RELEASE");

pub fn find<'d>(ty: &str, field: Option<&str>) -> Option<&'d str> {
    Descriptions { index: INDEX, text: TEXT }.find(ty, field)
}
