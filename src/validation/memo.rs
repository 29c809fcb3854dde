//! What is compiled from a text when an object first reaches it, and then kept for the next.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use foldhash::HashMap;

/// A rule can make up any number of patterns, and an editing session any number of rules.
const MOST_KEPT: usize = 4096;

pub struct Memo<T>(LazyLock<Mutex<HashMap<String, Arc<T>>>>);

impl<T> Memo<T> {
    pub const fn new() -> Self {
        Self(LazyLock::new(Mutex::default))
    }

    pub fn get(&self, text: &str, compile: impl FnOnce(&str) -> T) -> Arc<T> {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(compiled) = kept().get(text) {
            return Arc::clone(compiled);
        }
        let compiled = Arc::new(compile(text));
        let mut kept = kept();
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        kept.insert(text.into(), Arc::clone(&compiled));
        compiled
    }
}
