//! Questions to a schema, answered as plain data.

pub mod describe;
pub mod example;
mod placeholder;
pub mod search;
pub mod snippet;
#[cfg(test)]
mod tests;
pub mod used_by;
