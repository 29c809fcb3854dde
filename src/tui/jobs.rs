//! Everything that waits does so on a thread of its own, and reports to the loop.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, MouseEvent, MouseEventKind};
use notify::Watcher;

use super::action::Clip;
use super::errand::{Errand, Reply};
use super::task;
use crate::clipboard::{self, Route};
use crate::query::search::LazyIndex;
use crate::source::cluster::Cluster;
use crate::source::progress::{Progress, Stage};
use crate::source::{LoadError, Loaded, Source};

/// An editor saves in several steps. The file is read once they have stopped for this long.
const SAVE_SETTLES: Duration = Duration::from_millis(40);

/// With no time at all, crossterm does not even look at the keys that it has read.
const GLANCE: Duration = Duration::from_micros(50);

/// News of a load.
pub enum Load {
    At(Stage),
    /// What to show until it is done.
    Cached(Loaded),
    Done(Result<Loaded, LoadError>),
}

pub enum Message {
    /// All that was typed so far. No more is read until `read_on`.
    Input(io::Result<Vec<Event>>),
    Copied {
        number: u64,
        clip: Clip,
        route: Option<Route>,
    },
    Changed(PathBuf),
    /// With the number of its job.
    Load(u64, Load),
    Replied(u64, Reply),
    /// An index or a screen's task is ready, so there is more to draw.
    Woken,
    Terminated,
}

pub struct Jobs {
    sender: Sender<Message>,
    messages: Receiver<Message>,
    read_on: Sender<()>,
    latest_copy: u64,
    latest_load: u64,
    latest_call: u64,
    loading: Option<Arc<Progress>>,
    /// Set while an editor has the terminal, and Ctrl-c is meant for it.
    in_background: Arc<AtomicBool>,
    watcher: Option<notify::RecommendedWatcher>,
    watched: Vec<PathBuf>,
}

impl Jobs {
    pub fn start() -> io::Result<Self> {
        let (sender, messages) = mpsc::channel();
        let (read_on, permission) = mpsc::channel();
        let (input, in_background) = (sender.clone(), Arc::default());
        // It waits for leave to go on, so that it never takes keys that are meant for an editor.
        thread::spawn(move || {
            while permission.recv().is_ok() && input.send(Message::Input(read_events())).is_ok() {}
        });
        #[cfg(unix)]
        {
            let sender = sender.clone();
            let end = move || drop(sender.send(Message::Terminated));
            super::signals::on_end(Arc::clone(&in_background), end)?;
        }
        let waker = sender.clone();
        let _ = task::WAKE.set(Box::new(move || drop(waker.send(Message::Woken))));
        Ok(Self {
            sender,
            messages,
            read_on,
            latest_copy: 0,
            latest_load: 0,
            latest_call: 0,
            loading: None,
            in_background,
            watcher: None,
            watched: Vec::new(),
        })
    }

    /// Waits for the next message. Of several jobs of one sort, only the latest reports.
    pub fn next(&self) -> Message {
        self.messages.iter().find(|it| self.is_current(it)).unwrap_or(Message::Terminated)
    }

    pub fn next_before(&self, deadline: Instant) -> Option<Message> {
        let receive =
            || self.messages.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok();
        std::iter::from_fn(receive).find(|it| self.is_current(it))
    }

    fn is_current(&self, message: &Message) -> bool {
        match *message {
            Message::Copied { number, .. } => number == self.latest_copy,
            Message::Load(number, _) => number == self.latest_load,
            Message::Replied(number, _) => number == self.latest_call,
            _ => true,
        }
    }

    pub fn read_on(&self) {
        let _ = self.read_on.send(());
    }

    pub fn while_in_background<T>(&self, run: impl FnOnce() -> T) -> T {
        self.in_background.store(true, Ordering::SeqCst);
        let result = run();
        self.in_background.store(false, Ordering::SeqCst);
        result
    }

    pub fn copy(&mut self, clip: Clip) {
        self.latest_copy += 1;
        let (sender, number) = (self.sender.clone(), self.latest_copy);
        thread::spawn(move || {
            let route = clipboard::copy(&clip.text);
            drop(sender.send(Message::Copied { number, clip, route }));
        });
    }

    /// Reports the cached schema, if there is one, and then the current one.
    pub fn load(&mut self, source: Source) -> io::Result<()> {
        self.cancel_load();
        let (sender, number) = (self.sender.clone(), self.latest_load);
        let report = move |news| drop(sender.send(Message::Load(number, news)));
        let report_stage = report.clone();
        let progress = Arc::new(Progress::new(move |stage| report_stage(Load::At(stage))));
        self.loading = Some(Arc::clone(&progress));
        thread::Builder::new().stack_size(task::STACK_BYTES).spawn(move || {
            let loaded = source.cached(&progress).and_then(|cached| {
                cached.into_iter().for_each(|cached| report(Load::Cached(cached)));
                source.load(&progress)
            });
            report(Load::Done(loaded));
        })?;
        Ok(())
    }

    pub fn index(&self, index: LazyIndex) {
        let sender = self.sender.clone();
        thread::spawn(move || {
            index.get();
            drop(sender.send(Message::Woken));
        });
    }

    pub fn cancel_load(&mut self) {
        self.latest_load += 1;
        self.loading.take().inspect(|progress| progress.cancel());
    }

    pub fn call(&mut self, cluster: Arc<Cluster>, errand: Errand) {
        self.latest_call += 1;
        let (sender, number) = (self.sender.clone(), self.latest_call);
        thread::spawn(move || drop(sender.send(Message::Replied(number, errand.run(&cluster)))));
    }

    /// In place of those that were watched so far. A file is watched through its folder, because
    /// many editors save by replacing it.
    pub fn watch(&mut self, paths: Vec<PathBuf>) -> notify::Result<()> {
        if self.watched == paths {
            return Ok(());
        }
        self.watched.clone_from(&paths);
        let (changes, changed) = mpsc::channel::<notify::Result<notify::Event>>();
        let watcher = self.watcher.insert(notify::recommended_watcher(changes)?);
        let mut watched: Vec<(PathBuf, PathBuf)> = Vec::new();
        for path in paths {
            let real = path.canonicalize()?;
            if real.is_dir() {
                watcher.watch(&real, notify::RecursiveMode::Recursive)?;
            } else if !watched.iter().any(|(_, folder)| folder.is_dir() && real.starts_with(folder))
            {
                watcher.watch(
                    real.parent().unwrap_or(Path::new("/")),
                    notify::RecursiveMode::NonRecursive,
                )?;
            }
            watched.push((path, real));
        }
        let sender = self.sender.clone();
        thread::spawn(move || {
            while let Ok(first) = changed.recv() {
                let rest = std::iter::from_fn(|| changed.recv_timeout(SAVE_SETTLES).ok());
                let events = [first].into_iter().chain(rest.take(100)).flatten();
                let paths: Vec<_> =
                    events.filter(|it| !it.kind.is_access()).flat_map(|it| it.paths).collect();
                // Git and editors keep their own files in hidden places.
                let is_hidden =
                    |below: &Path| below.iter().any(|it| it.as_encoded_bytes().starts_with(b"."));
                let has_changed = |real: &Path| {
                    paths
                        .iter()
                        .any(|it| it.strip_prefix(real).is_ok_and(|below| !is_hidden(below)))
                };
                for (path, _) in watched.iter().filter(|(_, real)| has_changed(real)) {
                    let _ = sender.send(Message::Changed(path.clone()));
                }
            }
        });
        Ok(())
    }
}

/// Waits for one event that matters, and adds those that are already there.
fn read_events() -> io::Result<Vec<Event>> {
    let mut events = Vec::new();
    while events.is_empty() || event::poll(GLANCE)? {
        match event::read()? {
            Event::Mouse(MouseEvent {
                kind: MouseEventKind::Moved | MouseEventKind::Drag(_),
                ..
            }) => {}
            event => events.push(event),
        }
    }
    Ok(events)
}
