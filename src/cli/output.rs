//! Results go to stdout, and all else to stderr.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use crossterm::style::{ContentStyle, Print};
use crossterm::terminal::{Clear, ClearType};
use crossterm::{cursor, execute};
use ratatui::backend::IntoCrossterm;

use crate::report::text::{Line, pasteable, printable};
use crate::tty;
use crate::value::{Value, write};

/// Prose is hard to read on longer lines. It is also the width when stdout is no terminal.
const WIDEST: usize = 100;

pub struct Output {
    stdout: BufWriter<Stdout>,
    is_coloured: bool,
    pub width: usize,
}

impl Output {
    pub fn new() -> Self {
        let is_terminal = io::stdout().is_terminal();
        let size = is_terminal.then(crossterm::terminal::size).and_then(Result::ok);
        // The choice is made here, so crossterm must not make its own.
        crossterm::style::force_color_output(true);
        Self {
            stdout: BufWriter::new(io::stdout()),
            is_coloured: tty::wants_color(is_terminal),
            width: size.map_or(WIDEST, |(columns, _)| usize::from(columns).clamp(40, WIDEST)),
        }
    }

    pub fn lines(&mut self, lines: impl IntoIterator<Item = Line>) -> io::Result<()> {
        for mut line in lines {
            while line.spans.pop_if(|span| span.content.trim().is_empty()).is_some() {}
            for span in line.spans {
                let style = match self.is_coloured && !span.content.is_empty() {
                    true => span.style.into_crossterm(),
                    false => ContentStyle::new(),
                };
                write!(self.stdout, "{}", style.apply(span.content))?;
            }
            writeln!(self.stdout)?;
        }
        Ok(())
    }

    /// Text that is meant to be pasted or parsed, and so gets no style.
    pub fn text(&mut self, text: &str) -> io::Result<()> {
        text.lines().try_for_each(|line| writeln!(self.stdout, "{}", pasteable(line)))
    }

    pub fn json(&mut self, value: &Value) -> io::Result<()> {
        writeln!(self.stdout, "{}", write::pretty_json(value))
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

/// One line on stderr. If that is closed, there is nobody left to tell.
pub fn remark(label: &str, message: &str) {
    let _ = io::stderr().write_all(format!("{label}: {}\n", printable(message)).as_bytes());
}

/// Takes the place of the last such line, if stderr is a terminal. An empty text clears it.
pub fn progress(text: &str) {
    if io::stderr().is_terminal() {
        let (start, clear) = (cursor::MoveToColumn(0), Clear(ClearType::UntilNewLine));
        let _ = execute!(io::stderr(), start, Print(printable(text)), clear);
    }
}
