//! The engines: structured merge, field ownership, and the patch formats.

mod error;
pub mod managed;
mod ownership;
pub mod patch;
pub mod typed;

pub use error::{Cause, Error, NoIdentity};
pub use managed::Conflict;
pub use ownership::owned_path;
