//! An index that one thread builds while another goes on.

use std::sync::{Arc, OnceLock};

use super::Index;
use crate::schema::Schema;

#[derive(Clone)]
pub struct LazyIndex {
    pub schema: Arc<Schema>,
    index: Arc<OnceLock<Index>>,
}

impl LazyIndex {
    pub fn new(schema: Arc<Schema>) -> Self {
        Self { schema, index: Arc::default() }
    }

    pub fn is_ready(&self) -> bool {
        self.index.get().is_some()
    }

    /// Builds it, or waits for the thread that does.
    pub fn get(&self) -> &Index {
        self.index.get_or_init(|| {
            let index = Index::new(&self.schema);
            index.warm_up(&self.schema);
            index
        })
    }
}

impl std::fmt::Debug for LazyIndex {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "the index of {}", self.schema.title)
    }
}
