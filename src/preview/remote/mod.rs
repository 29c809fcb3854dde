//! Previews with a cluster at hand: its live objects, and its own answer to a change.

mod ask;
mod differences;
mod live;
mod stored;

pub use ask::{AskError, Question, Verdict};
pub use differences::Difference;
pub use live::{Draft, fetch, fetch_for};
