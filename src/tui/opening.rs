//! The time before there is a tree to show.

use std::io;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEventKind};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};

use super::action::Command;
use super::jobs::{Jobs, Load, Message};
use super::keymap::{self, Scope};
use super::terminal::Terminal;
use super::widgets;
use crate::report::text::{self, Line, span};
use crate::report::theme;
use crate::schema::Schema;
use crate::source::{LoadError, Loaded};

/// A source that is ready this soon needs no frame of its own, and fails without a flash.
const GRACE: Duration = Duration::from_millis(40);

pub struct Opening<T> {
    pub terminal: Terminal,
    pub loaded: Loaded,
    /// It came from the cache, and the load goes on.
    pub is_provisional: bool,
    pub located: T,
    /// The keys that were typed meanwhile. They are meant for the tree.
    pub typed: Vec<Event>,
}

/// Shows the running load until it has a schema that `locate` accepts. `None` if the user gives up.
pub fn wait<T, E: From<io::Error> + From<LoadError>>(
    jobs: &Jobs,
    locate: impl Fn(&Schema) -> Result<T, E>,
) -> Result<Option<Opening<T>>, E> {
    let first_frame = Instant::now() + GRACE;
    let (mut terminal, mut typed, mut stage) = (None::<Terminal>, Vec::new(), String::new());
    let (loaded, located, is_provisional) = loop {
        let message = match &mut terminal {
            Some(terminal) => {
                terminal.paint(false, |frame| draw(frame, &stage))?;
                Some(jobs.next())
            }
            None => jobs.next_before(first_frame),
        };
        match message {
            None => terminal = Some(super::enter(jobs)?),
            Some(Message::Load(_, Load::At(reached))) => stage = reached.to_string(),
            // The cache may be older than the kind that the user asks for.
            Some(Message::Load(_, Load::Cached(loaded))) => {
                if let Ok(located) = locate(&loaded.schema) {
                    break (loaded, located, true);
                }
            }
            Some(Message::Load(_, Load::Done(loaded))) => {
                let loaded = loaded?;
                let located = locate(&loaded.schema)?;
                break (loaded, located, false);
            }
            Some(Message::Input(events)) => {
                typed.extend(events?);
                if gives_up(&typed) {
                    return Ok(None);
                }
                jobs.read_on();
            }
            Some(Message::Terminated) => return Ok(None),
            Some(_) => {}
        }
    };
    let terminal = terminal.map_or_else(|| super::enter(jobs), Ok)?;
    Ok(Some(Opening { terminal, loaded, is_provisional, located, typed }))
}

/// After `/`, a `q` is a letter of the query.
fn gives_up(typed: &[Event]) -> bool {
    let mut scope = Scope::Tree;
    let keys = typed.iter().filter_map(Event::as_key_event);
    keys.filter(|key| key.kind != KeyEventKind::Release).any(|key| {
        let command = keymap::command(scope, key);
        let is_end = matches!(command, Some(Command::Quit | Command::Abort))
            || key.code == KeyCode::Esc && scope == Scope::Tree;
        match command {
            Some(Command::Search) => scope = Scope::Search,
            Some(Command::Choose | Command::Leave) => scope = Scope::Tree,
            _ => {}
        }
        is_end
    })
}

fn draw(frame: &mut Frame, stage: &str) {
    let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)];
    let [header, body, footer] = Layout::vertical(rows).areas(frame.area());
    widgets::lines(frame, header, [text::line(" fieldguide ", theme::HEADING.reversed())]);
    widgets::borders(frame, &[body]);
    widgets::title(frame, body, text::line("Loading", theme::STRONG));
    let inside = widgets::inside(body);
    widgets::lines(frame, inside, text::paragraph(stage, theme::PLAIN, inside.width.into()));
    let key = span(format!(" {}", keymap::key(Scope::Tree, Command::Leave)), theme::HEADING);
    widgets::lines(frame, footer, [Line::from(vec![key, span(" cancel", theme::PLAIN)])]);
}
