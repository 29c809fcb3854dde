//! Hands a text to the user's editor.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use crate::preview::session::Sheet;
use crate::tty;
use crate::value::{Input, ReadError};

/// Returns the text as the editor left it. A text that has no file is edited in a temporary one.
pub fn edit(sheet: &Sheet, line: Option<usize>) -> Result<Input, ReadError> {
    let failed = |error: io::Error| sheet.input.error(format!("not edited: {error}"));
    if let Some(file) = &sheet.file {
        run_editor(file, line).map_err(failed)?;
        return Input::read(file);
    }
    let mut builder = tempfile::Builder::new();
    let mut copy = builder.prefix("fieldguide-").suffix(".yaml").tempfile().map_err(failed)?;
    copy.write_all(sheet.input.text.as_bytes()).map_err(failed)?;
    let copy = copy.into_temp_path();
    run_editor(&copy, line).map_err(failed)?;
    let name = sheet.input.name.clone();
    Input::read(&copy).map(|input| Input { name, ..input })
}

/// The arguments that open a file at a line. Most editors take vi's.
fn at_line(program: &str, file: OsString, line: Option<usize>) -> Vec<OsString> {
    let Some(line) = line else { return vec![file] };
    let mut suffixed = file.clone();
    suffixed.push(format!(":{line}"));
    match Path::new(program).file_stem().and_then(|it| it.to_str()).unwrap_or_default() {
        "code" | "code-insiders" | "codium" | "cursor" => vec!["--goto".into(), suffixed],
        "hx" | "helix" | "subl" | "zed" => vec![suffixed],
        "notepad" => vec![file],
        _ => vec![format!("+{line}").into(), file],
    }
}

fn run_editor(file: &Path, line: Option<usize>) -> io::Result<()> {
    let setting = |name| std::env::var(name).ok().filter(|value: &String| !value.trim().is_empty());
    let fallback = if cfg!(windows) { "notepad" } else { "vi" };
    let editor = setting("EDITOR").or_else(|| setting("VISUAL")).unwrap_or(fallback.into());
    let words = shlex::split(&editor).unwrap_or_default();
    let failed = |cause: String| io::Error::other(format!("$EDITOR ({editor}) {cause}"));
    let (program, arguments) = words.split_first().ok_or_else(|| failed("is no command".into()))?;
    let mut command = Command::new(program);
    // The path is absolute so that no name can pass for a flag.
    command.args(arguments).args(at_line(program, std::path::absolute(file)?.into(), line));
    if cfg!(unix) {
        command.stdin(tty::open()?).stdout(tty::open()?);
    }
    match command.status().map_err(|error| failed(format!("did not start: {error}")))? {
        status if status.success() => Ok(()),
        status => Err(failed(format!("ended with {status}"))),
    }
}
