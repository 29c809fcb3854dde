//! How a load tells where it is, and learns that nobody wants it any more.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Stage {
    Files,
    Contacting(String),
    Documents { done: usize, total: usize },
    Converting,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Files => write!(f, "Reading the schema files…"),
            Self::Contacting(server) => write!(f, "Asking {server}…"),
            Self::Documents { done, total } => write!(f, "Fetching schemas: {done} of {total}…"),
            Self::Converting => write!(f, "Reading the cluster's schemas…"),
        }
    }
}

pub struct Progress {
    listener: Box<dyn Fn(Stage) + Send + Sync>,
    is_cancelled: AtomicBool,
}

impl Progress {
    pub fn new(listener: impl Fn(Stage) + Send + Sync + 'static) -> Self {
        Self { listener: Box::new(listener), is_cancelled: AtomicBool::new(false) }
    }

    pub fn report(&self, stage: Stage) {
        (self.listener)(stage);
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}
