//! What makes an object valid.

mod check;
pub mod constraints;
pub mod exclusive;
mod problem;
pub mod required;
mod value_rules;

pub use check::{check, value_problem};
pub use exclusive::clashes;
pub use problem::{Problem, Reason};
