//! Search as you type.

use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use tui_input::Input;

use super::Screen;
use crate::query::search::{Hit, LazyIndex, Within};
use crate::report::text::{self, Line, span};
use crate::report::{field, theme};
use crate::schema::{Schema, TypeId};
use crate::tui::action::{Action, Command, Effect, Motion};
use crate::tui::keymap::Scope;
use crate::tui::widgets::{self, Cursor, Detail};

const MAX_HITS: usize = 100;
const ADVICE: [&str; 4] = [
    "Ask in plain words: `docker login for a private registry`, `OOMKilled`.",
    "Type a name or a path: `liveness`, `pvc storageclass`. Or paste an error.",
    "",
    "Filters: `is:atomic`, `is:set`, `is:map`, `is:required`, `is:immutable`, `is:deprecated`, `is:differs`, \
     `type:Probe`, `since:1.33`.",
];

pub struct Search {
    schema: Arc<Schema>,
    index: LazyIndex,
    within: Within,
    input: Input,
    /// The kind that was selected, and whether only that is searched.
    kind: Option<TypeId>,
    is_limited: bool,
    complaint: Option<String>,
    /// The query that `hits` answers. Keys that arrive together cost one search.
    searched: String,
    hits: Vec<Hit>,
    cursor: Cursor,
    /// While the places of one field are listed: the hits to go back to.
    all_hits: Option<(Vec<Hit>, Cursor)>,
    detail: Detail,
}

impl Search {
    pub fn new(index: LazyIndex, within: Within, kind: Option<TypeId>) -> Self {
        Self {
            schema: Arc::clone(&index.schema),
            index,
            within,
            input: Input::default(),
            kind,
            is_limited: false,
            complaint: None,
            searched: String::new(),
            hits: Vec::new(),
            cursor: Cursor::default(),
            all_hits: None,
            detail: Detail::default(),
        }
    }

    fn within(&self) -> Within {
        self.kind.filter(|_| self.is_limited).map_or(self.within, Within::Only)
    }

    fn catch_up(&mut self) {
        if self.searched != self.input.value() {
            self.search();
        }
    }

    fn search(&mut self) {
        self.searched = self.input.value().into();
        let found = self.index.get().search(&self.schema, &self.searched, self.within(), MAX_HITS);
        self.complaint = found.as_ref().err().map(ToString::to_string);
        (self.hits, self.cursor.selected, self.all_hits) = (found.unwrap_or_default(), 0, None);
    }

    fn hit(&self) -> Option<&Hit> {
        self.hits.get(self.cursor.selected)
    }

    fn toggle_places(&mut self) -> Effect {
        match (self.all_hits.take(), self.hit()) {
            (Some(all), _) => (self.hits, self.cursor) = all,
            (None, Some(hit)) if hit.elsewhere > 0 => {
                let places = self.index.get().places(&self.schema, &self.searched, hit);
                self.all_hits =
                    Some((std::mem::replace(&mut self.hits, places), self.cursor.clone()));
                self.cursor.selected = 0;
            }
            (None, Some(_)) => return Effect::say("It occurs only here."),
            (None, None) => {}
        }
        Effect::None
    }

    fn choose(&self) -> Effect {
        self.hit().map_or(Effect::None, |hit| Effect::LeaveAt(hit.place.clone()))
    }

    fn row(&self, hit: &Hit, width: usize) -> Line {
        let version = self.schema.api_version(hit.place.root);
        let aside = match hit.elsewhere {
            0 if hit.place.fields.is_empty() || self.all_hits.is_some() => {
                version.unwrap_or("type".into())
            }
            0 => String::new(),
            others => format!("+{}", text::count(others, "place")),
        };
        let aside = text::clip(text::line(format!(" {aside}"), theme::FAINT), width / 3);
        let room = width.saturating_sub(aside.width());
        // The path gives up its middle, so that what matched is in view.
        let why = hit.why(&self.schema).map(|it| span(format!("  {it}"), theme::FAINT));
        let mut path = field::hit(
            &self.schema,
            hit,
            room - why.as_ref().map_or(0, |it| it.width().min(room * 2 / 5)),
        );
        path.extend(why);
        [text::cell(path, room), aside.spans].concat().into()
    }

    fn draw_prompt(&self, frame: &mut Frame, area: Rect) {
        let tally = match (self.hits.len(), &self.all_hits) {
            _ if self.searched.is_empty() => String::new(),
            (places, Some(_)) => text::count(places, "place"),
            (MAX_HITS, None) => format!("best {MAX_HITS}"),
            (hits, None) => text::count(hits, "hit"),
        };
        let prompt = match self.within() {
            Within::All => "/ ".into(),
            Within::Preferring(root) => format!("{} first / ", self.schema.root_name(root)),
            Within::Only(root) => format!("in {} / ", self.schema.root_name(root)),
        };
        let prompt = text::line(prompt, theme::HEADING);
        let widths = [
            Constraint::Length(prompt.width() as u16),
            Constraint::Fill(1),
            Constraint::Length(tally.len() as u16),
        ];
        let [left, typed, right] = Layout::horizontal(widths).areas(area);
        widgets::lines(frame, left, [prompt]);
        widgets::lines(frame, right, [text::line(tally, theme::FAINT)]);
        widgets::input(frame, typed, &self.input);
    }
}

impl Screen for Search {
    fn name(&self) -> &'static str {
        "Search"
    }

    fn scope(&self) -> Scope {
        Scope::Search
    }

    fn act(&mut self, action: Action) -> Effect {
        if let Action::Type(request) = action {
            self.input.handle(request);
            return Effect::None;
        }
        // Only a key that acts on the hits waits for the index.
        if self.index.is_ready()
            || !matches!(
                action,
                Action::Do(Command::Leave)
                    | Action::Replied(_)
                    | Action::Changed(_)
                    | Action::Woken
            )
        {
            self.catch_up();
        }
        match action {
            Action::Do(Command::Move(motion)) => self.cursor.go(motion, self.hits.len()),
            Action::Do(Command::ThisKind) => {
                self.is_limited ^= true;
                self.search();
            }
            Action::Do(Command::Choose) => return self.choose(),
            Action::Do(Command::OtherPlaces) => return self.toggle_places(),
            Action::Do(Command::Leave) if self.all_hits.is_some() => return self.toggle_places(),
            Action::Do(Command::Leave) => return Effect::Leave,
            Action::Do(Command::ScrollDetailDown) => self.detail.pager.go(Motion::PageDown),
            Action::Do(Command::ScrollDetailUp) => self.detail.pager.go(Motion::PageUp),
            Action::Wheel(at, lines) if self.detail.pager.contains(at) => {
                self.detail.pager.shift(lines)
            }
            Action::Wheel(_, lines) => self.cursor.shift(lines, self.hits.len()),
            Action::Click(at) => match self.cursor.row_at(at, self.hits.len()) {
                Some(index) if index == self.cursor.selected => return self.choose(),
                index => self.cursor.selected = index.unwrap_or(self.cursor.selected),
            },
            _ => {}
        }
        Effect::None
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect) {
        if self.index.is_ready() {
            self.catch_up();
        }
        let [left, detail] = widgets::list_and_detail(area, 56);
        let rows = [Constraint::Length(3), Constraint::Fill(1)];
        let [prompt, list] = widgets::split(left, Layout::vertical(rows));
        widgets::borders(frame, &[prompt, list, detail]);
        self.draw_prompt(frame, widgets::inside(prompt));
        let mut cursor = self.cursor.clone();
        cursor.draw(frame, list, self.hits.len(), true, |index, width| {
            self.row(&self.hits[index], width)
        });
        self.cursor = cursor;
        if let Some(hit) = self.hits.get(self.cursor.selected) {
            let label = || span("MATCH    ", theme::HEADING);
            let why = hit.why(&self.schema).map(|it| {
                text::wrap(label(), &it, theme::RULE, widgets::inside(detail).width.into())
            });
            return self.detail.draw_between(
                frame,
                detail,
                (&self.schema, &hit.place),
                [why.unwrap_or_default(), Vec::new()],
            );
        }
        let advice: &[&str] = match (&self.complaint, self.input.value().trim()) {
            (Some(complaint), _) => &[complaint],
            (None, "") => &ADVICE,
            _ if !self.index.is_ready() => &["Indexing…"],
            _ => &["Nothing matches. Try other words, or the start of a name."],
        };
        let inside = widgets::inside(list);
        let wrap = |it: &&str| text::paragraph(it, theme::FAINT, inside.width.into());
        widgets::lines(frame, inside, advice.iter().flat_map(wrap));
    }

    fn hints(&self) -> Vec<(Command, &'static str)> {
        super::applicable([
            (self.hit().is_some(), Command::Choose, "reveal"),
            (self.hits.len() > 1, Command::Move(Motion::Down), "next"),
            (self.hit().is_some_and(|hit| hit.elsewhere > 0), Command::OtherPlaces, "other places"),
            (self.all_hits.is_some(), Command::OtherPlaces, "all hits"),
            (true, Command::Leave, "back"),
            (
                self.kind.is_some(),
                Command::ThisKind,
                if self.is_limited { "all kinds" } else { "this kind" },
            ),
            (self.hit().is_some(), Command::ScrollDetailDown, "scroll details"),
        ])
    }
}
