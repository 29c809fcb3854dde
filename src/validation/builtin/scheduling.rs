//! Where a pod may run: selectors, affinity, spreading and tolerations.

use super::prelude::*;

pub const TABLE: Table = &[
    (
        &["core.v1.PodSpec", "node.v1.Scheduling"],
        &[keys("nodeSelector", QUALIFIED_NAME), text("nodeSelector", LABEL_VALUE)],
    ),
    (
        &["core.v1.PodSpec"],
        &[
            keys("nodeSelector", CURRENT_LABEL).warns(),
            unique_by("topologySpreadConstraints", &["topologyKey", "whenUnsatisfiable"]),
        ],
    ),
    (&["node.v1.Scheduling"], &[unique_by("tolerations", &["key", "operator", "value", "effect"])]),
    (
        &["core.v1.Toleration"],
        &[
            text("key", QUALIFIED_NAME),
            holds("", "needs a key", |it| is_set(&it.value["key"]))
                .when(&[IsNot("operator", &["Exists"])]),
            text("value", LABEL_VALUE).when(&[Is("operator", &["", "Equal"])]),
            among("operator", &["", "Equal", "Exists"])
                .since(35)
                .mend("Lt and Gt need a feature gate"),
            among("operator", &["Equal"]).when(&[Set("value")]),
            holds("", "needs the effect NoExecute", |it| it.value["effect"] == "NoExecute")
                .when(&[Set("tolerationSeconds")]),
        ],
    ),
    (&["core.v1.NodeSelector"], &[required("nodeSelectorTerms")]),
    (
        &["core.v1.NodeSelectorTerm"],
        &[
            text("matchExpressions.key", QUALIFIED_NAME),
            text("matchExpressions.key", CURRENT_LABEL).warns(),
            among("matchFields.key", &["metadata.name"]),
            among("matchFields.operator", &["In", "NotIn"]),
            max_items("matchFields.values", 1),
            text("matchFields.values", DNS_SUBDOMAIN),
        ],
    ),
    (
        &["core.v1.NodeSelector"],
        &[text("nodeSelectorTerms.matchExpressions.values", LABEL_VALUE).since(33)],
    ),
    (
        &["core.v1.NodeSelectorRequirement"],
        &[
            required("key"),
            required("operator"),
            required("values").when(&[Is("operator", &["In", "NotIn", "Gt", "Lt"])]),
            max_items("values", 1).when(&[Is("operator", &["Gt", "Lt"])]),
            forbidden("values").when(&[Is("operator", &["Exists", "DoesNotExist"])]),
        ],
    ),
    (
        &["core.v1.PreferredSchedulingTerm"],
        &[text("preference.matchExpressions.values", LABEL_VALUE).warns().since(33)],
    ),
    (
        &["core.v1.PreferredSchedulingTerm", "core.v1.WeightedPodAffinityTerm"],
        &[range("weight", 1, 100)],
    ),
    (
        &["core.v1.PodAffinityTerm", "core.v1.TopologySpreadConstraint"],
        &[
            required("topologyKey"),
            text("topologyKey", CURRENT_LABEL).warns(),
            required("labelSelector").warns().mend("without one, no pod is matched"),
            text("matchLabelKeys", QUALIFIED_NAME),
            forbidden("matchLabelKeys").when(&[Unset("labelSelector")]),
            finds("matchLabelKeys", "may not name a key that labelSelector has", keys_in_selector),
        ],
    ),
    (
        &["core.v1.PodAffinityTerm"],
        &[
            text("topologyKey", QUALIFIED_NAME),
            text("namespaces", DNS_LABEL),
            text("mismatchLabelKeys", QUALIFIED_NAME),
            forbidden("mismatchLabelKeys").when(&[Unset("labelSelector")]),
            holds("matchLabelKeys", "may share no key with mismatchLabelKeys", |it| {
                !value::items(it.value)
                    .iter()
                    .any(|key| value::items(&it.parent["mismatchLabelKeys"]).contains(key))
            }),
        ],
    ),
    (
        &["core.v1.TopologySpreadConstraint"],
        &[
            at_least("maxSkew", 1),
            required("whenUnsatisfiable"),
            at_least("minDomains", 1),
            forbidden("minDomains").when(&[IsNot("whenUnsatisfiable", &["DoNotSchedule"])]),
        ],
    ),
];

pub const CURRENT_LABEL: &Syntax = &Syntax::new("a node label that is not deprecated", |text| {
    let deprecated = [
        "beta.kubernetes.io/arch",
        "beta.kubernetes.io/os",
        "beta.kubernetes.io/instance-type",
        "failure-domain.beta.kubernetes.io/region",
        "failure-domain.beta.kubernetes.io/zone",
        "node-role.kubernetes.io/master",
    ];
    !deprecated.contains(&text)
});

/// A Pod's own labels have been merged into its selectors by now, which accounts for one mention.
fn keys_in_selector<'v>(term: &Owner<'v>) -> Vec<&'v Value> {
    let selector = &term.new["labelSelector"];
    let mut keys = term.all("matchLabelKeys");
    keys.retain(|key| {
        let expressions =
            values_at(selector, "matchExpressions.key").into_iter().filter(|it| it == key);
        expressions.count() + usize::from(selector["matchLabels"].get(value::text(key)).is_some())
            > 1
    });
    keys
}
