//! The session that all requests share, so that one sign-in serves them all.

use std::sync::Arc;
use std::time::Instant;

use tokio::sync::Mutex;

use super::{Session, SignIn};

pub struct Current {
    sign_in: Arc<SignIn>,
    latest: Mutex<Option<Attempt>>,
}

struct Attempt {
    ended: Instant,
    outcome: Result<Arc<Session>, String>,
}

impl Current {
    pub fn new(sign_in: SignIn) -> Self {
        Self { sign_in: Arc::new(sign_in), latest: Mutex::default() }
    }

    /// Signs in if there is no session yet, or it has expired.
    pub async fn session(&self) -> Result<Arc<Session>, String> {
        self.session_unless(|session| session.has_expired()).await
    }

    /// A session with other credentials than those that the server refused, if there are any.
    pub async fn renew(&self, refused: &Arc<Session>) -> Result<Option<Arc<Session>>, String> {
        if !self.sign_in.can_renew() {
            return Ok(None);
        }
        let session = self.session_unless(|session| Arc::ptr_eq(session, refused)).await?;
        Ok((session.credentials != refused.credentials).then_some(session))
    }

    async fn session_unless(
        &self,
        is_spent: impl Fn(&Arc<Session>) -> bool,
    ) -> Result<Arc<Session>, String> {
        let asked = Instant::now();
        let mut latest = self.latest.lock().await;
        match &*latest {
            Some(Attempt { outcome: Ok(session), .. }) if !is_spent(session) => {
                return Ok(Arc::clone(session));
            }
            // Those who waited for an attempt share its failure. Whoever comes later tries again.
            Some(Attempt { outcome: Err(cause), ended }) if *ended > asked => {
                return Err(cause.clone());
            }
            _ => {}
        }
        // On a thread of its own, so that the answers to other requests still arrive in time.
        let sign_in = Arc::clone(&self.sign_in);
        let opened = tokio::task::spawn_blocking(move || sign_in.open()).await;
        let outcome = opened.unwrap_or_else(|error| Err(error.to_string())).map(Arc::new);
        *latest = Some(Attempt { ended: Instant::now(), outcome: outcome.clone() });
        outcome
    }
}
