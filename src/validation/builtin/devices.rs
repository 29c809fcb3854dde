//! Dynamic resource allocation.

use super::prelude::*;

const ATTRIBUTE: &Syntax =
    &Syntax::new("an identifier of at most 32 characters, after an optional `domain/`", |text| {
        let (domain, name) = text.split_once('/').unwrap_or(("a", text));
        // The server passes whatever has a second slash.
        name.contains('/') || DRIVER_NAME.holds(domain) && name.len() <= 32 && is_identifier(name)
    });
const FULL_ATTRIBUTE: &Syntax =
    &Syntax::new("a domain and an identifier, as example.com/model", |text| {
        text.contains('/') && ATTRIBUTE.holds(text)
    });
const POOL: &Syntax =
    &Syntax::new("DNS names with slashes, at most 253 characters in all", |text| {
        text.len() <= 253 && text.split('/').all(is_subdomain)
    });
const VERSION: &Syntax = &Syntax::new("a semantic version, as 1.2.3", |text| {
    let core = text.split(['-', '+']).next().unwrap_or_default();
    let is_number = |part: &str| part.parse::<u64>().is_ok_and(|it| it.to_string() == part);
    core.split('.').count() == 3 && core.split('.').all(is_number)
});
const EXTENDED: &Syntax =
    &Syntax::new("a name with a domain of your own, as example.com/gpu", |text| {
        PREFIXED_NAME.holds(text)
            && !text.starts_with("requests.")
            && !text.contains("kubernetes.io/")
    });
const NAMES_REQUEST: &str = "must name a request of the claim, or request/subrequest";

pub const TABLE: Table = &[
    (&["resource.v1.ResourceClaim", "resource.v1.ResourceClaimTemplate"], &[immutable("spec")]),
    (
        &["resource.v1.ResourceClaimTemplateSpec"],
        &[
            keys("metadata.labels", QUALIFIED_NAME),
            text("metadata.labels", LABEL_VALUE),
            keys("metadata.annotations", ANY_CASE_QUALIFIED_NAME),
            super::volume::PLAIN_METADATA,
        ],
    ),
    (
        &["resource.v1.DeviceClaim"],
        &[
            max_items("requests", 32),
            unique("requests.name"),
            max_items("constraints", 32),
            max_items("config", 32),
            finds("constraints.requests", NAMES_REQUEST, |it| {
                unknown_requests(it, "constraints.requests")
            }),
            finds("config.requests", NAMES_REQUEST, |it| unknown_requests(it, "config.requests")),
        ],
    ),
    (
        &["resource.v1.DeviceRequest"],
        &[one_besides(&["name"]), max_items("firstAvailable", 8), unique("firstAvailable.name")],
    ),
    (
        &["resource.v1.DeviceRequest", "resource.v1.DeviceSubRequest", "resource.v1.Device"],
        &[required("name"), text("name", DNS_LABEL)],
    ),
    (
        &["resource.v1.ExactDeviceRequest", "resource.v1.DeviceSubRequest"],
        &[
            required("deviceClassName"),
            text("deviceClassName", DNS_SUBDOMAIN),
            among("allocationMode", &["ExactCount", "All"]),
            at_least("count", 1),
            forbidden("count").when(&[Is("allocationMode", &["All"])]),
            max_items("selectors", 32),
            max_items("tolerations", 16),
            needs_cluster("adminAccess", "whether the namespace allows `adminAccess`"),
        ],
    ),
    (
        &["resource.v1.DeviceToleration"],
        &[
            text("key", QUALIFIED_NAME),
            text("value", LABEL_VALUE),
            among("effect", &["NoSchedule", "NoExecute", "None"]),
            forbidden("value").when(&[Is("operator", &["Exists"])]),
        ],
    ),
    (
        &["resource.v1.DeviceSelector"],
        &[
            required("cel"),
            required("cel.expression"),
            max_bytes("cel.expression", 10 << 10),
            needs_cluster("cel.expression", "whether each CEL `expression` compiles"),
        ],
    ),
    (
        &["resource.v1.DeviceConstraint"],
        &[
            required("matchAttribute").when(&[Unset("distinctAttribute")]),
            text("matchAttribute", FULL_ATTRIBUTE),
            text("distinctAttribute", FULL_ATTRIBUTE),
        ],
    ),
    (
        &["resource.v1.DeviceConstraint", "resource.v1.DeviceClaimConfiguration"],
        &[unique("requests")],
    ),
    (
        &["resource.v1.DeviceClaimConfiguration", "resource.v1.DeviceClassConfiguration"],
        &[
            required("opaque"),
            required("opaque.driver"),
            text("opaque.driver", DRIVER_NAME),
            required("opaque.parameters"),
            holds("opaque.parameters", "must be a map", |it| it.value.is_object()),
        ],
    ),
    (
        &["resource.v1.DeviceClassSpec"],
        &[
            max_items("selectors", 32),
            max_items("config", 32),
            text("extendedResourceName", EXTENDED),
        ],
    ),
    (
        &["resource.v1.DeviceTaint"],
        &[
            required("key"),
            text("key", QUALIFIED_NAME),
            text("value", LABEL_VALUE),
            required("effect"),
        ],
    ),
    (
        &["resource.v1.DeviceTaintSelector"],
        &[text("driver", DRIVER_NAME), text("pool", POOL), text("device", DNS_LABEL)],
    ),
    (
        &["resource.v1.CounterSet", "resource.v1.DeviceCounterConsumption"],
        &[
            required("counters"),
            max_items("counters", 32),
            keys("counters", DNS_LABEL),
            holds("counters", "may not be empty", |it| !value::is_hollow(it.value)),
        ],
    ),
    (
        &["resource.v1.Device"],
        &[
            max_items("taints", 16),
            max_items("consumesCounters", 2),
            required("consumesCounters.counterSet"),
            text("consumesCounters.counterSet", DNS_LABEL),
            unique("consumesCounters.counterSet"),
            text("nodeName", DNS_SUBDOMAIN),
            holds("allNodes", "must be true, if it is set", |it| *it.value == true),
            max_items("nodeSelector.nodeSelectorTerms", 1),
            max_items("bindingConditions", 4),
            text("bindingConditions", QUALIFIED_NAME),
            unique("bindingConditions"),
            required("bindingConditions").when(&[Set("bindingFailureConditions")]),
            max_items("bindingFailureConditions", 4),
            text("bindingFailureConditions", QUALIFIED_NAME),
            unique("bindingFailureConditions"),
            required("bindingFailureConditions").when(&[Set("bindingConditions")]),
            holds("bindingFailureConditions", "may share no item with bindingConditions", |it| {
                !value::items(it.value)
                    .iter()
                    .any(|item| value::items(&it.parent["bindingConditions"]).contains(item))
            }),
            finds("capacity", "can have no requestPolicy", |it| {
                value::children(&it.new["capacity"])
                    .filter_map(|it| it.get("requestPolicy"))
                    .collect()
            })
            .when(&[IsNot("allowMultipleAllocations", &["true"]), Creating])
            .blames("capacity"),
        ],
    ),
    (
        &["resource.v1.CapacityRequestPolicy"],
        &[
            at_most_one_of(&["validValues", "validRange"]),
            max_items("validValues", 10),
            required("validRange.min"),
            required("default").when(&[Set("validValues")]),
            required("default").when(&[Set("validRange")]),
            holds("validValues", "must rise, and include the default", |it| {
                let amounts: Vec<_> =
                    value::items(it.value).iter().map(value::quantity::amount).collect();
                amounts.is_sorted_by(|left, right| left < right)
                    && amounts.contains(&value::quantity::amount(&it.parent["default"]))
            }),
            needs_cluster("default", "whether the amounts of a `requestPolicy` agree"),
        ],
    ),
    (
        &["resource.v1.ResourceSliceSpec"],
        &[
            required("driver"),
            text("driver", DRIVER_NAME),
            holds("driver", "should be in lower case", |it| {
                !value::text(it.value).contains(char::is_uppercase)
            })
            .warns()
            .since(35),
            immutable("driver"),
            required("pool.name"),
            text("pool.name", POOL),
            immutable("pool.name"),
            at_least("pool.generation", 0),
            at_least("pool.resourceSliceCount", 1),
            one_of(&["nodeName", "nodeSelector", "allNodes", "perDeviceNodeSelection"]),
            text("nodeName", DNS_SUBDOMAIN),
            immutable("nodeName"),
            holds("allNodes", "must be true, if it is set", |it| *it.value == true),
            max_items("nodeSelector.nodeSelectorTerms", 1),
            holds("perDeviceNodeSelection", "must be true, if it is set", |it| *it.value == true),
            finds(
                "devices",
                "each needs one of nodeName, nodeSelector and allNodes with perDeviceNodeSelection, and none without it",
                misplaced_devices,
            ),
            at_most_one_of(&["devices", "sharedCounters"]),
            max_items("sharedCounters", 8),
            required("sharedCounters.name"),
            text("sharedCounters.name", DNS_LABEL),
            unique("sharedCounters.name"),
            max_items("devices", 128),
            unique("devices.name"),
            keys("devices.attributes", ATTRIBUTE),
            keys("devices.capacity", ATTRIBUTE),
        ],
    ),
    (
        &["resource.v1.DeviceAttribute"],
        &[
            holds("", "needs exactly one of bool, int, string and version", |it| {
                value::entries(it.value).count() == 1
            }),
            max_bytes("string", 64),
            text("version", VERSION),
            max_bytes("version", 64),
        ],
    ),
];

fn unknown_requests<'v>(claim: &Owner<'v>, path: &str) -> Vec<&'v Value> {
    let requests = claim.all("requests");
    let mut names = claim.all(path);
    names.retain(|name| {
        let (name, sub) = value::text(name)
            .split_once('/')
            .map_or((value::text(name), None), |(a, b)| (a, Some(b)));
        let has_sub = |it: &Value| {
            sub.is_none_or(|sub| values_at(it, "firstAvailable.name").iter().any(|it| *it == sub))
        };
        !requests.iter().any(|it| it["name"] == name && has_sub(it))
    });
    names
}

fn misplaced_devices<'v>(slice: &Owner<'v>) -> Vec<&'v Value> {
    let wanted = usize::from(slice.new["perDeviceNodeSelection"] == true);
    let mut devices = slice.all("devices");
    devices.retain(|it| {
        ["nodeName", "nodeSelector", "allNodes"].iter().filter(|name| is_set(&it[name])).count()
            != wanted
    });
    devices
}
