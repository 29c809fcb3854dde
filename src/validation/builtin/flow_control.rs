//! API priority and fairness.

use super::admission::{ALONE, has_lone_wildcard};
use super::prelude::*;

const VERBS: &[&str] = &[
    "*",
    "get",
    "list",
    "create",
    "update",
    "delete",
    "deletecollection",
    "patch",
    "watch",
    "proxy",
];

const NAMESPACE: &Syntax = &Syntax::new("a namespace, or *", |text| text == "*" || is_label(text));
const ACCOUNT: &Syntax =
    &Syntax::new("a service account's name, or *", |text| text == "*" || is_subdomain(text));
const URL_PATTERN: &Syntax = &Syntax::new("*, or an absolute path that may end in /*", |text| {
    let path = text.strip_suffix("/*").map_or(text.into(), |it| format!("{it}/"));
    text == "*" || path.starts_with('/') && !path.contains([' ', '*']) && !path.contains("//")
});

pub const TABLE: Table = &[
    (
        &["flowcontrol.v1.FlowSchema"],
        &[
            range("spec.matchingPrecedence", 1, 10000),
            range("spec.matchingPrecedence", 2, 10000).when(&[IsNot("metadata.name", &["exempt"])]),
        ],
    ),
    (
        &["flowcontrol.v1.FlowSchemaSpec"],
        &[
            required("distinguisherMethod.type"),
            among("distinguisherMethod.type", &["ByUser", "ByNamespace"]),
            required("priorityLevelConfiguration.name"),
            text("priorityLevelConfiguration.name", DNS_SUBDOMAIN),
        ],
    ),
    (
        &["flowcontrol.v1.PolicyRulesWithSubjects"],
        &[required("subjects"), required("resourceRules").when(&[Unset("nonResourceRules")])],
    ),
    (
        &["flowcontrol.v1.Subject"],
        &[
            required("kind"),
            among("kind", &["User", "Group", "ServiceAccount"]),
            at_most_one_besides(&["kind"]),
            required("user").when(&[Is("kind", &["User"])]),
            required("group").when(&[Is("kind", &["Group"])]),
            required("serviceAccount").when(&[Is("kind", &["ServiceAccount"])]),
            required("user.name"),
            required("group.name"),
            required("serviceAccount.name"),
            text("serviceAccount.name", ACCOUNT),
            required("serviceAccount.namespace"),
            text("serviceAccount.namespace", DNS_LABEL),
        ],
    ),
    (
        &["flowcontrol.v1.ResourcePolicyRule", "flowcontrol.v1.NonResourcePolicyRule"],
        &[
            required("verbs"),
            among("verbs", VERBS),
            holds("verbs", ALONE, has_lone_wildcard),
            required("apiGroups"),
            holds("apiGroups", ALONE, has_lone_wildcard),
            required("resources"),
            holds("resources", ALONE, has_lone_wildcard),
            required("namespaces").when(&[Unset("clusterScope")]),
            text("namespaces", NAMESPACE),
            holds("namespaces", ALONE, has_lone_wildcard),
            required("nonResourceURLs"),
            text("nonResourceURLs", URL_PATTERN),
            holds("nonResourceURLs", ALONE, has_lone_wildcard),
        ],
    ),
    (
        &["flowcontrol.v1.PriorityLevelConfiguration"],
        &[among("spec.type", &["Limited"]).when(&[IsNot("metadata.name", &["exempt"])])],
    ),
    (
        &["flowcontrol.v1.PriorityLevelConfigurationSpec"],
        &[
            required("type"),
            required("limited").when(&[Is("type", &["Limited"])]),
            forbidden("limited").when(&[Is("type", &["Exempt"])]),
            forbidden("exempt").when(&[Is("type", &["Limited"])]),
        ],
    ),
    (
        &[
            "flowcontrol.v1.LimitedPriorityLevelConfiguration",
            "flowcontrol.v1.ExemptPriorityLevelConfiguration",
        ],
        &[
            at_least("nominalConcurrencyShares", 0),
            range("lendablePercent", 0, 100),
            at_least("borrowingLimitPercent", 0),
        ],
    ),
    (
        &["flowcontrol.v1.LimitResponse"],
        &[
            required("type"),
            among("type", &["Queue", "Reject"]),
            required("queuing").when(&[Is("type", &["Queue"])]),
            forbidden("queuing").when(&[Is("type", &["Reject"])]),
        ],
    ),
    (
        &["flowcontrol.v1.QueuingConfiguration"],
        &[
            at_least("queueLengthLimit", 1),
            range("queues", 1, 10_000_000),
            at_least("handSize", 1),
            holds(
                "handSize",
                "must be at most queues, and be dealt from them with 60 bits",
                |it| {
                    let (hand, queues) = (int(it.value), int(&it.parent["queues"]));
                    hand <= queues && ((queues as f64).log2() * hand as f64).ceil() <= 60.0
                },
            ),
        ],
    ),
];
