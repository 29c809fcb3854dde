//! Nodes, namespaces, leases, events, classes and API services.

use super::networking::ONE_RANGE_A_FAMILY;
use super::prelude::*;

const MAX_USER_PRIORITY: i64 = 1_000_000_000;
const SYSTEM_CLASSES: &[&str] = &["system-cluster-critical", "system-node-critical"];
const LOCAL: &[When] = &[Unset("service")];

const LEASE_STRATEGY: &Syntax =
    &Syntax::new("OldestEmulationVersion, or a name with a domain", |text| {
        text == "OldestEmulationVersion" || PREFIXED_NAME.holds(text)
    });

pub const TABLE: Table = &[
    (
        &["storagemigration.v1.StorageVersionMigration"],
        &[
            required("spec.resource.resource"),
            text("spec.resource.resource", LETTER_LABEL),
            text("spec.resource.group", DNS_SUBDOMAIN),
            immutable("spec"),
        ],
    ),
    (
        &["core.v1.Namespace"],
        &[
            text("spec.finalizers", super::metadata::FINALIZER),
            finds(
                "metadata.labels",
                "a pod-security label is enforce, warn or audit with a level (privileged, baseline, restricted), or that and -version with latest or v1.N",
                odd_security_labels,
            ),
        ],
    ),
    (
        &["core.v1.NodeSpec"],
        &[
            text("podCIDRs", CIDR),
            unambiguous("podCIDRs"),
            text("podCIDRs", TIDY_CIDR).warns().since(33),
            Rule { field: "podCIDRs", ..ONE_RANGE_A_FAMILY },
            immutable("podCIDRs").when(&[WasSet("podCIDRs")]),
            immutable("providerID").when(&[WasSet("providerID")]),
            immutable("externalID"),
            deprecated("externalID"),
            deprecated("configSource"),
            unique_by("taints", &["key", "effect"]),
        ],
    ),
    (
        &["core.v1.Taint"],
        &[
            required("key"),
            text("key", QUALIFIED_NAME),
            text("value", LABEL_VALUE),
            required("effect"),
        ],
    ),
    (
        &["coordination.v1.LeaseSpec"],
        &[
            at_least("leaseDurationSeconds", 1),
            at_least("leaseTransitions", 0),
            text("strategy", LEASE_STRATEGY),
            forbidden("preferredHolder").when(&[Unset("strategy")]),
        ],
    ),
    (
        &["node.v1.RuntimeClass"],
        &[required("handler"), text("handler", DNS_LABEL), immutable("handler")],
    ),
    (
        &["scheduling.v1.PriorityClass"],
        &[
            holds("metadata.name", "may not start with system-", |it| {
                let name = value::text(it.value);
                !name.starts_with("system-") || SYSTEM_CLASSES.contains(&name)
            }),
            holds("value", "must be at most 1000000000", |it| {
                int(it.value) <= MAX_USER_PRIORITY
                    || SYSTEM_CLASSES.contains(&value::text(&it.parent["metadata"]["name"]))
            }),
            immutable("value"),
            immutable("preemptionPolicy"),
            needs_cluster("globalDefault", "whether another class is the `globalDefault`"),
        ],
    ),
    (
        &["core.v1.Event"],
        &[
            holds("involvedObject", "must be in the event's namespace", |it| {
                is_in_namespace(it, "involvedObject")
            })
            .blames("involvedObject.namespace"),
            required("reportingComponent").when(&[Set("eventTime")]),
            text("reportingComponent", QUALIFIED_NAME).when(&[Set("eventTime")]),
            max_bytes("message", 1024).when(&[Set("eventTime")]),
        ],
    ),
    (
        &["core.v1.Event", "events.v1.Event"],
        &[
            required("reportingInstance").when(&[Set("eventTime")]),
            max_bytes("reportingInstance", 128).when(&[Set("eventTime")]),
            required("action").when(&[Set("eventTime")]),
            max_bytes("action", 128).when(&[Set("eventTime")]),
            required("reason").when(&[Set("eventTime")]),
            max_bytes("reason", 128).when(&[Set("eventTime")]),
        ],
    ),
    (
        &["events.v1.Event"],
        &[
            text("metadata.name", DNS_SUBDOMAIN),
            holds("regarding", "must be in the event's namespace", |it| {
                is_in_namespace(it, "regarding")
            })
            .blames("regarding.namespace"),
            required("eventTime"),
            required("reportingController"),
            text("reportingController", QUALIFIED_NAME),
            required("type"),
            among("type", &["Normal", "Warning"]),
            max_bytes("note", 1024),
            at_least("series.count", 2),
            required("series.lastObservedTime"),
            forbidden("deprecatedCount"),
            forbidden("deprecatedFirstTimestamp"),
            forbidden("deprecatedLastTimestamp"),
            forbidden("deprecatedSource.component"),
            forbidden("deprecatedSource.host"),
            immutable("action"),
            immutable("eventTime"),
            immutable("note"),
            immutable("reason"),
            immutable("regarding"),
            immutable("related"),
            immutable("reportingController"),
            immutable("reportingInstance"),
            immutable("type"),
        ],
    ),
    (
        &["apiregistration.v1.APIService"],
        &[holds("metadata.name", "must be spec.version, a dot and spec.group", |it| {
            let spec = &it.owner.new["spec"];
            *it.value
                == format!("{}.{}", value::text(&spec["version"]), value::text(&spec["group"]))
        })],
    ),
    (
        &["apiregistration.v1.APIServiceSpec"],
        &[
            required("group").when(&[IsNot("version", &["v1"])]),
            text("group", DNS_SUBDOMAIN),
            required("version"),
            text("version", LETTER_LABEL),
            range("groupPriorityMinimum", 1, 20000),
            range("versionPriority", 1, 1000),
            forbidden("caBundle").when(LOCAL),
            forbidden("insecureSkipTLSVerify").when(LOCAL),
            at_most_one_of(&["caBundle", "insecureSkipTLSVerify"]),
            required("service.name"),
            required("service.namespace"),
            port("service.port"),
        ],
    ),
];

/// An event about something outside all namespaces stands in `default`.
fn is_in_namespace(it: At, field: &str) -> bool {
    let own = value::text(&it.parent["metadata"]["namespace"]);
    match value::text(&it.parent[field]["namespace"]) {
        _ if own.is_empty() => true,
        "" => own == "default" || own == "kube-system" && is_set(&it.parent["eventTime"]),
        theirs => theirs == own || is_set(&it.parent["eventTime"]),
    }
}

fn odd_security_labels<'v>(namespace: &Owner<'v>) -> Vec<&'v Value> {
    let mut found = Vec::new();
    for (key, label) in value::entries(&namespace.new["metadata"]["labels"]) {
        let Some(setting) = key.strip_prefix("pod-security.kubernetes.io/") else { continue };
        let text = value::text(label);
        let is_valid = match setting {
            "enforce" | "warn" | "audit" => {
                ["privileged", "baseline", "restricted"].contains(&text)
            }
            "enforce-version" | "warn-version" | "audit-version" => {
                text == "latest"
                    || text.strip_prefix("v1.").is_some_and(|it| {
                        it.parse::<u32>().is_ok_and(|minor| minor.to_string() == it)
                    })
            }
            _ => true,
        };
        found.extend((!is_valid).then_some(label));
    }
    found
}
