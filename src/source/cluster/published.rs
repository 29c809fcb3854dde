//! The schema that a cluster publishes: as it is now, or as it was last seen.

use std::collections::BTreeMap;
use std::sync::PoisonError;
use std::thread;
use std::time::Duration;

use futures_util::future::try_join;
use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::client::wait;
use super::discovery::Discovery;
use super::documents::{Haul, Offer, offers};
use super::gap::{Gap, State};
use super::{Cluster, ClusterError, convert};
use crate::schema::{Graph, minor_number};
use crate::source::progress::{Progress, Stage};

const SNAPSHOT: &str = "graph";

/// A converted graph, with all that it was made from.
#[derive(Serialize, Deserialize)]
struct Snapshot {
    discovery: Discovery,
    /// By the documents' paths.
    hashes: BTreeMap<String, String>,
    /// The API versions that could not be fetched.
    failures: Vec<Gap>,
    /// What is wrong with the documents that could.
    flaws: Vec<Gap>,
    graph: Graph,
}

pub struct Published {
    pub graph: Graph,
    pub title: String,
    /// Its minor number.
    pub release: Option<u32>,
    pub warnings: Vec<String>,
    /// Why kinds are missing.
    pub left_out: Vec<String>,
}

impl Cluster {
    /// What is wrong with the schema that it gave last.
    pub fn gaps(&self) -> Vec<Gap> {
        self.gaps.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The schema as it was last seen. The server is not asked.
    pub fn cached_schema(&self) -> Option<Published> {
        let cache = Cache::of(self);
        Some(self.publish(cache.read(SNAPSHOT)?, Some(cache.age(SNAPSHOT)), Vec::new()))
    }

    /// The schema as it is now. If the server does not tell, the cached one, with a warning.
    pub fn schema(&self, progress: &Progress) -> Result<Published, ClusterError> {
        progress.report(Stage::Contacting(self.server.clone()));
        let cache = Cache::of(self);
        cache.sweep();
        let (mut kept, asked) = thread::scope(|scope| {
            let kept = scope.spawn(|| cache.read::<Snapshot>(SNAPSHOT));
            let asked = wait(try_join(self.discover(), self.index()));
            (kept.join().ok().flatten(), asked)
        });
        let refreshed = asked.and_then(|(discovery, index)| {
            let offers = offers(index.as_ref(), &discovery);
            self.refresh(&mut kept, discovery, &offers, progress)
        });
        match (refreshed, kept) {
            (Ok((snapshot, warnings)), _) => Ok(self.publish(snapshot, None, warnings)),
            (Err(error @ ClusterError::Cancelled), _) | (Err(error), None) => Err(error),
            (Err(error), Some(snapshot)) => {
                let age = cache.age(SNAPSHOT);
                let warning = format!("using the schema cached {}: {error}", ago(age));
                Ok(self.publish(snapshot, Some(age), vec![warning]))
            }
        }
    }

    /// Takes `kept` if it is still right, and else converts the documents again.
    fn refresh(
        &self,
        kept: &mut Option<Snapshot>,
        discovery: Discovery,
        offers: &[Offer],
        progress: &Progress,
    ) -> Result<(Snapshot, Vec<String>), ClusterError> {
        let cache = Cache::of(self);
        let old = kept.as_ref().map(|it| it.hashes.clone()).unwrap_or_default();
        let is_converted = |it: &&Offer| it.hash.is_some() && old.get(&it.path) == it.hash.as_ref();
        let (converted, others): (Vec<_>, Vec<_>) = offers.iter().partition(is_converted);
        let mut haul = Haul::default();
        wait(self.gather(&others, &mut haul, progress))?;

        let mut current = hashes(&haul);
        current.extend(converted.iter().filter_map(|it| Some((it.path.clone(), it.hash.clone()?))));
        let failed = failures(&haul, &discovery);
        let is_right = |it: &mut Snapshot| {
            it.hashes == current && it.discovery == discovery && it.failures == failed
        };
        if let Some(snapshot) = kept.take_if(is_right) {
            cache.confirm(SNAPSHOT);
            return Ok((snapshot, Vec::new()));
        }

        wait(self.gather(&converted, &mut haul, progress))?;
        if haul.documents.is_empty() {
            let first = haul.failures.into_iter().map(|(_, _, error)| error).next();
            return Err(first.unwrap_or(ClusterError::NoSchema { server: self.server.clone() }));
        }
        progress.report(Stage::Converting);
        let (hashes, failures) = (hashes(&haul), failures(&haul, &discovery));
        old.keys().filter(|path| !hashes.contains_key(*path)).for_each(|path| cache.remove(path));
        let (graph, flaws) = convert::graph(haul.documents, &discovery);
        let snapshot = Snapshot { discovery, hashes, failures, flaws, graph };
        let mut warnings = Vec::new();
        if let Err(error) = cache.write(SNAPSHOT, &snapshot) {
            warnings.push(format!("the schema cannot be cached: {error}"));
        }
        Ok((snapshot, warnings))
    }

    fn publish(
        &self,
        snapshot: Snapshot,
        age: Option<Duration>,
        mut warnings: Vec<String>,
    ) -> Published {
        let release = snapshot.discovery.release.as_deref().and_then(minor_number);
        let mut about = snapshot
            .discovery
            .release
            .map_or("cluster".into(), |release| format!("Kubernetes {release}"));
        about.extend(age.map(|age| format!(", cached {}", ago(age))));
        let title = format!("{} ({about})", self.context);
        let gaps = [snapshot.failures, snapshot.flaws].concat();
        let mut left_out = Vec::new();
        for gap in &gaps {
            match gap.state {
                State::LeftOut | State::Incomplete => left_out.push(gap.to_string()),
                State::Outdated => warnings.push(gap.to_string()),
                // Some servers never describe some kinds, which matters only to who uses them.
                State::Lacks(_) => {}
            }
        }
        *self.gaps.lock().unwrap_or_else(PoisonError::into_inner) = gaps;
        Published { graph: snapshot.graph, title, release, warnings, left_out }
    }
}

fn hashes(haul: &Haul) -> BTreeMap<String, String> {
    haul.documents.iter().map(|it| (it.path.clone(), it.hash.clone())).collect()
}

/// The API versions that could not be had.
fn failures(haul: &Haul, discovery: &Discovery) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for version in &discovery.versions {
        if let Err(cause) = &version.resources {
            let (subject, cause) = (version.name.clone(), cause.clone());
            gaps.push(Gap { subject, state: State::LeftOut, cause });
        }
    }
    for (subject, state, error) in &haul.failures {
        gaps.push(Gap { subject: subject.clone(), state: state.clone(), cause: error.to_string() });
    }
    gaps
}

fn ago(age: Duration) -> String {
    let units = [(24 * 60 * 60, "day"), (60 * 60, "hour"), (60, "minute")];
    let counts = units.map(|(seconds, unit)| (age.as_secs() / seconds, unit));
    match counts.into_iter().find(|&(count, _)| count > 0) {
        Some((1, unit)) => format!("1 {unit} ago"),
        Some((count, unit)) => format!("{count} {unit}s ago"),
        None => "seconds ago".into(),
    }
}
