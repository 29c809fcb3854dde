//! What screens want from the cluster. The loop runs it off the UI thread.

use crate::preview::remote::{AskError, Question, Verdict};
use crate::source::cluster::{Address, Cluster, Name};
use crate::value::Value;

#[derive(Debug)]
pub enum Errand {
    List(Address),
    Fetch(Address),
    Ask(Box<Question>),
}

#[derive(Debug, Clone)]
pub enum Reply {
    Names(Vec<Name>),
    /// `None` if it is gone.
    Object(Option<Value>),
    Verdict(Box<Verdict>),
    /// The server took a dry run for a real write.
    Stored(String),
    Failed(String),
}

impl Errand {
    pub fn run(&self, cluster: &Cluster) -> Reply {
        fn reply<T>(result: Result<T, impl ToString>, wrap: impl Fn(T) -> Reply) -> Reply {
            result.map_or_else(|error| Reply::Failed(error.to_string()), wrap)
        }
        match self {
            Self::List(collection) => reply(cluster.names(collection), Reply::Names),
            Self::Fetch(address) => reply(cluster.object(address), Reply::Object),
            Self::Ask(question) => match question.ask(cluster) {
                Err(AskError::Stored(stored)) => Reply::Stored(stored.to_string()),
                answer => reply(answer, |it| Reply::Verdict(Box::new(it))),
            },
        }
    }
}
