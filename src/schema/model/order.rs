//! The order of kinds and of their versions.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Graph, Kind};

/// The kinds that most questions are about, the commonest first.
pub const COMMON_KINDS: [&str; 12] = [
    "Pod",
    "Deployment",
    "Service",
    "Ingress",
    "ConfigMap",
    "Secret",
    "StatefulSet",
    "Job",
    "CronJob",
    "DaemonSet",
    "PersistentVolumeClaim",
    "NetworkPolicy",
];

impl Graph {
    /// The kinds, each as the run of its versions.
    pub fn kind_families(&self) -> impl Iterator<Item = &[Kind]> {
        self.kinds.chunk_by(|left, right| left.name == right.name && left.group == right.group)
    }

    /// Built-in ones first; then by group and name, each kind's preferred version first.
    pub fn sort_kinds(&mut self) {
        let preferred = &self.preferred_versions;
        self.kinds.sort_by(|a, b| {
            let families = (a.custom, &a.group, &a.name).cmp(&(b.custom, &b.group, &b.name));
            families.then_with(|| preference(a, preferred).cmp(&preference(b, preferred)))
        });
    }
}

/// Among the versions of one kind.
fn preference(kind: &Kind, preferred: &BTreeMap<String, String>) -> impl Ord + use<> {
    let served = (kind.resource.as_ref()).is_none_or(|resource| resource.served);
    let is_preferred = preferred.get(&kind.group) == Some(&kind.version);
    (!served, !is_preferred, version_rank(&kind.version))
}

/// Kubernetes' order of versions, best first: stable, beta, alpha, and within each the newest.
pub fn version_rank(version: &str) -> (u8, Reverse<(u32, u32)>) {
    let parse = || {
        let rest = version.strip_prefix('v')?;
        if let Ok(major) = rest.parse() {
            return Some((0, Reverse((major, 0))));
        }
        let (stage, (major, minor)) = match (rest.split_once("beta"), rest.split_once("alpha")) {
            (Some(parts), _) => (1, parts),
            (_, Some(parts)) => (2, parts),
            _ => return None,
        };
        Some((stage, Reverse((major.parse().ok()?, minor.parse().ok()?))))
    };
    parse().unwrap_or((3, Reverse((0, 0))))
}
