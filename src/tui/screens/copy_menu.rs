//! The forms in which something can be copied, with the selected one in full.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Screen;
use crate::preview::Mend;
use crate::query::describe::Facts;
use crate::query::draft::Draft;
use crate::query::snippet::{Format, snippet};
use crate::report::text::{self, Line};
use crate::report::theme;
use crate::schema::Schema;
use crate::shell::Destination;
use crate::tui::action::{Action, Clip, Command, Effect, Job, Motion};
use crate::tui::keymap::Scope;
use crate::tui::widgets::{self, Cursor};

const PREVIEW_LINES: u16 = 12;

/// The forms in which a snippet can be copied, YAML first, and the selected field's description.
pub fn forms(
    schema: &Schema,
    draft: &Draft,
    selected: Option<Facts>,
    destination: &Destination,
) -> Vec<Clip> {
    let formats = [
        ("YAML", Format::Yaml),
        ("path", Format::Path),
        ("JSONPath", Format::Jsonpath),
        ("kubectl explain", Format::Explain),
        ("kubectl patch", Format::Patch),
    ];
    let clip =
        |(what, format)| Some(Clip::new(what, snippet(schema, draft, format, destination).ok()?));
    let description = selected
        .and_then(|it| it.prose())
        .map(|it| Clip::new("description", it.text.replace('\t', "  ")));
    formats
        .into_iter()
        .filter_map(clip)
        .chain(description)
        .filter(|it| !it.text.is_empty())
        .collect()
}

impl From<Mend> for Clip {
    fn from(mend: Mend) -> Self {
        Self::new(format!("a command to {}", mend.deed), mend.command)
    }
}

pub struct CopyMenu {
    clips: Vec<Clip>,
    cursor: Cursor,
}

impl CopyMenu {
    pub fn new(clips: Vec<Clip>) -> Self {
        Self { clips, cursor: Cursor::default() }
    }
}

impl Screen for CopyMenu {
    fn name(&self) -> &'static str {
        "Copy as"
    }

    fn scope(&self) -> Scope {
        Scope::Menu
    }

    fn is_overlay(&self) -> bool {
        true
    }

    fn act(&mut self, action: Action) -> Effect {
        if let Action::Do(Command::ShowText) = action {
            return self
                .clips
                .get(self.cursor.selected)
                .cloned()
                .map_or(Effect::Leave, Effect::ShowText);
        }
        let copy = |index: usize| Effect::Run(Job::Copy(self.clips[index].clone()));
        self.cursor.act_as_menu(&action, self.clips.len(), copy)
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let rows = self.clips.len() as u16;
        let pane = widgets::dialog(frame, area, (80, rows + PREVIEW_LINES + 3), self.name());
        let list = Rect { height: rows + 2, ..pane }.intersection(pane);
        let clips = &self.clips;
        self.cursor.draw(frame, list, clips.len(), true, |index, _| {
            text::line(&clips[index].what, theme::PLAIN)
        });
        let inside = widgets::inside(pane);
        let below = Rect { y: inside.y + rows + 1, ..inside }.intersection(inside);
        let shown = clips.get(self.cursor.selected).map_or("", |clip| &clip.text);
        let wrap =
            |line: &str| -> Vec<Line> { text::paragraph(line, theme::CODE, below.width.into()) };
        widgets::lines(frame, below, shown.lines().flat_map(wrap));
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        vec![
            (Command::Choose, "copy"),
            (Command::Move(Motion::Down), "next"),
            (Command::ShowText, "show it, to select by hand"),
            (Command::Leave, "close"),
        ]
    }
}
