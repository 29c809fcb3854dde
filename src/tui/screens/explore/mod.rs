//! The tree of groups, kinds and fields, beside the details of the selected row.

mod drafting;
mod marking;
mod outline;
mod swap;
mod view;

use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::Rect;

use self::outline::{Item, Outline, Row, View};
use super::Screen;
use crate::preview::remote::Draft;
use crate::query::describe::Facts;
use crate::query::manifest::Manifest;
use crate::query::search::Within;
use crate::query::worked_example::worked_example;
use crate::query::{draft, used_by};
use crate::report::text;
use crate::report::{field, theme};
use crate::schema::{Kind, Node, Place, Schema};
use crate::tui::action::{Action, Choices, Command, Effect, Motion, Unsaved};
use crate::tui::keymap::Scope;
use crate::tui::widgets::{Cursor, Detail, Pager};

/// A row to come back to.
type Bookmark = (View, Item);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Pane {
    Tree,
    Details,
    Snippet,
}

pub struct Explore {
    schema: Arc<Schema>,
    outline: Outline,
    cursor: Cursor,
    detail: Detail,
    focus: Pane,
    draft: draft::Draft,
    /// The draft as it reads, with its problems.
    snippet: Option<Manifest>,
    draft_pager: Pager,
    back: Vec<Bookmark>,
    forward: Vec<Bookmark>,
    /// It was opened from another screen, to which Esc goes back.
    is_visit: bool,
}

impl Explore {
    pub fn new(schema: Arc<Schema>, place: Option<Place>, is_visit: bool) -> Self {
        let mut screen = Self {
            outline: Outline::new(&schema),
            schema,
            cursor: Cursor::default(),
            detail: Detail::default(),
            focus: Pane::Tree,
            draft: draft::Draft::default(),
            snippet: None,
            draft_pager: Pager::default(),
            back: Vec::new(),
            forward: Vec::new(),
            is_visit,
        };
        match place {
            Some(place) => {
                screen.show((screen.outline.home(&screen.schema, place.root), Item::Place(place)))
            }
            None if screen.outline.view == View::Everyday => {
                screen.cursor.selected =
                    screen.outline.rows.iter().position(|it| it.depth > 0).unwrap_or(0)
            }
            None => {}
        }
        screen
    }

    fn row(&self) -> Option<&Row> {
        self.outline.rows.get(self.cursor.selected)
    }

    fn facts(&self) -> Option<Facts<'_>> {
        match &self.row()?.item {
            Item::Place(place) => Some(Facts::at(&self.schema, place.clone())),
            Item::Group(_) => None,
        }
    }

    fn bookmark(&self) -> Option<Bookmark> {
        Some((self.outline.view, self.row()?.item.clone()))
    }

    fn show(&mut self, (view, item): Bookmark) {
        self.outline.switch(&self.schema, view);
        self.cursor.jump(self.outline.reveal(&self.schema, &item).unwrap_or(0));
        self.focus = Pane::Tree;
    }

    /// Goes somewhere from which Back returns.
    fn jump(&mut self, to: Bookmark) {
        self.back.extend(self.bookmark());
        self.forward.clear();
        self.show(to);
    }

    fn travel(&mut self, forward: bool) -> Effect {
        let here = self.bookmark();
        let (from, to) = match forward {
            true => (&mut self.forward, &mut self.back),
            false => (&mut self.back, &mut self.forward),
        };
        let Some(there) = from.pop() else {
            return Effect::say(if forward {
                "Nothing to go forward to."
            } else {
                "Nothing to go back to."
            });
        };
        to.extend(here);
        self.show(there);
        Effect::None
    }

    fn set_open(&mut self, open: bool) {
        let index = self.cursor.selected;
        self.outline.set_open(&self.schema, index, open);
        self.cursor.show_below(self.outline.descendants(index));
    }

    fn definition(&self) -> Option<Place> {
        let facts = self.facts().filter(|facts| facts.field.is_some())?;
        facts.node.definition().map(Place::root)
    }

    /// The selected place in the kind's next version, as far as that has it.
    fn in_next_version(&self) -> Option<Place> {
        let place = self.facts()?.place;
        let versions = self.schema.versions(self.schema.kind_of(place.root)?);
        let mut later = versions.iter().cycle().skip_while(|it| it.ty != place.root);
        let next = later.nth(1).filter(|next| next.ty != place.root)?;
        Some(self.schema.closest_place(next.ty, &place.fields))
    }

    fn next_version(&mut self) -> Effect {
        let Some((facts, place)) = self.facts().zip(self.in_next_version()) else {
            return Effect::say("Only a kind with several API versions can switch.");
        };
        let mut version = self.schema.api_version(place.root).unwrap_or_default();
        let standing = self.schema.kind_of(place.root).and_then(field::standing);
        version.extend(standing.map(|it| format!(" ({it})")));
        let message = match facts.place.fields.get(place.fields.len()) {
            Some(missing) => format!("Now in {version}, which has no `{missing}` here."),
            None => format!("Now in {version}."),
        };
        let was_open = self.row().is_some_and(|row| row.is_open == Some(true));
        self.jump((self.outline.view, Item::Place(place)));
        self.outline.set_open(&self.schema, self.cursor.selected, was_open);
        Effect::Say(message)
    }

    fn switch_view(&mut self, command: Command) -> Effect {
        let view = match self.outline.view {
            _ if !Outline::has_kinds(&self.schema) => {
                return Effect::say("This schema has types, but no kinds.");
            }
            View::Everyday | View::Kinds if command == Command::SwitchView => View::Types,
            View::Everyday => View::Kinds,
            View::Types if command == Command::AllKinds => View::Kinds,
            View::Kinds | View::Types => Outline::first_view(&self.schema),
        };
        let item = self.row().map_or(Item::Group(String::new()), |row| row.item.clone());
        self.jump((view, item));
        Effect::None
    }

    fn used_by(&self) -> Effect {
        let Some(ty) = self.facts().and_then(|facts| facts.node.definition()) else {
            return Effect::say("Select a type, or a field whose type has a name.");
        };
        let option = |place: Place| {
            let whose = self.schema.api_version(place.root).unwrap_or("type".into());
            let line = [
                text::line(self.schema.path(&place), theme::PLAIN),
                text::line(format!("  {whose}"), theme::FAINT),
            ];
            (line.into_iter().flatten().collect(), Action::Reveal(place))
        };
        let options: Vec<_> = used_by::places(&self.schema, ty).into_iter().map(option).collect();
        let name = self.schema.root_name(ty);
        match options.is_empty() {
            true => Effect::Say(format!("No field is a {name}.")),
            false => Effect::Offer(Choices::new(format!("{name} is used by"), options)),
        }
    }

    /// The selected kind, if a server keeps objects of it.
    fn served_kind(&self) -> Option<&Kind> {
        self.schema.kind_of(self.facts()?.place.root).filter(|kind| kind.resource.is_some())
    }

    fn is_on_list(&self) -> bool {
        self.facts().is_some_and(|facts| facts.node.layers().any(Node::is_list))
    }

    fn command(&mut self, command: Command) -> Effect {
        let is_open = self.row().and_then(|row| row.is_open);
        let count = self.outline.rows.len();
        match command {
            Command::Move(motion) if self.focus == Pane::Details => self.detail.pager.go(motion),
            Command::Move(motion) if self.focus == Pane::Snippet => self.draft_pager.go(motion),
            Command::Move(motion) => self.cursor.go(motion, count),
            Command::Leave | Command::Close if self.focus != Pane::Tree => self.focus = Pane::Tree,
            Command::Leave => return Effect::Leave,
            Command::Open if is_open == Some(true) => self.cursor.go(Motion::Down, count),
            Command::Close if is_open != Some(true) => {
                self.cursor.selected =
                    self.outline.parent(self.cursor.selected).unwrap_or(self.cursor.selected);
            }
            Command::Open | Command::Close | Command::Choose => {
                self.set_open(is_open == Some(false))
            }
            Command::NextPane => {
                self.focus = match self.focus {
                    Pane::Tree => Pane::Details,
                    Pane::Details if self.snippet.is_some() => Pane::Snippet,
                    _ => Pane::Tree,
                }
            }
            Command::ScrollDetailDown if !self.draft.is_empty() => {
                self.draft_pager.go(Motion::HalfPageDown)
            }
            Command::ScrollDetailUp if !self.draft.is_empty() => {
                self.draft_pager.go(Motion::HalfPageUp)
            }
            Command::ScrollDetailDown => self.detail.pager.go(Motion::HalfPageDown),
            Command::ScrollDetailUp => self.detail.pager.go(Motion::HalfPageUp),
            Command::Search => {
                let drafted = self.draft.root().map(Within::Preferring);
                let selected = self.facts().map(|it| it.place.root);
                return Effect::Search(
                    Arc::clone(&self.schema),
                    drafted.unwrap_or_default(),
                    selected,
                );
            }
            Command::Copy
            | Command::Edit
            | Command::SetName
            | Command::Complete
            | Command::Comments
            | Command::ClearMarks
            | Command::Save
            | Command::Print
            | Command::Preview => return self.draft_command(command),
            Command::Mark
            | Command::SetValue
            | Command::NewItem
            | Command::NextItem
            | Command::PreviousItem
            | Command::RemoveMark => return self.mark_command(command),
            Command::ToggleCel => self.detail.toggle_cel(),
            Command::UsedBy => return self.used_by(),
            Command::Compare => {
                return Effect::OfferComparisons(
                    Arc::clone(&self.schema),
                    self.facts().map(|it| it.place),
                );
            }
            Command::Merge => {
                let example = self.facts().and_then(|it| worked_example(&self.schema, &it.place));
                return example.map_or(Effect::Samples, |story| {
                    Effect::Play(Arc::clone(&self.schema), story)
                });
            }
            Command::Samples => return Effect::Samples,
            Command::PickLive => match self.served_kind() {
                Some(kind) => return Effect::Pick(Draft::of_kind(kind)),
                None => return Effect::say("Select a kind that has objects."),
            },
            Command::Definition => match self.definition() {
                Some(place) => self.jump((View::Types, Item::Place(place))),
                None => return Effect::say("Select a field whose type has a name."),
            },
            Command::Back => return self.travel(false),
            Command::Forward => return self.travel(true),
            Command::NextVersion => return self.next_version(),
            Command::SwitchView | Command::AllKinds => return self.switch_view(command),
            _ => {}
        }
        Effect::None
    }
}

impl Screen for Explore {
    fn name(&self) -> &'static str {
        match self.outline.view {
            View::Everyday => "Kinds",
            View::Kinds => "Kinds by API group",
            View::Types => "All types",
        }
    }

    fn scope(&self) -> Scope {
        Scope::Tree
    }

    fn subject(&self) -> Option<String> {
        Some(self.schema.title.clone())
    }

    fn snippet(&self) -> Option<String> {
        let mut draft = self.current_draft()?;
        draft.is_complete |= self.draft.is_empty();
        Some(draft.yaml(&self.schema))
    }

    fn unsaved(&self) -> Option<Unsaved> {
        (!self.draft.is_empty()).then(|| self.as_unsaved(&self.draft))
    }

    fn act(&mut self, action: Action) -> Effect {
        let count = self.outline.rows.len();
        match action {
            Action::Do(command) => return self.command(command),
            Action::TypedValue(typed) => return self.take_value(typed),
            Action::TypedName(name) => return self.take_name(name),
            Action::RemoveMark(index) => return self.remove_mark(index),
            Action::Edited(input) => return self.take_edited(input),
            Action::Wheel(at, lines) if !self.draft.is_empty() && self.draft_pager.contains(at) => {
                self.draft_pager.shift(lines)
            }
            Action::CopyAs(destination) => return self.offer_copies(&destination),
            Action::Swap(schema) => return self.swap(schema),
            Action::Reveal(place) => {
                self.jump((self.outline.home(&self.schema, place.root), Item::Place(place)))
            }
            Action::Wheel(at, lines) if self.detail.pager.contains(at) => {
                self.detail.pager.shift(lines)
            }
            Action::Wheel(_, lines) => self.cursor.shift(lines, count),
            Action::Click(at) => {
                self.focus =
                    if self.detail.pager.contains(at) { Pane::Details } else { Pane::Tree };
                if let Some(index) = self.cursor.row_at(at, count) {
                    let on_arrow = usize::from(at.x) <= 2 * self.outline.rows[index].depth + 3;
                    if std::mem::replace(&mut self.cursor.selected, index) == index || on_arrow {
                        return self.command(Command::Choose);
                    }
                }
            }
            _ => {}
        }
        Effect::None
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        view::draw(self, frame, area);
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        let has_cel = self
            .facts()
            .is_some_and(|it| it.cel_rules().iter().any(|(_, rule)| rule.message.is_some()));
        let cel = if self.detail.shows_cel() { "hide CEL" } else { "show CEL" };
        if self.focus != Pane::Tree {
            let mut hints = vec![
                (Command::Move(Motion::Down), "scroll"),
                (
                    Command::NextPane,
                    if self.focus == Pane::Details && self.snippet.is_some() {
                        "snippet"
                    } else {
                        "tree"
                    },
                ),
                (Command::Copy, "copy"),
            ];
            hints.extend(has_cel.then_some((Command::ToggleCel, cel)));
            return hints;
        }
        let (is_place, has_marks) = (self.facts().is_some(), !self.draft.is_empty());
        let other_view = if self.outline.view == View::Types { "kinds" } else { "all types" };
        let hints = [
            (self.is_visit, Command::Leave, "back"),
            (has_marks, Command::Search, "search"),
            (has_marks, Command::NextPane, "pane"),
            (has_marks, Command::SetValue, "value"),
            (has_marks && self.list_around().is_some(), Command::NewItem, "item"),
            (has_marks && !self.draft.is_complete, Command::Complete, "complete"),
            (has_marks && self.draft.name.is_none(), Command::SetName, "name"),
            (has_marks, Command::Copy, "copy"),
            (has_marks, Command::Save, "save"),
            (has_marks, Command::Mark, "mark"),
            (has_marks, Command::Edit, "edit"),
            (has_marks, Command::RemoveMark, "unmark"),
            (has_marks, Command::Preview, "merge"),
            (has_marks, Command::ClearMarks, "clear"),
            (has_marks, Command::Comments, "comments"),
            (self.row().is_some_and(|row| row.is_open == Some(false)), Command::Open, "open"),
            (!has_marks, Command::Search, "search"),
            (
                !has_marks
                    && self.facts().is_some_and(|it| it.field.is_none())
                    && self.served_kind().is_some(),
                Command::Complete,
                "new manifest",
            ),
            (has_cel, Command::ToggleCel, cel),
            (self.outline.is_overview(), Command::AllKinds, "all kinds"),
            (self.outline.view == View::Kinds && !is_place, Command::AllKinds, "everyday kinds"),
            (is_place && !has_marks, Command::Copy, "copy"),
            (
                true,
                Command::Merge,
                if self.is_on_list() { "see it merge" } else { "merge samples" },
            ),
            (self.served_kind().is_some(), Command::PickLive, "live object"),
            (self.in_next_version().is_some(), Command::NextVersion, "version"),
            (!self.back.is_empty(), Command::Back, "back"),
            (!self.forward.is_empty(), Command::Forward, "forward"),
            (is_place && !has_marks, Command::Mark, "mark"),
            (is_place && !has_marks, Command::NextPane, "details"),
            (self.definition().is_some(), Command::Definition, "definition"),
            (is_place, Command::CopyOther, "copy as"),
            (Outline::has_kinds(&self.schema), Command::SwitchView, other_view),
            (self.definition().is_some(), Command::UsedBy, "used by"),
            (!self.is_visit, Command::SwitchSource, "release"),
            (true, Command::Compare, "compare"),
            (true, Command::Quit, "quit"),
        ];
        super::applicable(hints)
    }
}
