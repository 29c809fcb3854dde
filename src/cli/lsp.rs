//! `fieldguide lsp`.

use super::args::Common;
use super::{Answer, Failure, Interactive, is_stdin, loading};

#[derive(clap::Args)]
pub struct Arguments {
    /// Many editors pass this. There is no other way
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(common: &Common) -> Result<Answer, Failure> {
    if common.schema.iter().chain(&common.admission).any(|file| is_stdin(file)) {
        return Err(Failure::usage("the editor speaks on stdin, so no file can be `-`"));
    }
    Ok(Answer::Open(Interactive::Editor(loading::source(common, true, true)?.into())))
}
