//! The explorer: the loop that connects the screens to the terminal and to background work.

pub mod action;
pub mod app;
mod disputed;
mod editor;
mod errand;
mod jobs;
mod keymap;
mod opening;
mod screens;
#[cfg(unix)]
mod signals;
mod task;
mod terminal;
#[cfg(test)]
mod tests;
mod widgets;

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;

use crossterm::event::Event;

pub use terminal::restore as restore_terminal;

use self::action::{Action, Effect, Job, Merge};
use self::app::{App, keeping};
use self::jobs::{Jobs, Message};
use self::opening::Opening;
use self::terminal::Terminal;
use crate::clipboard::{self, Route};
use crate::preview::session::Session;
use crate::query::manifest::Subject;
use crate::report::preview::Secrets;
use crate::schema::Schema;
use crate::shell::Destination;
use crate::source::{LoadError, Loaded, Source};

/// Opens the explorer on what `locate` finds. It ends with an error if there is nothing to open.
pub fn explore<E: From<io::Error> + From<LoadError>>(
    source: Source,
    destination: Destination,
    locate: impl Fn(&Schema) -> Result<Subject, E>,
) -> Result<(), E> {
    let mut jobs = Jobs::start()?;
    jobs.load(source)?;
    let Some(opening) = opening::wait(&jobs, locate)? else { return Ok(()) };
    let Opening { terminal, loaded, is_provisional, located, typed } = opening;
    let mut app = App::new(
        loaded,
        if let Subject::Tree(place, _) = &located { place.clone() } else { None },
        destination,
    );
    let job = app.open_subject(located);
    if is_provisional {
        app.expect_source();
    }
    Ok(Loop { app, jobs, terminal }.run(job, typed)?)
}

/// Opens the merge screen on the user's files.
pub fn merge(
    session: Session,
    loaded: Loaded,
    destination: Destination,
    secrets: Secrets,
    all_modes: bool,
) -> io::Result<()> {
    let mut app = App::new(loaded, None, destination);
    let jobs = Jobs::start()?;
    let job = app
        .carry_out(Effect::Preview(Box::new(Merge { all_modes, ..*Merge::new(session, secrets) })));
    Loop { terminal: enter(&jobs)?, app, jobs }.run(job, Vec::new())
}

/// Takes the terminal, and begins to read its keys.
fn enter(jobs: &Jobs) -> io::Result<Terminal> {
    Terminal::enter().inspect(|_| jobs.read_on())
}

/// The loop ends with the text to print, if there is any.
type Flow = ControlFlow<Option<String>>;

struct Loop {
    app: App,
    jobs: Jobs,
    terminal: Terminal,
}

impl Loop {
    fn run(mut self, job: Option<Job>, typed_ahead: Vec<Event>) -> io::Result<()> {
        let _ = self.start(job)?;
        let mut flow = self.handle(typed_ahead)?;
        while flow.is_continue() {
            if let Err(error) = self.jobs.watch(self.app.files()) {
                self.app.carry_out(Effect::Say(format!(
                    "Changes on disk will not be noticed: {error}"
                )));
            }
            self.terminal.draw(&mut self.app)?;
            flow = self.receive(self.jobs.next())?;
        }
        drop(self.terminal);
        // The process ends now, and freeing large screens would only delay that.
        std::mem::forget(self.app);
        flow.break_value().flatten().map_or(Ok(()), |text| io::stdout().write_all(text.as_bytes()))
    }

    fn receive(&mut self, message: Message) -> io::Result<Flow> {
        match message {
            Message::Input(events) => {
                let flow = self.handle(events?)?;
                if flow.is_continue() {
                    self.jobs.read_on();
                }
                return Ok(flow);
            }
            Message::Copied { clip, route, .. } => {
                if route == Some(Route::Terminal) {
                    clipboard::osc52(self.terminal.writer(), &clip.text)?;
                }
                self.app.copied(clip, route);
            }
            Message::Changed(path) => self.app.broadcast(&Action::Changed(path)),
            Message::Load(_, load) => self.app.follow_load(load),
            Message::Replied(_, reply) => {
                let job = self.app.deliver(reply);
                if let end @ ControlFlow::Break(_) = self.start(job)? {
                    return Ok(end);
                }
            }
            Message::Woken => self.app.broadcast(&Action::Woken),
            Message::Terminated => return Ok(ControlFlow::Break(None)),
        }
        let waiting = self.app.take_waiting();
        self.handle(waiting)
    }

    fn handle(&mut self, events: Vec<Event>) -> io::Result<Flow> {
        for event in events {
            let job = self.app.handle(event);
            if let end @ ControlFlow::Break(_) = self.start(job)? {
                return Ok(end);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn start(&mut self, job: Option<Job>) -> io::Result<Flow> {
        let Self { app, jobs, terminal } = self;
        match job {
            Some(Job::Quit) if !io::stdout().is_terminal() => {
                return Ok(ControlFlow::Break(app.snippet()));
            }
            Some(Job::Quit) => {
                let job = app.quit();
                return self.start(job);
            }
            Some(Job::Abort) => return Ok(ControlFlow::Break(None)),
            Some(Job::Print(text)) => return Ok(ControlFlow::Break(Some(text))),
            Some(Job::Save(unsaved, file, replace)) => {
                let outcome = keeping::write(&unsaved.text, &file, &replace);
                app.saved(unsaved, file, outcome);
            }
            Some(Job::Copy(clip)) => jobs.copy(clip),
            #[cfg(unix)]
            Some(Job::Suspend) => terminal.step_aside(signals::suspend)?,
            #[cfg(not(unix))]
            Some(Job::Suspend) => {}
            Some(Job::Edit(sheet, line)) => {
                let edited = terminal
                    .step_aside(|| jobs.while_in_background(|| editor::edit(&sheet, line)))?;
                let job = app.act(Action::Edited(edited));
                return self.start(job);
            }
            Some(Job::Load(source)) => {
                app.expect_source();
                jobs.load(source)?;
            }
            Some(Job::Index(index)) => jobs.index(index),
            Some(Job::CancelLoad) => jobs.cancel_load(),
            Some(Job::Call(cluster, errand)) => jobs.call(cluster, errand),
            None => {}
        }
        Ok(ControlFlow::Continue(()))
    }
}
