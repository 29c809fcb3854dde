//! The releases that `build/main.rs` packed into the binary.

use super::LoadError;
use crate::schema::Graph;

/// Oldest first.
static RELEASES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/releases.rs"));

pub fn names() -> Vec<&'static str> {
    RELEASES.iter().map(|&(name, _)| name).collect()
}

/// The release called `1.N`, `v1.N` or `1.N.P`; or the newest.
pub fn release(wanted: Option<&str>) -> Result<(&'static str, Graph), LoadError> {
    let is_wanted = |name: &str| {
        let rest = |wanted: &'_ str| {
            let rest = wanted.trim_start_matches('v').strip_prefix(name);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        wanted.is_none_or(rest)
    };
    let found = RELEASES.iter().rfind(|(name, _)| is_wanted(name));
    let &(name, packed) =
        found.ok_or_else(|| LoadError::NoRelease(wanted.unwrap_or_default().into()))?;
    let graph = Graph::unpack(packed).expect("this build packed it");
    Ok((name, graph))
}

/// Gives built-in kinds the short names and scope that their source leaves out.
pub fn lend_names(graph: &mut Graph) -> Result<(), LoadError> {
    let (_, newest) = release(None)?;
    for kind in graph.kinds.iter_mut().filter(|kind| !kind.custom) {
        let mut namesakes = newest.kinds.iter().filter(|known| {
            known.name == kind.name && (known.group == kind.group || kind.group == "extensions")
        });
        let known = namesakes.find_map(|known| known.resource.as_ref());
        if let Some((resource, known)) = kind.resource.as_mut().zip(known) {
            resource.namespaced = resource.namespaced.or(known.namespaced);
            if resource.aliases.is_empty() {
                resource.aliases.clone_from(&known.aliases);
            }
        }
    }
    Ok(())
}
