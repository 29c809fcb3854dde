//! A file of manifests, beside the details of the field under the cursor.

use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Screen;
use crate::query::manifest::Manifest;
use crate::report::preview::Secrets;
use crate::report::text::{self, Line};
use crate::report::{manifest, theme};
use crate::schema::{Place, Schema};
use crate::tui::action::{Action, Command, Effect};
use crate::tui::keymap::Scope;
use crate::tui::widgets::{self, Cursor, Detail};

pub struct ManifestView {
    schema: Arc<Schema>,
    manifest: Manifest,
    has_secrets: bool,
    secrets: Secrets,
    cursor: Cursor,
    detail: Detail,
    detail_has_focus: bool,
}

impl ManifestView {
    pub fn new(schema: Arc<Schema>, manifest: Manifest) -> Self {
        let mut cursor = Cursor::default();
        let first_problem = manifest.report.findings.first().map(|it| it.position.line - 1);
        cursor.jump(
            first_problem.or(manifest.lines.iter().position(|it| it.place.is_some())).unwrap_or(0),
        );
        Self {
            has_secrets: manifest.lines.iter().any(|line| line.masked.is_some()),
            schema,
            manifest,
            secrets: Secrets::Masked,
            cursor,
            detail: Detail::default(),
            detail_has_focus: false,
        }
    }

    fn place(&self) -> Option<&Place> {
        self.manifest.lines.get(self.cursor.selected)?.place.as_ref()
    }

    fn step_to_problem(&mut self, forward: bool) -> Effect {
        let mut lines: Vec<_> =
            self.manifest.report.findings.iter().map(|it| it.position.line - 1).collect();
        if !forward {
            lines.reverse();
        }
        let here = self.cursor.selected;
        let ahead = lines.iter().find(|&&line| line != here && (line > here) == forward);
        let Some(&line) = ahead.or(lines.first()) else {
            return Effect::say("No problem was found.");
        };
        self.cursor.jump(line);
        Effect::None
    }

    fn title(&self) -> Line {
        let report = &self.manifest.report;
        let mut title = match report.findings.len() {
            0 => text::line("No problems", theme::GOOD),
            problems => text::line(text::count(problems, "problem"), theme::ALARM),
        };
        let unchecked: Vec<_> = report.kinds_without_schema.iter().map(String::as_str).collect();
        title.extend((!unchecked.is_empty()).then(|| {
            text::span(format!("; no schema for {}", unchecked.join(", ")), theme::CHANGED)
        }));
        title.extend(
            report
                .unchecked
                .contains("CEL rules")
                .then(|| text::span("; CEL rules are shown, not run", theme::FAINT)),
        );
        title
    }
}

impl Screen for ManifestView {
    fn name(&self) -> &'static str {
        "Manifest"
    }

    fn scope(&self) -> Scope {
        Scope::Manifest
    }

    fn subject(&self) -> Option<String> {
        Some(format!("{}, against {}", self.manifest.name, self.schema.title))
    }

    fn act(&mut self, action: Action) -> Effect {
        let count = self.manifest.lines.len();
        match action {
            Action::Do(Command::Move(motion)) if self.detail_has_focus => {
                self.detail.pager.go(motion)
            }
            Action::Do(Command::Move(motion)) => self.cursor.go(motion, count),
            Action::Do(Command::NextPane) => self.detail_has_focus ^= true,
            Action::Do(Command::NextChange) => return self.step_to_problem(true),
            Action::Do(Command::PreviousChange) => return self.step_to_problem(false),
            Action::Do(Command::Secrets) => self.secrets = self.secrets.toggled(),
            Action::Do(Command::Choose) => {
                return self.place().map_or(Effect::None, |it| {
                    Effect::Visit(Arc::clone(&self.schema), it.clone())
                });
            }
            Action::Do(Command::Leave) => return Effect::Leave,
            Action::Wheel(at, lines) if self.detail.pager.contains(at) => {
                self.detail.pager.shift(lines)
            }
            Action::Wheel(_, lines) => self.cursor.shift(lines, count),
            Action::Click(at) => {
                self.cursor.selected = self.cursor.row_at(at, count).unwrap_or(self.cursor.selected)
            }
            _ => {}
        }
        Effect::None
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let [file, detail] =
            widgets::list_and_detail(area, if self.detail_has_focus { 22 } else { 56 });
        widgets::borders(frame, &[file, detail]);
        widgets::title(frame, file, self.title());
        let (source, secrets) = (&self.manifest, self.secrets);
        self.cursor.draw(frame, file, source.lines.len(), true, |index, _| {
            manifest::line(source, index, secrets)
        });
        let (index, inside) = (self.cursor.selected, widgets::inside(detail));
        let around = [manifest::remarks, manifest::could_set]
            .map(|part| part(source, index, inside.width.into()));
        match self.place().cloned() {
            Some(place) => self.detail.draw_between(frame, detail, (&self.schema, &place), around),
            None => widgets::lines(frame, inside, around.concat()),
        }
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        super::applicable([
            (!self.manifest.report.findings.is_empty(), Command::NextChange, "next problem"),
            (self.place().is_some(), Command::Choose, "show in the tree"),
            (true, Command::NextPane, if self.detail_has_focus { "file" } else { "details" }),
            (
                self.has_secrets,
                Command::Secrets,
                if self.secrets == Secrets::Masked { "unmask" } else { "mask" },
            ),
            (true, Command::Quit, "quit"),
        ])
    }
}
