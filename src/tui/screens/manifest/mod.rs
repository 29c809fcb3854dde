//! A file of manifests or a live object, beside the details of the field under the cursor.

mod sending;
mod view;

use std::path::PathBuf;
use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Screen;
use crate::preview::session::Sheet;
use crate::query::location::Location;
use crate::query::manifest::{Manifest, Part};
use crate::query::search::Within;
use crate::query::validate::Setting;
use crate::report::preview::Secrets;
use crate::schema::{Place, Schema};
use crate::tui::action::{Action, Command, Effect, Job, Unsaved};
use crate::tui::keymap::Scope;
use crate::tui::task::{self, Task};
use crate::tui::widgets::{Cursor, Detail};
use crate::value::{Input, ReadError};

pub struct ManifestView {
    schema: Arc<Schema>,
    manifest: Manifest,
    /// The objects under the cursor.
    part: Part,
    reading: Task<Result<(Manifest, Part), ReadError>>,
    /// It has not been read yet.
    is_blank: bool,
    /// Why it could not be read the last time. The text from before stays in view.
    error: Option<ReadError>,
    /// It has no file, and the user has edited it.
    is_edited: bool,
    secrets: Secrets,
    cursor: Cursor,
    detail: Detail,
    detail_has_focus: bool,
}

/// That of the first problem, or else the first with a key.
fn first_line(manifest: &Manifest) -> usize {
    let has_key = |&index: &usize| {
        !manifest.line(index, false).starts_with('#') && manifest.line(index, false).contains(':')
    };
    let problem = manifest.report.findings.first().map(|it| it.position.line - 1);
    problem.or_else(|| (0..manifest.len()).find(has_key)).unwrap_or(0)
}

impl ManifestView {
    pub fn new(schema: Arc<Schema>, manifest: Manifest) -> Self {
        let mut screen = Self {
            schema,
            manifest,
            part: Part::default(),
            reading: Task::default(),
            is_blank: false,
            error: None,
            is_edited: false,
            secrets: Secrets::Masked,
            cursor: Cursor::default(),
            detail: Detail::default(),
            detail_has_focus: false,
        };
        screen.go_to(first_line(&screen.manifest));
        screen
    }

    /// Opens at once, and reads the text behind its frames.
    pub fn read(schema: Arc<Schema>, sheet: Sheet, setting: Setting) -> Self {
        let mut screen = Self::new(schema, Manifest::blank(&sheet));
        (screen.is_blank, screen.manifest.setting) = (true, setting);
        screen.reread(sheet.input.text.len(), || Ok(sheet));
        screen
    }

    fn reread(
        &mut self,
        bytes: usize,
        sheet: impl FnOnce() -> Result<Sheet, ReadError> + Send + 'static,
    ) {
        let (schema, setting) = (Arc::clone(&self.schema), self.manifest.setting.clone());
        let line = (!self.is_blank).then_some(self.cursor.selected);
        self.reading.start(bytes, move || {
            let (manifest, mut part) =
                (Manifest::new(&schema, sheet()?, setting)?, Part::default());
            manifest.turn_to(&schema, line.unwrap_or_else(|| first_line(&manifest)), &mut part);
            Ok((manifest, part))
        });
        self.take_reading();
    }

    fn take_reading(&mut self) {
        let Some(read) = self.reading.take() else { return };
        self.error = read.as_ref().err().cloned();
        if let Ok((manifest, part)) = read {
            let old = (
                std::mem::replace(&mut self.manifest, manifest),
                std::mem::replace(&mut self.part, part),
            );
            task::discard(old.0.sheet.input.text.len(), old);
            let line = if std::mem::take(&mut self.is_blank) {
                first_line(&self.manifest)
            } else {
                self.cursor.selected
            };
            self.go_to(line.min(self.manifest.len() - 1));
        }
    }

    fn go_to(&mut self, line: usize) {
        self.cursor.jump(line);
        self.manifest.turn_to(&self.schema, line, &mut self.part);
    }

    fn location(&self) -> Option<Location<'_>> {
        self.manifest.locate(&self.schema, &self.part, self.cursor.selected)
    }

    fn place(&self) -> Option<Place> {
        self.location()?.place()
    }

    /// To the next of these lines, going round.
    fn step(&mut self, lines: Vec<usize>, forward: bool, none: &str) -> Effect {
        let here = self.cursor.selected;
        let next = match forward {
            true => lines.iter().find(|&&line| line > here).or(lines.first()),
            false => lines.iter().rfind(|&&line| line < here).or(lines.last()),
        };
        let Some(&line) = next else { return Effect::say(none) };
        self.go_to(line);
        Effect::None
    }

    /// A field that the object sets is shown on its line, and any other in the tree.
    fn reveal(&mut self, place: Place) -> Effect {
        let line = self.manifest.line_of(&self.schema, &self.part, &place.clone().into());
        match line.filter(|_| self.schema.kind_of(place.root).is_some()) {
            Some(line) => self.go_to(line),
            None => return Effect::Visit(Arc::clone(&self.schema), place),
        }
        Effect::None
    }

    fn command(&mut self, command: Command) -> Effect {
        match command {
            Command::Move(motion) if self.detail_has_focus => self.detail.pager.go(motion),
            Command::Move(motion) => self.cursor.go(motion, self.manifest.len()),
            Command::NextPane => self.detail_has_focus ^= true,
            Command::NextChange | Command::PreviousChange => {
                let lines =
                    self.manifest.report.findings.iter().map(|it| it.position.line - 1).collect();
                return self.step(lines, command == Command::NextChange, "No problem was found.");
            }
            Command::NextObject | Command::PreviousObject => {
                return self.step(
                    self.manifest.starts().collect(),
                    command == Command::NextObject,
                    "The file is empty.",
                );
            }
            Command::Secrets => self.secrets = self.secrets.toggled(),
            Command::Choose => {
                return self
                    .place()
                    .map_or(Effect::None, |it| Effect::Visit(Arc::clone(&self.schema), it));
            }
            Command::Search => {
                let root = self.place().map(|it| it.root);
                return Effect::Search(
                    Arc::clone(&self.schema),
                    root.map(Within::Preferring).unwrap_or_default(),
                    root,
                );
            }
            Command::Edit if self.manifest.live.is_some() => return self.merge(true),
            Command::Edit => {
                return Effect::Run(Job::Edit(
                    self.manifest.sheet.clone(),
                    Some(self.cursor.selected + 1),
                ));
            }
            Command::Merge => return self.merge(false),
            Command::Copy => return self.copy(None),
            Command::Leave if self.detail_has_focus => self.detail_has_focus = false,
            Command::Leave => return Effect::Leave,
            _ => {}
        }
        Effect::None
    }
}

impl Screen for ManifestView {
    fn name(&self) -> &'static str {
        if self.manifest.live.is_some() { "Live object" } else { "Manifest" }
    }

    fn scope(&self) -> Scope {
        Scope::Manifest
    }

    fn subject(&self) -> Option<String> {
        let name = &self.manifest.sheet.input.name;
        Some(if self.manifest.live.is_some() {
            name.clone()
        } else {
            format!("{name}, against {}", self.schema.title)
        })
    }

    fn files(&self) -> Vec<PathBuf> {
        Vec::from_iter(self.manifest.sheet.file.clone())
    }

    fn is_busy(&self) -> bool {
        self.reading.is_running()
    }

    fn unsaved(&self) -> Option<Unsaved> {
        let text = self.is_edited.then(|| self.manifest.sheet.input.text.clone())?;
        Some(Unsaved { what: "edited manifest", text, file: "manifest.yaml".into() })
    }

    fn act(&mut self, action: Action) -> Effect {
        let (count, Sheet { input, file }) = (self.manifest.len(), self.manifest.sheet.clone());
        let mut effect = Effect::None;
        match action {
            Action::Do(command) => effect = self.command(command),
            Action::CopyAs(destination) => effect = self.copy(Some(&destination)),
            Action::Reveal(place) => effect = self.reveal(place),
            Action::Changed(path) if file.as_ref() == Some(&path) => {
                self.reread(input.text.len(), move || Ok(Sheet::new(Input::read(&path)?, file)));
            }
            Action::Edited(Ok(edited)) if edited.text != input.text => {
                self.is_edited = file.is_none();
                self.reread(edited.text.len(), || Ok(Sheet::new(edited, file)));
            }
            Action::Edited(Err(error)) => effect = Effect::Say(error.to_string()),
            Action::Woken => self.take_reading(),
            Action::Cancel if self.is_blank => effect = Effect::Leave,
            Action::Cancel => self.reading.cancel(),
            Action::Wheel(at, lines) if self.detail.pager.contains(at) => {
                self.detail.pager.shift(lines)
            }
            Action::Wheel(_, lines) => self.cursor.shift(lines, count),
            Action::Click(at) => {
                self.cursor.selected = self.cursor.row_at(at, count).unwrap_or(self.cursor.selected)
            }
            _ => {}
        }
        self.manifest.turn_to(&self.schema, self.cursor.selected, &mut self.part);
        effect
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        view::draw(self, frame, area);
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        let (has_place, is_live) = (self.place().is_some(), self.manifest.live.is_some());
        super::applicable([
            (!self.manifest.report.findings.is_empty(), Command::NextChange, "next problem"),
            (
                self.manifest.has_secrets(),
                Command::Secrets,
                if self.secrets == Secrets::Masked { "unmask" } else { "mask" },
            ),
            (true, Command::Edit, if is_live { "edit a copy" } else { "edit" }),
            (true, Command::Search, "search"),
            (true, Command::Merge, "merge"),
            (has_place, Command::Copy, "copy"),
            (has_place, Command::Choose, "tree"),
            (true, Command::NextPane, if self.detail_has_focus { "file" } else { "details" }),
            (has_place, Command::CopyOther, if is_live { "mend" } else { "copy as" }),
            (self.manifest.starts().nth(1).is_some(), Command::NextObject, "next document"),
            (true, Command::Leave, "back"),
            (true, Command::Quit, "quit"),
        ])
    }
}
