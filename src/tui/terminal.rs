//! Takes the terminal over, and gives it back on every way out.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use ratatui::style::Color;

use super::app::App;
use super::disputed::Disputed;
use crate::report::ascii;
use crate::tty;

/// A frame that is written in one piece does not flicker, and takes fewer packets.
const FRAME_BYTES: usize = 64 << 10;
/// crossterm asks for every move of the mouse. Clicks and the wheel are all that is needed, and
/// the rest would only fill a slow link.
const CLICKS_ONLY: &str = "\x1b[?1003l\x1b[?1002l\x1b[?1000h";

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Does nothing if the terminal is not taken, so that a panic hook can always call it.
pub fn restore() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        // After a hang-up there is no terminal left to restore.
        let _ = tty::open().and_then(|mut tty| {
            execute!(
                tty,
                DisableMouseCapture,
                DisableBracketedPaste,
                LeaveAlternateScreen,
                cursor::Show
            )
        });
        let _ = terminal::disable_raw_mode();
    }
}

pub struct Terminal {
    inner: ratatui::Terminal<CrosstermBackend<BufWriter<File>>>,
    has_mouse: bool,
    is_monochrome: bool,
    disputed: Disputed,
}

impl Terminal {
    pub fn enter() -> io::Result<Self> {
        let backend = CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, tty::open()?));
        let mut terminal = Self {
            inner: ratatui::Terminal::new(backend)?,
            has_mouse: false,
            is_monochrome: !tty::wants_color(true),
            disputed: Disputed::default(),
        };
        // crossterm's own way to obey NO_COLOR resets bold and reverse too.
        crossterm::style::force_color_output(true);
        terminal.take()?;
        Ok(terminal)
    }

    fn take(&mut self) -> io::Result<()> {
        IS_TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        self.has_mouse = false;
        // With both buffers blank, the next frame is drawn in full.
        self.inner.swap_buffers();
        self.inner.swap_buffers();
        execute!(self.writer(), EnterAlternateScreen, Clear(ClearType::All), EnableBracketedPaste)
    }

    pub fn writer(&mut self) -> &mut impl Write {
        self.inner.backend_mut()
    }

    /// Lends the terminal to another program.
    pub fn step_aside<T>(&mut self, run: impl FnOnce() -> T) -> io::Result<T> {
        restore();
        let result = run();
        self.take().map(|()| result)
    }

    pub fn draw(&mut self, app: &mut App) -> io::Result<()> {
        self.paint(app.wants_mouse(), |frame| app.draw(frame))
    }

    pub fn paint(&mut self, wants_mouse: bool, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        match (std::mem::replace(&mut self.has_mouse, wants_mouse), wants_mouse) {
            (false, true) if cfg!(windows) => execute!(self.writer(), EnableMouseCapture)?,
            (false, true) => queue!(self.writer(), EnableMouseCapture, Print(CLICKS_ONLY))?,
            (true, false) => execute!(self.writer(), DisableMouseCapture)?,
            _ => {}
        }
        let drawn = self.inner.draw(|frame| {
            draw(frame);
            self.disputed.repaint_around(frame.buffer_mut());
            for cell in frame.buffer_mut().content.iter_mut().filter(|_| self.is_monochrome) {
                cell.set_fg(Color::Reset);
            }
            // Text is ASCII already. Borders come from ratatui.
            for cell in frame.buffer_mut().content.iter_mut().filter(|_| tty::is_ascii()) {
                if let Some(sign) = cell.symbol().chars().next().and_then(ascii::stand_in) {
                    cell.set_symbol(sign);
                }
            }
        });
        drawn.map(drop)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}
