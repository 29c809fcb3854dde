//! Resolves a PATH to a place.

use super::model::{OtherKeys, Shape};
use super::path::{self, Pick, Token};
use super::{Kind, Node, Place, Schema, TypeId, package, short_name, version_rank};

const SUGGESTIONS: usize = 5;
/// Longer text is no mistyped name, and comparing it would take long.
const LONGEST_GUESSED: usize = 256;

/// A resolved PATH.
#[derive(Debug, Clone)]
pub struct Found {
    pub place: Place,
    /// For the root and then each field, the items and keys that the path singled out below it.
    pub picks: Vec<Vec<Pick>>,
    /// Other kinds or types of the same name, which lost to this one.
    pub namesakes: Vec<String>,
}

impl From<Place> for Found {
    fn from(place: Place) -> Self {
        Self { picks: vec![Vec::new(); place.fields.len() + 1], namesakes: Vec::new(), place }
    }
}

#[derive(Debug, Clone, thiserror::Error)]
pub enum LookupError {
    #[error("cannot read the path `{path:.200}`: {cause}")]
    Syntax { path: String, cause: String },
    #[error("no kind or type is called `{name}`{}", in_version(.name, .api_version))]
    NoRoot { name: String, api_version: Option<String> },
    #[error("{parent_path} has no field `{name}`")]
    NoField { parent: Place, parent_path: String, name: String },
    #[error("`{name}` is the name of several kinds; give one in full, or use --api-version")]
    Ambiguous { name: String, choices: Vec<String> },
}

fn in_version(name: &str, api_version: &Option<String>) -> String {
    let Some(version) = api_version else { return String::new() };
    let removal = super::history::removal(version, name).map(|removal| format!(": {removal}"));
    format!(" in {version}{}", removal.unwrap_or_default())
}

/// The few names that are most like `wanted`, best first.
pub fn nearest<'n>(wanted: &str, names: impl IntoIterator<Item = &'n str>) -> Vec<&'n str> {
    if wanted.len() > LONGEST_GUESSED {
        return Vec::new();
    }
    let (wanted, slips) = (wanted.to_lowercase(), wanted.len().div_ceil(4));
    let close = |name: &'n str| {
        let lower = name.to_lowercase();
        let contains = wanted.len() > 2 && lower.contains(&wanted);
        if !contains && lower.len().abs_diff(wanted.len()) > slips {
            return None;
        }
        let distance = strsim::osa_distance(&wanted, &lower);
        (contains || distance <= slips).then_some((distance, name))
    };
    let mut close: Vec<_> = names.into_iter().filter_map(close).collect();
    close.sort_unstable();
    close.dedup();
    let best = close.into_iter().take(SUGGESTIONS);
    best.map(|(_, name)| name).collect()
}

impl Kind {
    /// A name that no other kind has: `buckets.beta.example.test`.
    pub fn qualified_name(&self) -> String {
        let name = (self.resource.as_ref()).map_or(&self.name, |resource| &resource.plural);
        format!("{name}.{}", self.group).trim_end_matches('.').into()
    }
}

impl Schema {
    /// Those that have this name: alone, or followed by their group, or version and group.
    fn kinds_called(&self, name: &str) -> impl Iterator<Item = &Kind> {
        let (name, qualifier) = name.split_once('.').unwrap_or((name, ""));
        let (version, group) = qualifier.split_once('.').unwrap_or((qualifier, ""));
        self.kinds().iter().filter(move |kind| {
            let is_group = |text: &str| text.eq_ignore_ascii_case(&kind.group);
            (qualifier.is_empty()
                || is_group(qualifier)
                || version == kind.version && is_group(group))
                && kind.names().any(|own| own.eq_ignore_ascii_case(name))
        })
    }

    /// Resolves a PATH that starts with its kind or type.
    pub(super) fn find_exactly(
        &self,
        text: &str,
        api_version: Option<&str>,
    ) -> Result<Found, LookupError> {
        let tokens =
            path::tokens(text).map_err(|cause| LookupError::Syntax { path: text.into(), cause })?;
        let leading = tokens.iter().map_while(|token| match token {
            Token::Name(name) => Some(name.as_str()),
            Token::Pick(_) => None,
        });
        let leading: Vec<_> = leading.collect();
        let named: Vec<_> = self.named_types().collect();
        // Full names hold dots, so the longest run of names that is a root is the root.
        for length in (1..=leading.len()).rev() {
            if let Some(root) = self.find_root(&leading[..length].join("."), &named, api_version)? {
                return self.descend(root, &tokens[length..]);
            }
        }
        let name = leading.first().copied().unwrap_or_default().into();
        Err(LookupError::NoRoot { name, api_version: api_version.map(Into::into) })
    }

    /// Resolves a PATH that starts below this kind or type.
    pub fn find_below(&self, root: TypeId, text: &str) -> Result<Found, LookupError> {
        let tokens =
            path::tokens(text).map_err(|cause| LookupError::Syntax { path: text.into(), cause })?;
        self.descend(Place::root(root).into(), &tokens)
    }

    fn find_root(
        &self,
        name: &str,
        named: &[(TypeId, &str)],
        version: Option<&str>,
    ) -> Result<Option<Found>, LookupError> {
        let found = |root: TypeId, namesakes| Found { namesakes, ..Place::root(root).into() };
        let in_version = |kind: &Kind| version.is_none_or(|version| kind.api_version() == version);
        let mut kinds: Vec<_> = self.kinds_called(name).filter(|it| in_version(it)).collect();
        kinds.dedup_by(|later, first| later.group == first.group && later.name == first.name);
        // A kind's own name outranks another's short name; every kind of `extensions` moved out.
        let by_alias = |kind: &Kind| kind.custom && !kind.name.eq_ignore_ascii_case(name);
        kinds.sort_by_key(|kind| (kind.custom, kind.group == "extensions", by_alias(kind)));
        let qualified = |kinds: &[&Kind]| kinds.iter().map(|kind| kind.qualified_name()).collect();
        match kinds.as_slice() {
            [first, second, ..] if first.custom && by_alias(first) == by_alias(second) => {
                let (name, choices) = (name.into(), qualified(&kinds));
                return Err(LookupError::Ambiguous { name, choices });
            }
            [first, others @ ..] => return Ok(Some(found(first.ty, qualified(others)))),
            [] => {}
        }

        let is_called = |full: &str| {
            let start = full.len().checked_sub(name.len());
            let halves = start.and_then(|start| full.split_at_checked(start));
            halves.is_some_and(|(head, tail)| {
                (head.is_empty() || head.ends_with('.')) && tail.eq_ignore_ascii_case(name)
            })
        };
        let mut types: Vec<_> = named.iter().copied().filter(|(_, full)| is_called(full)).collect();
        types.retain(|&(ty, _)| self.kind_of(ty).is_none_or(in_version));
        let (group, number) =
            version.map_or(("", ""), |it| it.split_once('/').unwrap_or(("core", it)));
        let wanted = format!(".{}.{number}", group.split('.').next().unwrap_or(group));
        types.sort_by_key(|&(_, full)| {
            let package = package(full);
            let rank = version_rank(short_name(package));
            let exact = (short_name(full) != name, full != name, !package.ends_with(&wanted));
            (exact, !package.ends_with("core.v1"), rank)
        });
        Ok(types.split_first().map(|(&(root, _), others)| {
            found(root, others.iter().map(|&(_, full)| full.into()).collect())
        }))
    }

    /// The paths that may have been meant.
    pub fn corrections(&self, error: &LookupError) -> Vec<String> {
        match error {
            LookupError::Syntax { .. } => Vec::new(),
            LookupError::NoRoot { name, .. } => self.roots_like(name),
            LookupError::NoField { parent, name, .. } => {
                let names = self.node_at(parent).fields().iter().map(|field| field.name.as_str());
                nearest(name, names)
                    .into_iter()
                    .map(|name| self.path(&parent.child(name)))
                    .collect()
            }
            LookupError::Ambiguous { choices, .. } => choices.clone(),
        }
    }

    fn roots_like(&self, name: &str) -> Vec<String> {
        let elsewhere = self.kinds_called(name);
        let with_flag = |kind: &Kind| format!("{} --api-version {}", kind.name, kind.api_version());
        let mut close: Vec<_> = elsewhere.map(with_flag).collect();
        if close.is_empty() {
            let types = self.named_types().map(|(_, full)| short_name(full));
            let names = self.kinds().iter().flat_map(Kind::names).chain(types);
            for name in nearest(name, names) {
                let kind = self.kinds_called(name).next();
                let name = kind.map_or(name, |kind| &kind.name).to_owned();
                if !close.contains(&name) {
                    close.push(name);
                }
            }
        }
        close
    }

    pub(super) fn descend(
        &self,
        mut found: Found,
        mut tokens: &[Token],
    ) -> Result<Found, LookupError> {
        let mut node = self.node(found.place.root);
        // How many maps between `node` and its element still lack a key.
        let maps_in = |node: Node| node.layers().filter(|layer| takes_keys(*layer)).count();
        let mut keys_left = maps_in(node);
        while let Some((token, rest)) = tokens.split_first() {
            tokens = rest;
            let picks = &mut found.picks[found.place.fields.len()];
            let name = match token {
                Token::Name(name) => name,
                Token::Pick(pick) => {
                    picks.push(pick.clone());
                    continue;
                }
            };
            let fields = node.fields();
            let exact = fields.iter().find(|field| field.name == *name);
            let loose = || fields.iter().find(|it| it.name.eq_ignore_ascii_case(name));
            if let Some(field) = exact.or_else(loose) {
                node = node.at(&field.slot);
                keys_left = maps_in(node);
                found.place.fields.push(field.name.clone());
                found.picks.push(Vec::new());
            } else if let (Ok(index), true) = (name.parse(), node.is_list() && picks.is_empty()) {
                picks.push(Pick::Index(index));
            } else if keys_left > 0 {
                keys_left -= 1;
                picks.push(Pick::Key(name.clone()));
            } else if let (Some(Pick::Key(key)), []) = (picks.last_mut(), fields) {
                // Nothing can follow this key, so its dots need no escape.
                *key = format!("{key}.{name}");
            } else {
                return Err(LookupError::NoField {
                    parent: found.place.clone(),
                    parent_path: self.path(&found.place),
                    name: name.clone(),
                });
            }
        }
        Ok(found)
    }
}

fn takes_keys(node: Node) -> bool {
    let open = |map: &super::model::Map| !matches!(map.other_keys, OtherKeys::Rejected);
    let is_free = matches!(node.ty().shape, Shape::Mixed(_)) && !node.is_int_or_string();
    (node.is_map() || is_free) && node.map().is_some_and(open)
}
