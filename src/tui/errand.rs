//! What screens want from the cluster. The loop runs it off the UI thread.

use crate::preview::remote::{self, AskError, Question, Verdict};
use crate::preview::session::{Session, Sheet};
use crate::source::cluster::{Address, Cluster, Name};
use crate::value::Value;

#[derive(Debug)]
pub enum Errand {
    List(Address),
    Fetch(Address),
    /// The live objects of the session's change.
    FetchFor(Box<Session>),
    Ask(Vec<Question>),
}

#[derive(Debug, Clone)]
pub enum Reply {
    Names(Vec<Name>),
    /// `None` if it is gone.
    Object(Option<Value>),
    Live(Option<Sheet>),
    /// One for each question, or why it has none.
    Verdicts(Vec<Result<Verdict, String>>),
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
            Self::FetchFor(session) => reply(remote::fetch_for(cluster, session), Reply::Live),
            Self::Ask(questions) => {
                let mut verdicts = Vec::new();
                for question in questions {
                    match question.ask(cluster) {
                        Err(AskError::Stored(stored)) => return Reply::Stored(stored.to_string()),
                        Err(error @ (AskError::Cluster(_) | AskError::Unchecked(_))) => {
                            return Reply::Failed(error.to_string());
                        }
                        answer => verdicts.push(answer.map_err(|error| error.to_string())),
                    }
                }
                Reply::Verdicts(verdicts)
            }
        }
    }
}
