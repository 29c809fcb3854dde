//! Work that exists only on a screen: saving it, and asking before it is lost.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::App;
use crate::report::{text, theme};
use crate::tui::action::{Action, Choices, Command, Effect, Job, Replace, Request, Unsaved};
use crate::tui::screens::Screen;

#[derive(Default)]
pub struct Keeping {
    /// The texts that were saved or copied.
    kept: HashSet<String>,
    /// The name that was typed last for each sort of text.
    names: Vec<(&'static str, String)>,
    /// The file that was written last, and its text.
    written: Option<(PathBuf, String)>,
    /// The question before quitting is open, so that a second `q` answers it.
    pub is_asking: bool,
}

impl Keeping {
    pub fn keep(&mut self, text: &str) {
        self.kept.insert(text.into());
    }

    fn at_risk(&self, screens: &[Box<dyn Screen>]) -> Option<Unsaved> {
        screens.iter().rev().filter_map(|it| it.unsaved()).find(|it| !self.kept.contains(&it.text))
    }
}

/// As a shell would read `~/name`.
fn expanded(name: &Path) -> PathBuf {
    match (name.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => name.into(),
    }
}

/// Fails with `AlreadyExists` if the file holds what `replace` does not allow to be lost.
pub fn write(text: &str, name: &Path, replace: &Replace) -> io::Result<()> {
    let file = expanded(name);
    let replaces = match replace {
        Replace::Always => true,
        Replace::IfItHolds(last) => last.is_some() && fs::read_to_string(&file).ok() == *last,
    };
    let mut file = if replaces { File::create(file) } else { File::create_new(file) }?;
    file.write_all(text.as_bytes())
}

impl App {
    /// The question to ask before `command`, which is Quit or Leave, loses any work.
    pub(super) fn before_losing(&mut self, command: Command) -> Option<Effect> {
        let closed = if command == Command::Quit { 0 } else { (self.screens.len() - 1).max(1) };
        let unsaved = self.keeping.at_risk(&self.screens[closed..])?;
        let title = format!("The {} is not saved", unsaved.what);
        let discard =
            if command == Command::Quit { "Quit, and lose it" } else { "Go back, and lose it" };
        let options = [("Save it", Action::NameFile(unsaved)), (discard, Action::Discard(command))];
        let options = options.map(|(label, action)| (text::line(label, theme::PLAIN), action));
        self.keeping.is_asking = command == Command::Quit;
        Some(Effect::Offer(Choices::new(title, options.into())))
    }

    /// Quits, unless that needs a question first.
    pub fn quit(&mut self) -> Option<Job> {
        let is_answer = std::mem::take(&mut self.keeping.is_asking);
        match self.before_losing(Command::Quit) {
            Some(question) if !is_answer => self.carry_out(question),
            _ => Some(Job::Abort),
        }
    }

    pub(super) fn ask_for_name(&self, unsaved: Unsaved, complaint: Option<String>) -> Effect {
        let last = self.keeping.names.iter().rfind(|(what, _)| *what == unsaved.what);
        let text = last.map_or(&unsaved.file, |(_, name)| name).clone();
        let (title, written) =
            (format!("Save the {} as", unsaved.what), self.keeping.written.clone());
        let answer = move |name: String| {
            let last = written.clone().filter(|(file, _)| *file == name).map(|(_, text)| text);
            Action::Save(unsaved.clone(), name.into(), Replace::IfItHolds(last))
        };
        Effect::Prompt(Request { complaint, ..Request::new(title, text, answer) })
    }

    pub fn saved(&mut self, unsaved: Unsaved, file: PathBuf, outcome: io::Result<()>) {
        let name = file.display().to_string();
        self.keeping.names.push((unsaved.what, name.clone()));
        let effect = match outcome {
            Ok(()) => {
                self.keeping.keep(&unsaved.text);
                self.keeping.written = Some((file, unsaved.text));
                Effect::Say(format!("Saved as {name}."))
            }
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                let options = [
                    ("Keep it, and choose another name", Action::NameFile(unsaved.clone())),
                    ("Replace it", Action::Save(unsaved, file, Replace::Always)),
                ];
                let options =
                    options.map(|(label, action)| (text::line(label, theme::PLAIN), action));
                Effect::Offer(Choices::new(format!("{name} exists"), options.into()))
            }
            Err(error) => self.ask_for_name(unsaved, Some(format!("Not saved: {error}"))),
        };
        self.carry_out(effect);
    }
}
