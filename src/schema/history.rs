//! When built-in fields came and API versions went, as far as the bundled releases can tell.
//! `build/history.rs` works it out.

use super::version_rank;

include!(concat!(env!("OUT_DIR"), "/history.rs"));

/// The minor number of the release that added a field, or with no field, a kind's version.
pub fn since(ty: &str, field: Option<&str>) -> Option<u32> {
    let index = SINCE.binary_search_by_key(&(ty, field.unwrap_or_default()), |&(key, _)| key);
    index.ok().map(|index| SINCE[index].1)
}

fn versions(kind: &str) -> impl Iterator<Item = &'static ((&'static str, &'static str), u32)> {
    LAST_SEEN.iter().filter(move |((name, _), _)| name.eq_ignore_ascii_case(kind))
}

/// For an API version that the newest release no longer serves: when it went, and what to use.
pub fn removal(api_version: &str, kind: &str) -> Option<String> {
    let &((kind, _), last) = versions(kind).find(|((_, version), _)| *version == api_version)?;
    let next = MINORS.iter().find(|&&minor| minor > last)?;
    // Across a gap in the bundled releases, it may have gone in any release between.
    let when = format!("in 1.{next}{}", if *next == last + 1 { "" } else { " or earlier" });
    Some(match successor(api_version, kind) {
        Some(successor) => {
            format!("{api_version} {kind} was removed {when}; use {successor}.")
        }
        None => format!("{api_version} {kind} was removed {when}, and has no successor."),
    })
}

/// The first bundled release that lacks it, if the newest does.
pub fn removed_in(api_version: &str, kind: &str) -> Option<u32> {
    let &(_, last) = versions(kind).find(|((_, version), _)| *version == api_version)?;
    MINORS.iter().copied().find(|&minor| minor > last)
}

/// The API version in which the newest release has the kind.
pub fn successor(api_version: &str, kind: &str) -> Option<&'static str> {
    let group =
        |version: &'_ str| version.split_once('/').map_or(String::new(), |(group, _)| group.into());
    let current = versions(kind)
        .filter(|(_, minor)| Some(minor) == MINORS.last())
        .map(|((_, version), _)| *version);
    let rank = |version: &&str| {
        (
            group(version) != group(api_version),
            version_rank(version.rsplit('/').next().unwrap_or(version)),
        )
    };
    current.min_by_key(rank)
}

/// Whether kube-apiserver itself serves this API group, in any bundled release.
pub fn is_built_in(group: &str) -> bool {
    let group_of = |version: &'static str| version.split_once('/').map_or("", |(group, _)| group);
    LAST_SEEN.iter().any(|((_, version), _)| group_of(version) == group)
}
