//! What `helm upgrade` does besides applying.

use super::pairing::Pair;
use super::{FieldValidation, Mode, Options};
use crate::fieldpath;
use crate::validation::{Problem, Reason};
use crate::value::{self, ReadError, Value};

const MANAGER: &str = "helm";
const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
const NAME: &str = "meta.helm.sh/release-name";
const NAMESPACE: &str = "meta.helm.sh/release-namespace";
/// What `helm template` calls a release that was given no name.
const UNNAMED: &str = "release-name";

#[derive(Debug, Clone, PartialEq)]
pub struct Release {
    pub name: String,
    pub namespace: String,
}

fn annotation<'v>(object: &'v Value, key: &str) -> &'v str {
    value::text(&object["metadata"]["annotations"][key])
}

/// The options with which Helm would send these objects, and what had to be assumed for that.
pub fn options(
    pairs: &[Pair],
    name: Option<&str>,
    namespace: Option<&str>,
    given: &Options,
) -> (Options, Vec<String>) {
    let lives = || pairs.iter().filter_map(|it| it.live.as_ref());
    // Objects of another release may be in the way, so the commonest counts.
    let commonest = |key: &str| {
        let mut stated: Vec<_> =
            lives().map(|it| annotation(it, key)).filter(|it| !it.is_empty()).collect();
        stated.sort_unstable();
        stated.chunk_by(|left, right| left == right).max_by_key(|run| run.len()).map(|run| run[0])
    };
    let instance = || {
        pairs
            .iter()
            .find_map(|it| it.change["metadata"]["labels"]["app.kubernetes.io/instance"].as_str())
    };
    let name = name.or_else(|| commonest(NAME)).or_else(instance);
    let release = Release {
        name: name.unwrap_or(UNNAMED).into(),
        namespace: namespace.or_else(|| commonest(NAMESPACE)).unwrap_or("default").into(),
    };
    let entries = lives().flat_map(|it| value::items(&it["metadata"]["managedFields"]));
    let operations: Vec<_> = entries
        .filter(|it| it["manager"] == MANAGER)
        .map(|it| value::text(&it["operation"]))
        .collect();
    let is_three_way = !operations.is_empty() && !operations.contains(&"Apply");
    let mut notes = Vec::new();
    if name.is_none() {
        notes
            .push(format!("The release is taken to be called {UNNAMED}; --helm-release names it."));
    }
    if operations.is_empty() {
        notes.push(
            "No live object shows how Helm wrote it, so this is Helm 4's server-side apply.".into(),
        );
    }
    let options = Options {
        mode: if is_three_way { Mode::ClientSide } else { Mode::ServerSide },
        manager: given.manager.clone().or(Some(MANAGER.into())),
        validate: given.validate.or(is_three_way.then_some(FieldValidation::Warn)),
        helm: Some(release),
        ..given.clone()
    };
    (options, notes)
}

/// Whether Helm leaves it in the cluster when it leaves the chart.
pub fn is_kept(live: &Value) -> bool {
    annotation(live, "helm.sh/resource-policy") == "keep"
}

impl Release {
    /// Leaves the hooks out, and marks the other objects as this release's.
    pub(super) fn prepare(&self, pairs: &mut Vec<Result<Pair, ReadError>>) {
        pairs.retain(|pair| {
            !pair.as_ref().is_ok_and(|it| !annotation(&it.change, "helm.sh/hook").is_empty())
        });
        for pair in pairs.iter_mut().flatten() {
            let Some(metadata) = pair.change.get_mut("metadata") else { continue };
            value::map_at(metadata, "labels").insert(MANAGED_BY.into(), "Helm".into());
            let annotations = value::map_at(metadata, "annotations");
            annotations.insert(NAME.into(), self.name.as_str().into());
            annotations.insert(NAMESPACE.into(), self.namespace.as_str().into());
        }
    }

    /// Helm takes over no object that is in the way of a new one.
    pub(super) fn check_owner(&self, pair: &Pair) -> Result<(), Problem> {
        let Some(live) = pair.live.as_ref().filter(|_| pair.previous.is_none()) else {
            return Ok(());
        };
        let owner = annotation(live, NAME);
        if live["metadata"]["labels"][MANAGED_BY] == "Helm"
            && owner == self.name
            && annotation(live, NAMESPACE) == self.namespace
        {
            return Ok(());
        }
        let whose = match owner {
            "" => "no release".into(),
            _ => format!("the release {}/{owner}", annotation(live, NAMESPACE)),
        };
        let rule = format!("it exists and belongs to {whose}, so Helm refuses the whole upgrade");
        let problem =
            Problem::new(&fieldpath::fields(&["metadata", "annotations"]), Reason::Conflict, rule);
        Err(problem.mend("delete it, or upgrade with --take-ownership"))
    }
}
