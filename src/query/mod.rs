//! Questions to a schema, answered as plain data.

pub mod cel_rules;
pub mod compare;
pub mod comparison;
mod descendants;
pub mod describe;
pub mod draft;
pub mod everyday;
mod examples;
pub mod folder;
pub mod location;
pub mod manifest;
pub mod placeholder;
pub mod repository;
pub mod search;
pub mod snippet;
#[cfg(test)]
mod tests;
pub mod upgrade;
pub mod used_by;
pub mod validate;
pub mod worked_example;
