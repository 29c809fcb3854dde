//! What the bundled releases, side by side, tell about when things came and went.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use crate::schema::model::{Graph, Shape};

/// Every type's name, and with it each of its fields.
fn members(graph: &Graph) -> HashSet<(&str, &str)> {
    let mut members = HashSet::new();
    for (_, ty) in graph.types() {
        let Some(name) = &ty.name else { continue };
        members.insert((name.as_str(), ""));
        if let Shape::Map(map) = &ty.shape {
            members.extend(map.fields.iter().map(|field| (name.as_str(), field.name.as_str())));
        }
    }
    members
}

/// The statics of `src/schema/history.rs`, as Rust. `releases` holds minor numbers, oldest first.
pub fn tables(releases: &[(u32, Graph)]) -> String {
    let mut since = BTreeMap::new();
    // Only neighbours can tell: across a gap, a field may have come in any release between.
    for [(before, old), (minor, new)] in releases.array_windows() {
        let (had, kinds) = (members(old), &new.kinds);
        for (ty, field) in
            members(new).into_iter().filter(|it| *minor == before + 1 && !had.contains(it))
        {
            // A new type may be an old one renamed, so it counts only if it is a kind.
            let is_kind = || kinds.iter().any(|kind| new[kind.ty].name.as_deref() == Some(ty));
            if if field.is_empty() { is_kind() } else { had.contains(&(ty, "")) } {
                since.insert((ty, field), minor);
            }
        }
    }
    let mut last_seen = BTreeMap::new();
    for (minor, graph) in releases {
        let resources = graph.kinds.iter().filter(|kind| kind.resource.is_some());
        last_seen.extend(resources.map(|kind| ((kind.name.as_str(), kind.api_version()), minor)));
    }
    let mut rust = String::from("static SINCE: &[((&str, &str), u32)] = &[");
    for entry in &since {
        let _ = write!(rust, "{entry:?},");
    }
    rust += "];\nstatic LAST_SEEN: &[((&str, &str), u32)] = &[";
    for entry in &last_seen {
        let _ = write!(rust, "{entry:?},");
    }
    let minors: Vec<_> = releases.iter().map(|(minor, _)| minor).collect();
    rust + &format!("];\nstatic MINORS: &[u32] = &{minors:?};")
}
