//! The stack of screens, between a header and a footer. It knows no terminal.

mod choosing;
pub mod keeping;
mod sourcing;

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use tui_input::InputRequest;
use tui_input::backend::crossterm::to_input_request;

use self::keeping::Keeping;
use self::sourcing::Sourcing;
use super::action::{Action, Clip, Command, Effect, Job, Merge};
use super::keymap::{self, Scope};
use super::screens::{
    Compare, CopyMenu, Explore, FolderView, Help, ManifestView, Menu, PlainText, Prompt, Samples,
    Screen, Search, Workbench,
};
use crate::clipboard::Route;
use crate::preview::remote::Draft;
use crate::preview::session::{Session, Sheet};
use crate::query::manifest::{Manifest, Subject};
use crate::query::search::LazyIndex;
use crate::report::preview::Secrets;
use crate::report::text::{self, Line, span};
use crate::report::theme;
use crate::schema::Place;
use crate::shell::Destination;
use crate::source::Loaded;

const WHEEL_LINES: isize = 3;
/// Each letter costs as much as the line is long, so a whole file pasted by mistake would hang.
const LONGEST_PASTE: usize = 20_000;

pub struct App {
    /// Never empty: the first is the tree.
    screens: Vec<Box<dyn Screen>>,
    status: Option<String>,
    source: Sourcing,
    keeping: Keeping,
    /// That of the schema that was searched last.
    index: Option<LazyIndex>,
    destination: Destination,
    /// The merge screen that opens once its live objects have come.
    awaited: Option<Box<Merge>>,
    waiting: Vec<Event>,
}

impl App {
    pub fn new(loaded: Loaded, place: Option<Place>, destination: Destination) -> Self {
        let schema = Arc::clone(&loaded.schema);
        let screens: Vec<Box<dyn Screen>> = vec![Box::new(Explore::new(schema, place, false))];
        let mut app = Self {
            screens,
            status: None,
            source: Sourcing::new(loaded),
            keeping: Keeping::default(),
            index: None,
            destination,
            awaited: None,
            waiting: Vec::new(),
        };
        app.mention_warnings();
        app
    }

    pub fn open_subject(&mut self, subject: Subject) -> Option<Job> {
        let schema = Arc::clone(&self.source.loaded.schema);
        match subject {
            Subject::Tree(_, note) => self.status = note.or(self.status.take()),
            Subject::Manifest(manifest) => self.open(ManifestView::new(schema, *manifest)),
            Subject::Unread(sheet) => {
                self.open(ManifestView::read(schema, sheet, Default::default()))
            }
            Subject::Folder(path) => self.open(FolderView::new(schema, path)),
            Subject::Live(kind, name) => return self.pick(Draft::of_kind(&kind), Some(name)),
        }
        None
    }

    /// The files and folders that the screens follow.
    pub fn files(&self) -> Vec<PathBuf> {
        self.screens.iter().flat_map(|screen| screen.files()).collect()
    }

    /// The keys that were typed while the screen was busy, once it no longer is.
    pub fn take_waiting(&mut self) -> Vec<Event> {
        if self.is_busy() { Vec::new() } else { std::mem::take(&mut self.waiting) }
    }

    fn is_busy(&self) -> bool {
        self.awaited.is_some() || self.top().is_busy()
    }

    /// Keys wait for the work that earlier ones began, except for those that give it up.
    fn handle_while_busy(&mut self, event: Event) -> Option<Job> {
        let key = event.as_key_press_event();
        match key.and_then(|key| keymap::command(Scope::Anywhere, key)) {
            Some(Command::Leave) => {
                self.waiting.clear();
                self.status = Some("Cancelled.".into());
                self.awaited.take().is_none().then(|| self.act(Action::Cancel))?
            }
            Some(command @ (Command::Abort | Command::Suspend)) => self.act(Action::Do(command)),
            Some(Command::Quit) if self.waiting.is_empty() => self.act(Action::Do(Command::Quit)),
            _ => {
                self.waiting.push(event);
                None
            }
        }
    }

    pub fn snippet(&self) -> Option<String> {
        self.screens.iter().rev().find_map(|screen| screen.snippet())
    }

    fn open(&mut self, screen: impl Screen + 'static) {
        self.screens.push(Box::new(screen));
    }

    fn leave(&mut self) {
        self.screens.truncate((self.screens.len() - 1).max(1));
    }

    pub(super) fn top(&self) -> &dyn Screen {
        &*self.screens[self.screens.len() - 1]
    }

    pub fn wants_mouse(&self) -> bool {
        self.top().wants_mouse()
    }

    pub fn handle(&mut self, event: Event) -> Option<Job> {
        if self.is_busy() {
            return self.handle_while_busy(event);
        }
        let scope = self.top().scope();
        let action = match &event {
            Event::Key(key) if key.kind == KeyEventKind::Release => return None,
            // Esc and the key after it arrive as one when they are typed fast, or over a slow link.
            Event::Key(KeyEvent { code: code @ KeyCode::Char(_), modifiers, .. })
                if modifiers.contains(KeyModifiers::ALT) =>
            {
                self.handle(Event::Key(KeyCode::Esc.into()));
                return self
                    .handle(Event::Key(KeyEvent::new(*code, *modifiers - KeyModifiers::ALT)));
            }
            Event::Key(key) => match keymap::command(scope, *key) {
                Some(command) => Action::Do(command),
                None if scope.takes_text() => Action::Type(to_input_request(&event)?),
                None => return None,
            },
            Event::Paste(text) => {
                let job = if matches!(scope, Scope::Tree | Scope::Manifest) {
                    self.act(Action::Do(Command::Search))
                } else {
                    None
                };
                let letters = text
                    .trim()
                    .chars()
                    .take(LONGEST_PASTE)
                    .map(|c| if c.is_control() { ' ' } else { c });
                letters.for_each(|c| drop(self.act(Action::Type(InputRequest::InsertChar(c)))));
                return job;
            }
            Event::Mouse(mouse) => match (mouse.kind, Position::new(mouse.column, mouse.row)) {
                (MouseEventKind::Down(MouseButton::Left), at) => Action::Click(at),
                (MouseEventKind::ScrollDown, at) => Action::Wheel(at, WHEEL_LINES),
                (MouseEventKind::ScrollUp, at) => Action::Wheel(at, -WHEEL_LINES),
                _ => return None,
            },
            _ => return None,
        };
        self.status = None;
        self.keeping.is_asking &= matches!(action, Action::Do(Command::Quit | Command::Move(_)));
        let job = self.act(action);
        self.swap_if_due();
        job
    }

    pub fn act(&mut self, action: Action) -> Option<Job> {
        let scope = self.top().scope();
        let effect = match action {
            Action::Do(Command::Quit) => Effect::Run(Job::Quit),
            Action::Do(Command::Abort) => Effect::Run(Job::Abort),
            Action::Do(Command::SwitchSource) => self.offer_sources(),
            Action::SwitchTo(other) => self.switch_to(other),
            Action::CompareWith(other, schema, place) => self.compare_with(other, schema, place),
            Action::Do(Command::Suspend) => Effect::Run(Job::Suspend),
            Action::Do(Command::Help) if scope == Scope::Anywhere => Effect::Leave,
            Action::Do(Command::Help) => {
                self.open(Help::new(scope));
                Effect::None
            }
            Action::Do(Command::Warnings) => self.show_warnings(),
            Action::Do(Command::Reload) => self.source.reload(),
            Action::Do(Command::CopyOther) => {
                self.screens.last_mut()?.act(Action::CopyAs(self.destination.clone()))
            }
            Action::NameFile(unsaved) => self.ask_for_name(unsaved, None),
            Action::Save(unsaved, file, replace) => Effect::Run(Job::Save(unsaved, file, replace)),
            Action::Discard(Command::Quit) => Effect::Run(Job::Abort),
            Action::Discard(_) => {
                self.leave();
                Effect::None
            }
            Action::Ask(question, secrets) => return self.ask_anyway(question, secrets),
            action => self.screens.last_mut()?.act(action),
        };
        self.carry_out(effect)
    }

    /// Tells every screen, also those that are covered.
    pub fn broadcast(&mut self, action: &Action) {
        for screen in &mut self.screens {
            match screen.act(action.clone()) {
                Effect::Say(text) => self.status = Some(text),
                Effect::Unsay => self.status = None,
                _ => {}
            }
        }
    }

    pub fn carry_out(&mut self, effect: Effect) -> Option<Job> {
        if self.top().is_overlay() && !matches!(effect, Effect::None | Effect::Leave) {
            self.leave();
        }
        match effect {
            Effect::None => {}
            Effect::Say(text) => self.status = Some(text),
            Effect::Unsay => self.status = None,
            Effect::Leave if self.can_cancel() => return Some(self.cancel_load()),
            Effect::Leave => match self.before_losing(Command::Leave) {
                Some(question) => return self.carry_out(question),
                None => self.leave(),
            },
            Effect::Save(unsaved) => return self.carry_out(self.ask_for_name(unsaved, None)),
            Effect::LeaveAt(place) => {
                self.leave();
                return self.act(Action::Reveal(place));
            }
            Effect::Visit(schema, place) => self.open(Explore::new(schema, Some(place), true)),
            Effect::Search(schema, within, kind) => {
                self.index.take_if(|index| !Arc::ptr_eq(&index.schema, &schema));
                let index = self.index.get_or_insert_with(|| LazyIndex::new(schema)).clone();
                self.open(Search::new(index.clone(), within, kind));
                return (!index.is_ready()).then_some(Job::Index(index));
            }
            Effect::Offer(choices) => self.open(Menu::new(choices)),
            Effect::Prompt(request) => self.open(Prompt::new(request)),
            Effect::Answer(action) => return self.act(action),
            Effect::OfferComparisons(schema, place) => {
                return self.carry_out(self.offer_comparisons(&schema, place.as_ref()));
            }
            Effect::Compare(comparison) => self.open(Compare::new(comparison)),
            Effect::Preview(merge) => {
                let edits = merge.edits;
                self.open(Workbench::new(*merge));
                return edits.then(|| self.act(Action::Do(Command::Edit)))?;
            }
            Effect::PreviewLive(merge) => return self.fetch_for(merge),
            Effect::OpenFile(file) => {
                let (schema, sheet) = (
                    Arc::clone(&self.source.loaded.schema),
                    Sheet { input: file.input, file: file.path },
                );
                self.open(ManifestView::read(schema, sheet, file.setting));
            }
            Effect::Live(object) => {
                self.leave();
                return self.open_subject(Subject::Manifest(Manifest::of_live(object).into()));
            }
            Effect::Samples => {
                let below = self.screens.len().saturating_sub(2);
                match self.screens[below].name() == Samples::NAME {
                    true => self.leave(),
                    false => self.open(Samples::new()),
                }
            }
            Effect::Play(schema, story) => {
                let session = Session::of_story(schema, story, jiff::Timestamp::now());
                self.open(Workbench::new(*Merge::new(session, Secrets::Masked)));
            }
            Effect::OfferCopies(clips) => self.open(CopyMenu::new(clips)),
            Effect::ShowText(clip) => self.open(PlainText::new(clip.text)),
            Effect::Pick(draft) => return self.pick(draft, None),
            Effect::Merge(session) => {
                self.leave();
                self.open(Workbench::new(*Merge::new(*session, Secrets::Masked)));
            }
            Effect::Ask(question, secrets) => return self.ask(question, secrets),
            Effect::Call(errand) => return self.send(errand),
            Effect::Run(job) => return Some(job),
        }
        None
    }

    pub fn copied(&mut self, clip: Clip, route: Option<Route>) {
        self.keeping.keep(&clip.text);
        let size = text::count(clip.text.lines().count(), "line");
        self.status = Some(match route {
            Some(route @ Route::Desktop) => {
                format!("Copied {} ({size}) {}.", clip.what, route.phrase())
            }
            // Whether the terminal took it cannot be known.
            Some(route) => {
                format!("Copied {} {}. Not there? Y, then s.", clip.what, route.phrase())
            }
            None => {
                self.open(PlainText::new(clip.text));
                "No clipboard is within reach: select the text by hand. Esc goes back.".into()
            }
        });
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)];
        let [header, body, footer] = Layout::vertical(rows).areas(frame.area());
        let base = self.screens.iter().rposition(|it| !it.is_overlay()).unwrap_or(0);
        self.draw_header(frame, header, base);
        for screen in &mut self.screens[base..] {
            screen.draw(frame, body);
        }
        let width = usize::from(footer.width);
        let line = match &self.status {
            _ if self.is_busy() => {
                let key = span(
                    format!(" {}", keymap::key(Scope::Anywhere, Command::Leave)),
                    theme::HEADING,
                );
                vec![span(" Working… ", theme::ACCENT), key, span(" cancel", theme::PLAIN)].into()
            }
            Some(status) => text::line(format!(" {status}"), theme::STRONG),
            None => self.footer(width),
        };
        frame.render_widget(text::clip(line, width), footer);
    }

    fn draw_header(&self, frame: &mut Frame, area: Rect, base: usize) {
        let name = span(format!(" {} ", self.screens[base].name()), theme::HEADING);
        let subject = self.screens[..=base].iter().rev().find_map(|it| it.subject());
        let mut subject = subject.unwrap_or_default();
        let mut title = vec![span(" fieldguide ", theme::HEADING.reversed())];
        if let Some(context) = &self.destination.context {
            title.push(span(format!(" {context}"), theme::WARNING));
            // The title of the cluster's own schema begins with its name.
            subject = match subject.strip_prefix(&format!("{context} (")) {
                Some(rest) => format!("({rest}"),
                None => format!("› {subject}"),
            };
        }
        title.push(span(format!(" {subject}"), theme::PLAIN));
        let room = usize::from(area.width).saturating_sub(name.width());
        let badge = text::clip(self.source.badge(), room * 2 / 5);
        let mut spans = text::cell(title, room.saturating_sub(badge.width()));
        spans.extend(badge.spans);
        spans.push(name);
        frame.render_widget(Line::from(spans), area);
    }

    /// As many of the screen's keys as fit, and always the way to the rest.
    fn footer(&self, width: usize) -> Line {
        let scope = self.top().scope();
        let hint = |(command, label): (Command, &str)| -> Line {
            let key = span(format!(" {}", keymap::key(scope, command)), theme::HEADING);
            vec![key, span(format!(" {label} "), theme::PLAIN)].into()
        };
        let help = matches!(
            scope,
            Scope::Tree | Scope::Merge | Scope::Manifest | Scope::Folder | Scope::Compare
        )
        .then(|| hint((Command::Help, "help")));
        let room = width.saturating_sub(help.as_ref().map_or(0, Line::width));
        let mut line = Line::default();
        let cancel = self.can_cancel().then_some((Command::Leave, "cancel loading"));
        let hints = cancel.into_iter().chain(self.top().hints());
        for hint in hints.filter(|&(command, _)| self.source.allows(command)).map(hint) {
            if line.width() + hint.width() <= room {
                line.extend(hint.spans);
            }
        }
        line.extend(help.into_iter().flatten());
        line
    }
}
