//! What screens want from the cluster. The loop runs it off the UI thread.

use crate::preview::remote::{Question, Verdict};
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
            Self::Ask(question) => reply(question.ask(cluster), |it| Reply::Verdict(Box::new(it))),
        }
    }
}
