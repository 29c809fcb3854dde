//! Data as styled lines, which both the commands and the screens show.

pub mod ascii;
pub mod breaks;
pub mod compare;
pub mod contrast;
pub mod deploy;
pub mod detail;
pub mod field;
pub mod manifest;
pub mod preview;
mod prose;
pub mod reason;
pub mod text;
pub mod theme;
pub mod verdict;
