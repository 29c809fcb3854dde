//! The explorer: the loop that connects the screens to the terminal and to background work.

mod action;
mod app;
mod editor;
mod jobs;
mod keymap;
mod screens;
mod terminal;
#[cfg(test)]
mod tests;
mod widgets;

use std::io;
use std::sync::Arc;

pub use terminal::restore as restore_terminal;

use self::action::{Action, Effect, Job};
use self::app::App;
use self::jobs::{Jobs, Message};
use self::terminal::Terminal;
use crate::clipboard::{self, Route};
use crate::merge::session::{Session, Side};
use crate::report::preview::Secrets;
use crate::schema::{Place, Schema};

/// Opens the tree, at `place` if there is one.
pub fn explore(schema: Arc<Schema>, place: Option<Place>, note: Option<String>) -> io::Result<()> {
    let mut app = App::new(schema, place);
    app.carry_out(note.map_or(Effect::None, Effect::Say));
    run(app, Jobs::start()?)
}

/// Opens the merge screen on the user's files.
pub fn merge(session: Session, secrets: Secrets, all_modes: bool) -> io::Result<()> {
    let mut app = App::new(Arc::clone(&session.schema), None);
    let mut jobs = Jobs::start()?;
    let file = |side| Some((side, session.sheet(side)?.file.clone()?));
    let watched = jobs.watch([Side::Live, Side::Change].into_iter().filter_map(file).collect());
    app.open_workbench(session, secrets, all_modes);
    if let Err(error) = watched {
        app.carry_out(Effect::Say(format!("Changes on disk will not be noticed: {error}")));
    }
    run(app, jobs)
}

fn run(mut app: App, mut jobs: Jobs) -> io::Result<()> {
    let mut terminal = Terminal::enter()?;
    jobs.read_on();
    loop {
        terminal.draw(&mut app)?;
        match jobs.next() {
            Message::Input(events) => {
                for event in events? {
                    match app.handle(event) {
                        Some(Job::Quit) => return Ok(()),
                        Some(Job::Copy(clip)) => jobs.copy(clip),
                        Some(Job::Suspend) => terminal.step_aside(jobs::suspend)?,
                        Some(Job::Edit(side, sheet)) => {
                            let edited = terminal
                                .step_aside(|| jobs.while_in_background(|| editor::edit(&sheet)))?;
                            app.act(Action::Loaded(side, edited));
                        }
                        None => {}
                    }
                }
                jobs.read_on();
            }
            Message::Copied { clip, route, .. } => {
                if route == Some(Route::Terminal) {
                    clipboard::osc52(terminal.writer(), &clip.text)?;
                }
                app.copied(clip, route);
            }
            Message::FileChanged(side, input) => app.broadcast(&Action::Reloaded(side, input)),
            Message::Terminated => return Ok(()),
        }
    }
}
