//! Paths as other tools print them: JSON pointers, JSONPath, paths with no kind, and whole error
//! lines from kubectl.

use super::model::COMMON_KINDS;
use super::{Found, LookupError, Pick, Place, Schema, path};

/// The path in our own syntax. One that starts with a dot has no kind.
fn respell(text: &str) -> String {
    let text = text.trim().trim_start_matches("jsonpath=").trim_matches(['\'', '"', '`']);
    if text.starts_with('/') {
        let names =
            text.split('/').map(|name| path::escape(&name.replace("~1", "/").replace("~0", "~")));
        return names
            .map(|name| if name == "-" { "0".into() } else { name })
            .collect::<Vec<_>>()
            .join(".");
    }
    let text = text
        .strip_prefix('{')
        .and_then(|it| it.strip_suffix('}'))
        .unwrap_or(text)
        .trim_start_matches('$');
    // What `kubectl get` lists stands under `items`.
    let listed = text.strip_prefix(".items[").and_then(|rest| rest.split_once(']'));
    listed.map_or(text, |(_, rest)| rest).into()
}

/// The pieces of a message, split at the spaces and brackets that no path holds.
fn pieces(message: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let pieces = message.split(move |c: char| {
        depth = match c {
            '[' => depth + 1,
            ']' => depth.saturating_sub(1),
            _ => depth,
        };
        // A list of several errors has a bracket around all of it, which `: ` betrays.
        depth = if c == ':' { 0 } else { depth };
        depth == 0 && (c.is_whitespace() || "():;=,".contains(c))
    });
    pieces
        .map(|piece| {
            piece.trim_start_matches('[').trim_matches(['"', '\\', '\'']).trim_end_matches('.')
        })
        .filter(|it| !it.is_empty())
}

pub fn is_message(text: &str) -> bool {
    pieces(text).nth(2).is_some() && text.contains([':', '"']) && text.trim().contains(' ')
}

impl Schema {
    /// Resolves a PATH in any of the forms that people paste, among the kinds of one API version
    /// if that is given.
    pub fn find(&self, text: &str, api_version: Option<&str>) -> Result<Found, LookupError> {
        let direct = self.find_with_any_kind(&respell(text), api_version);
        if direct.is_ok() || !is_message(text) {
            return direct;
        }
        let named = |piece: &str| {
            self.kinds().iter().find(|kind| piece.split('.').next() == Some(&kind.name))
        };
        let kind = pieces(text).find_map(named).map(|kind| kind.name.as_str());
        let mut paths: Vec<_> = pieces(text)
            .filter(|it| it.contains(['.', '[']) || it.starts_with('/'))
            .map(respell)
            .collect();
        // `unknown field "x"` gives the whole path, or only the last name after the path of its parent.
        if let Some((before, after)) = text.split_once("unknown field ") {
            let field = pieces(after).next().unwrap_or_default();
            let parent =
                before.rsplit_once("ValidationError(").and_then(|(_, rest)| pieces(rest).next());
            paths = vec![format!("{}.{field}", parent.unwrap_or_default())];
        }
        let attempts = paths.iter().map(|path| match kind {
            Some(kind) if named(path).is_none() => {
                self.find_exactly(&format!("{kind}.{path}"), api_version)
            }
            _ => self.find_with_any_kind(path, api_version),
        });
        let reach = |attempt: &Result<Found, LookupError>| match attempt {
            Ok(found) => 2 * found.place.fields.len() + usize::from(!found.place.fields.is_empty()),
            Err(LookupError::NoField { parent, .. }) => {
                2 * parent.fields.len() + usize::from(paths.len() == 1)
            }
            Err(_) => 0,
        };
        attempts.rev().max_by_key(reach).filter(|best| reach(best) > 0).unwrap_or(direct)
    }

    /// A path that names no kind belongs to the commonest kind that has it.
    fn find_with_any_kind(
        &self,
        text: &str,
        api_version: Option<&str>,
    ) -> Result<Found, LookupError> {
        let direct = self.find_exactly(text, api_version);
        let is_decided =
            !matches!(direct, Err(LookupError::NoRoot { .. } | LookupError::NoField { .. }));
        let Some(tokens) = path::tokens(text)
            .ok()
            .filter(|it| !it.is_empty() && (!is_decided || text.starts_with('.')))
        else {
            return direct;
        };
        let in_version =
            |kind: &&super::Kind| api_version.is_none_or(|it| kind.api_version() == it);
        let firsts = self.kind_families().filter_map(|versions| versions.iter().find(in_version));
        let mut kinds: Vec<_> = firsts.filter(|kind| kind.resource.is_some()).collect();
        kinds.sort_by_key(|kind| {
            (
                COMMON_KINDS.iter().position(|it| *it == kind.name).unwrap_or(usize::MAX),
                !kind.custom,
            )
        });
        // A free-form object takes any name, so ending up in one is no sign of the right kind.
        let is_by_luck = |found: &Found| {
            let has_key = found.picks.iter().flatten().any(|pick| matches!(pick, Pick::Key(_)));
            has_key
                && self.node_at(&found.place).layers().all(|layer| layer.map_value().is_none())
                && self.node_at(&found.place).is_map()
        };
        let attempts = kinds.iter().map(|kind| self.descend(Place::root(kind.ty).into(), &tokens));
        let (mut found, mut failed): (Vec<_>, Vec<_>) =
            attempts.filter(|it| !it.as_ref().is_ok_and(is_by_luck)).partition(Result::is_ok);
        if found.is_empty() {
            let depth = |attempt: &Result<Found, LookupError>| match attempt {
                Err(LookupError::NoField { parent, .. }) => parent.fields.len(),
                _ => 0,
            };
            failed.retain(|attempt| depth(attempt) > depth(&direct));
            return failed.into_iter().rev().max_by_key(depth).unwrap_or(direct);
        }
        let others = found.split_off(1).into_iter().flatten().take(5);
        let namesakes = others.map(|it| self.root_name(it.place.root).into()).collect();
        found.remove(0).map(|found| Found { namesakes, ..found })
    }
}
