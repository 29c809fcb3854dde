//! Tells a misspelt kind from one whose CRD is merely not at hand, and from YAML that is no object.

use crate::fieldpath;
use crate::preview::pairing;
use crate::schema::{Kind, Schema, history, nearest};
use crate::validation::{Problem, Reason};
use crate::value::{self, Value};

/// Their documents look like objects, but configure a tool.
const TOOLS: [&str; 4] = ["builtin", "kustomize.config.k8s.io/", "skaffold/", "kpt.dev/"];

/// Whether a document that nobody named is meant for a cluster.
pub fn is_manifest(schema: &Schema, document: &Value) -> bool {
    let [version, kind] = ["apiVersion", "kind"].map(|key| value::text(&document[key]));
    let is_local =
        document["metadata"]["annotations"]["config.kubernetes.io/local-config"] == "true";
    let is_known = || schema.kinds().iter().any(|it| it.name == kind);
    let has_metadata = document["metadata"].is_object();
    match (version, kind) {
        _ if is_local || TOOLS.iter().any(|tool| version.starts_with(tool)) => false,
        ("", _) => has_metadata && is_known(),
        (_, "") => has_metadata,
        _ => {
            has_metadata
                || kind.ends_with("List") && document["items"].is_array()
                || schema.kind(version, kind).is_some()
        }
    }
}

/// Whether `written` is a slip for `group`, and no group of its own.
fn is_near(written: &str, group: &str) -> bool {
    let (written, parts) = (written.to_lowercase(), || group.split('.'));
    // A CRD's group has a dot.
    !written.contains('.')
        || strsim::osa_distance(&written, group) <= 2
        || written.split('.').all(|part| parts().any(|it| it == part))
        || written.strip_suffix(".k8s.io") == Some(group)
        || group.matches('.').count() > 1
            && written.rsplit_once('.').map(|it| it.0) == group.rsplit_once('.').map(|it| it.0)
}

/// The problem of an object whose kind the schema lacks. `None` if it may have a CRD elsewhere.
pub fn mistake(schema: &Schema, object: &Value) -> Option<Problem> {
    let [api_version, name] = ["apiVersion", "kind"].map(|key| value::text(&object[key]));
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    let at = |key, rule: String| Problem::new(&fieldpath::fields(&[key]), Reason::BadRequest, rule);
    if name.is_empty() {
        return Some(at("kind", "required, but missing".into()));
    }
    let plain = || at("apiVersion", pairing::unknown_kind(schema, object));
    if history::removal(api_version, name).is_some() {
        return Some(Problem {
            meant: history::successor(api_version, name).map(Into::into),
            ..plain()
        });
    }
    let in_group = || schema.kinds().iter().filter(|it| it.group == group);
    let is_built_in = in_group().any(|it| !it.custom);
    let namesakes = schema.kinds().iter().filter(|it| it.name == name);
    let mut meant: Vec<_> =
        namesakes.filter(|it| is_built_in || is_near(group, &it.group)).collect();
    meant.sort_by_key(|it| {
        (it.group != group, it.version != version, strsim::osa_distance(&it.group, group))
    });
    if let Some(kind) = meant.first() {
        return Some(Problem { meant: Some(kind.api_version().into()), ..plain() });
    }
    // The CRDs at hand may be only some of their group's, and those often have similar names.
    let is_slip = |it: &&Kind| {
        is_built_in || strsim::osa_distance(&it.name.to_lowercase(), &name.to_lowercase()) <= 1
    };
    if let Some(close) =
        nearest(name, in_group().filter(is_slip).map(|it| it.name.as_str())).first()
    {
        return Some(at("kind", format!("{api_version} has no kind {name}")).misspells(close));
    }
    (is_built_in || !group.contains('.')).then(plain)
}
