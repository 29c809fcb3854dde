//! A folder's manifests, beside the problems and the text of the selected file.

use std::path::PathBuf;
use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Screen;
use crate::preview::session::{Session, Sheet};
use crate::query::folder::Folder;
use crate::query::repository::File;
use crate::query::search::Within;
use crate::query::validate::{Report, Severity};
use crate::report::preview::Secrets;
use crate::report::text::{self, Line, span};
use crate::report::{manifest, theme};
use crate::schema::Schema;
use crate::tui::action::{Action, Command, Effect, Job, Merge};
use crate::tui::keymap::Scope;
use crate::tui::task::Task;
use crate::tui::widgets::{self, Cursor};

/// Of a longer file no text is shown here, since masking it would hold up the frame.
const LONGEST_SHOWN: usize = 32 << 10;

pub struct FolderView {
    schema: Arc<Schema>,
    path: PathBuf,
    /// `None` until it is read.
    folder: Option<Folder>,
    reading: Task<Folder>,
    cursor: Cursor,
}

fn sheet(file: &File) -> Sheet {
    Sheet { input: Arc::clone(&file.input), file: file.path.clone() }
}

impl FolderView {
    pub fn new(schema: Arc<Schema>, path: PathBuf) -> Self {
        let mut screen = Self {
            schema,
            path,
            folder: None,
            reading: Task::default(),
            cursor: Cursor::default(),
        };
        screen.read();
        screen
    }

    fn read(&mut self) {
        let (schema, path) = (Arc::clone(&self.schema), self.path.clone());
        self.reading.start(usize::MAX, move || Folder::read(&schema, path));
        self.take_reading();
    }

    fn take_reading(&mut self) {
        let Some(folder) = self.reading.take() else { return };
        let selected = self.selected().map(|(file, _)| &file.path);
        let same = folder.files.iter().position(|(file, _)| Some(&file.path) == selected);
        let flawed = || folder.files.iter().position(|(_, report)| !report.findings.is_empty());
        self.cursor.jump(same.or_else(flawed).unwrap_or(0));
        self.folder = Some(folder);
    }

    fn listed(&self) -> &[(File, Report)] {
        self.folder.as_ref().map_or(&[], |it| &it.files)
    }

    fn selected(&self) -> Option<&(File, Report)> {
        self.listed().get(self.cursor.selected)
    }

    fn command(&mut self, command: Command) -> Effect {
        let (here, count) = (self.cursor.selected, self.listed().len());
        match (command, self.selected()) {
            (Command::Leave, _) => return Effect::Leave,
            (Command::Search, _) => {
                return Effect::Search(Arc::clone(&self.schema), Within::All, None);
            }
            (Command::Move(motion), _) => self.cursor.go(motion, count),
            (Command::Choose, Some((file, _))) => return Effect::OpenFile(file.clone()),
            (Command::Edit, Some((file, report))) => {
                return Effect::Run(Job::Edit(
                    sheet(file),
                    report.findings.first().map(|it| it.position.line),
                ));
            }
            (Command::NextChange | Command::PreviousChange, _) => {
                let steps = (1..=count)
                    .map(|step| if command == Command::NextChange { step } else { count - step });
                match steps
                    .map(|step| (here + step) % count)
                    .find(|&it| !self.listed()[it].1.findings.is_empty())
                {
                    Some(index) => self.cursor.jump(index),
                    None => return Effect::say("No problem was found."),
                }
            }
            (Command::Merge, Some((first, _))) => {
                let whole = self
                    .listed()
                    .iter()
                    .filter(|(file, report)| !file.setting.is_partial && report.objects > 0);
                let sheets: Vec<_> = whole.map(|(file, _)| sheet(file)).collect();
                if sheets.is_empty() {
                    return Effect::say("No file here holds a whole object.");
                }
                let session = Session::new(
                    Arc::clone(&self.schema),
                    None,
                    sheet(first),
                    Default::default(),
                    Default::default(),
                );
                return Effect::PreviewLive(Merge::new(
                    session.of_deploy(sheets, None),
                    Secrets::Masked,
                ));
            }
            _ => {}
        }
        Effect::None
    }

    fn row(&self, (file, report): &(File, Report), width: usize) -> Line {
        let (sign, verdict) = match (report.count(Severity::Error), report.findings.len()) {
            (_, 0) if !report.kinds_without_schema.is_empty() => {
                (span("? ", theme::CHANGED), text::line("no schema", theme::CHANGED))
            }
            (_, 0) if file.setting.is_partial => {
                (text::spaces(2), text::line("a patch", theme::FAINT))
            }
            (_, 0) => (text::spaces(2), Line::default()),
            (0, warnings) => (
                span("! ", theme::WARNING),
                text::line(text::count(warnings, "warning"), theme::CHANGED),
            ),
            (_, problems) => {
                (span("✗ ", theme::ALARM), text::line(text::count(problems, "problem"), theme::BAD))
            }
        };
        let path = file.path.as_deref().and_then(|it| it.strip_prefix(&self.path).ok());
        let names =
            path.into_iter().flatten().map(|it| text::line(it.to_string_lossy(), theme::PLAIN));
        let (name_width, kind_width) = (width * 46 / 100, width * 33 / 100);
        let mut kind = text::line(report.first_kind.as_deref().unwrap_or_default(), theme::TYPE);
        kind.extend(
            (report.objects > 1).then(|| span(format!(" +{}", report.objects - 1), theme::FAINT)),
        );
        let name = text::trail(names.collect(), "/", name_width.saturating_sub(1));
        [vec![sign], text::cell(name, name_width), text::cell(kind, kind_width), verdict.spans]
            .concat()
            .into()
    }

    /// What could not be read, and the selected file's problems and first lines.
    fn details(&self, folder: &Folder, area: Rect) -> Vec<Line> {
        let (width, mut lines) = (usize::from(area.width), Vec::new());
        for error in &folder.rest.unread {
            lines.extend(text::wrap(
                span("✗ ", theme::ALARM),
                &error.to_string(),
                theme::PLAIN,
                width,
            ));
        }
        let Some((file, report)) = self.selected() else {
            return [lines, text::paragraph("No file here holds a manifest.", theme::FAINT, width)]
                .concat();
        };
        for finding in report.findings.iter().take(area.height.into()) {
            let label = span(
                format!("line {}: ", finding.position.line),
                manifest::style(finding.severity),
            );
            lines.extend(text::wrap(label, &finding.sentence(), theme::PLAIN, width));
        }
        lines.extend((!lines.is_empty()).then(Line::default));
        if file.input.text.len() <= LONGEST_SHOWN {
            let masked = file.input.masked();
            let shown =
                masked.as_ref().unwrap_or(&file.input.text).lines().take(area.height.into());
            lines.extend(shown.map(|line| Line::from(manifest::yaml(line))));
        }
        lines
    }
}

impl Screen for FolderView {
    fn name(&self) -> &'static str {
        "Folder"
    }

    fn scope(&self) -> Scope {
        Scope::Folder
    }

    fn subject(&self) -> Option<String> {
        Some(format!("{}, against {}", self.path.display(), self.schema.title))
    }

    fn files(&self) -> Vec<PathBuf> {
        vec![self.path.clone()]
    }

    /// Later readings hold no key up.
    fn is_busy(&self) -> bool {
        self.folder.is_none()
    }

    fn act(&mut self, action: Action) -> Effect {
        let count = self.listed().len();
        match action {
            Action::Do(command) => return self.command(command),
            Action::Reveal(place) => return Effect::Visit(Arc::clone(&self.schema), place),
            Action::Changed(path) if path == self.path => self.read(),
            Action::Edited(Err(error)) => return Effect::Say(error.to_string()),
            Action::Woken => self.take_reading(),
            Action::Cancel => return Effect::Leave,
            Action::Wheel(_, lines) => self.cursor.shift(lines, count),
            Action::Click(at) => match self.cursor.row_at(at, count) {
                Some(index) if index == self.cursor.selected => {
                    return self.command(Command::Choose);
                }
                index => self.cursor.selected = index.unwrap_or(self.cursor.selected),
            },
            _ => {}
        }
        Effect::None
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let [list, detail] = widgets::list_and_detail(area, 50);
        widgets::borders(frame, &[list, detail]);
        let Some(folder) = &self.folder else {
            return widgets::title(frame, list, text::line("Reading…", theme::FAINT));
        };
        let problems: usize = folder.files.iter().map(|(_, report)| report.findings.len()).sum();
        let mut title =
            text::line(format!("{}, ", text::count(folder.files.len(), "file")), theme::STRONG);
        title.push_span(span(
            text::count(problems, "problem"),
            if problems == 0 { theme::GOOD } else { theme::ALARM },
        ));
        title.extend(
            (!folder.rest.skipped.is_empty()).then(|| {
                span(format!("; skipped {}", manifest::skipped(&folder.rest)), theme::FAINT)
            }),
        );
        widgets::title(frame, list, title);
        let mut cursor = self.cursor.clone();
        cursor.draw(frame, list, folder.files.len(), true, |index, width| {
            self.row(&folder.files[index], width)
        });
        if let Some((file, _)) = self.selected() {
            widgets::title(frame, detail, text::line(&file.input.name, theme::STRONG));
        }
        widgets::lines(
            frame,
            widgets::inside(detail),
            self.details(folder, widgets::inside(detail)),
        );
        self.cursor = cursor;
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        let has_file = self.selected().is_some();
        super::applicable([
            (has_file, Command::Choose, "open"),
            (
                self.listed().iter().any(|(_, report)| !report.findings.is_empty()),
                Command::NextChange,
                "next problem",
            ),
            (has_file, Command::Edit, "edit"),
            (has_file, Command::Merge, "merge all"),
            (true, Command::Search, "search"),
            (true, Command::Leave, "tree"),
            (true, Command::Quit, "quit"),
        ])
    }
}
