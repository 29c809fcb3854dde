//! A program on a pseudo-terminal, with the screen that a terminal would show.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::PATIENCE;

pub struct Pty {
    child: Box<dyn Child + Send + Sync>,
    pub master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    terminal: vt100::Parser,
    /// All that the program has written.
    pub written: Vec<u8>,
}

impl Pty {
    pub fn fieldguide(arguments: &str, size: (u16, u16), environment: &[(&str, &str)]) -> Self {
        Self::start(&format!("'{}' {arguments}", super::BINARY), size, environment)
    }

    /// The environment holds only `PATH`, `TERM` and what is given.
    pub fn start(
        command_line: &str,
        (cols, rows): (u16, u16),
        environment: &[(&str, &str)],
    ) -> Self {
        let pair =
            native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let words = shlex::split(command_line).unwrap().into_iter();
        let mut command = CommandBuilder::from_argv(words.map(Into::into).collect());
        command.cwd(super::in_project(""));
        command.env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap());
        command.env("TERM", "xterm-256color");
        environment.iter().for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).unwrap();
        let (sender, output) = mpsc::channel();
        let mut reader = pair.master.try_clone_reader().unwrap();
        thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(size @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..size].to_vec());
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        let terminal = vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0);
        Self { child, master: pair.master, keyboard, output, terminal, written: Vec::new() }
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.terminal.screen()
    }

    /// What the program last asked the terminal to copy.
    pub fn clipboard(&self) -> Option<String> {
        let written = String::from_utf8_lossy(&self.written);
        let (_, request) = written.rsplit_once("\u{1b}]52;")?.1.split_once(';')?;
        let (encoded, _) = request.split_once(['\u{1b}', '\u{7}'])?;
        String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()
    }

    /// Row by row.
    pub fn cells(&self) -> Vec<Vec<vt100::Cell>> {
        let (rows, columns) = self.screen().size();
        let row = |row| {
            (0..columns.get()).map(move |column| self.screen().cell(row, column).unwrap().clone())
        };
        (0..rows.get()).map(|it| row(it).collect()).collect()
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn receive(&mut self, patience: Duration) -> bool {
        let Ok(bytes) = self.output.recv_timeout(patience) else { return false };
        self.terminal.process(&bytes);
        self.written.extend(bytes);
        true
    }

    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            let more = self.receive(deadline.saturating_duration_since(Instant::now()));
            assert!(more, "never saw {what}:\n{}", self.screen().contents());
        }
        self
    }

    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |pty| pty.screen().contents().contains(text))
    }

    /// Reads on until the program has been quiet for a moment.
    pub fn settle(&mut self) {
        while self.receive(Duration::from_millis(300)) {}
    }

    /// Waits for the end of the program, and returns its exit status.
    pub fn end(&mut self) -> u32 {
        while self.receive(PATIENCE) {}
        let what = format!("the end after:\n{}", self.screen().contents());
        super::eventually(&what, || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill();
        }
    }
}
