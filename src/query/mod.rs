//! Questions to a schema, answered as plain data.

pub mod cel_rules;
pub mod compare;
pub mod comparison;
mod complete;
mod descendants;
pub mod describe;
pub mod draft;
pub mod everyday;
pub mod example;
pub mod manifest;
mod placeholder;
pub mod search;
pub mod snippet;
#[cfg(test)]
mod tests;
pub mod used_by;
pub mod validate;
