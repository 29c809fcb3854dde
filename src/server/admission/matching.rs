//! Whether a policy, a binding or a webhook is about a request.

use serde_json::json;

use super::{Request, Subresource};
use crate::validation::selects;
use crate::value::{self, Value, text};

const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// In this order, the least of several is their conjunction.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    No,
    /// Why it cannot be told, or be run. It completes "since …".
    Unchecked(String),
    Yes,
}

impl From<bool> for Match {
    fn from(matches: bool) -> Self {
        if matches { Self::Yes } else { Self::No }
    }
}

impl Request<'_> {
    /// `resources` is a MatchResources. What it leaves out matches everything.
    pub fn matches(&self, resources: &Value) -> Match {
        let is_selected =
            |object: &Value| selects(&resources["objectSelector"], &object["metadata"]["labels"]);
        let by_labels = is_selected(self.object) || self.old.is_some_and(is_selected);
        let by_rules = match value::items(&resources["resourceRules"]) {
            _ if self.by_rules(resources, "excludeResourceRules") != Match::No => Match::No,
            [] => Match::Yes,
            _ => self.by_rules(resources, "resourceRules"),
        };
        by_rules.min(by_labels.into()).min(self.by_namespace(&resources["namespaceSelector"]))
    }

    fn by_rules(&self, resources: &Value, list: &str) -> Match {
        let rules = value::items(&resources[list]);
        let covers = |version: &str| rules.iter().any(|rule| self.fits(rule, version));
        if covers(&self.kind.version) {
            return match self.subresource {
                Some(Subresource::Scale) => Match::Unchecked("it would be given a Scale".into()),
                _ => Match::Yes,
            };
        }
        let mut versions = self.server.schema.versions(self.kind).iter();
        match versions.find(|it| resources["matchPolicy"] != "Exact" && covers(&it.version)) {
            Some(other) => {
                Match::Unchecked(format!("it would be given the object as {}", other.api_version()))
            }
            None => Match::No,
        }
    }

    fn fits(&self, rule: &Value, version: &str) -> bool {
        let is = |stated: &str, ours: &str| stated == "*" || stated == ours;
        let lists =
            |list: &str, ours: &str| value::items(&rule[list]).iter().any(|it| is(text(it), ours));
        let is_ours = |stated: &Value| {
            let (resource, subresource) =
                text(stated).split_once('/').unwrap_or((text(stated), ""));
            is(resource, &self.resource.plural)
                && is(subresource, self.subresource.map_or("", Subresource::name))
        };
        let scope = if self.namespace.is_some() { "Namespaced" } else { "Cluster" };
        let names = value::items(&rule["resourceNames"]);
        lists("operations", self.operation())
            && lists("apiGroups", &self.kind.group)
            && lists("apiVersions", version)
            && value::items(&rule["resources"]).iter().any(is_ours)
            && is(rule["scope"].as_str().unwrap_or("*"), scope)
            && (names.is_empty() || names.contains(&self.object["metadata"]["name"]))
    }

    fn by_namespace(&self, selector: &Value) -> Match {
        if self.is("", "Namespace") {
            return selects(selector, &self.object["metadata"]["labels"]).into();
        }
        let Some(name) = self.namespace else { return Match::Yes };
        if let Some(namespace) = &self.namespace_object {
            return selects(selector, &namespace["metadata"]["labels"]).into();
        }
        // Of a namespace that is not known, one label is.
        let labels = json!({NAME_LABEL: name});
        let stated = value::entries(&selector["matchLabels"])
            .map(|(key, it)| (key.as_str(), json!({"matchLabels": {key: it}})));
        let terms = value::items(&selector["matchExpressions"]).iter();
        let terms =
            stated.chain(terms.map(|it| (text(&it["key"]), json!({"matchExpressions": [it]}))));
        let verdict = |(key, term): (&str, Value)| match key {
            NAME_LABEL => selects(&term, &labels).into(),
            _ => Match::Unchecked(self.unknown_namespace()),
        };
        terms.map(verdict).min().unwrap_or(Match::Yes)
    }
}
