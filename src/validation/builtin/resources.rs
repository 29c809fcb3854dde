//! Requests, limits and quotas.

use super::pod::containers;
use super::prelude::*;
use crate::value::quantity::{NANOS, amount};

const COMPUTE: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];
const COUNTED: [&str; 9] = [
    "pods",
    "resourcequotas",
    "services",
    "replicationcontrollers",
    "secrets",
    "configmaps",
    "persistentvolumeclaims",
    "services.nodeports",
    "services.loadbalancers",
];

fn is_native(name: &str) -> bool {
    !name.contains('/') || name.contains("kubernetes.io/")
}

/// A resource that some vendor defines, such as example.com/gpu.
pub fn is_extended(name: &str) -> bool {
    !is_native(name) && !name.starts_with("requests.") && is_qualified(&format!("requests.{name}"))
}

fn is_huge_pages(name: &str) -> bool {
    name.starts_with("hugepages-")
}

/// Whether a limit may be above the request.
fn can_overcommit(name: &str) -> bool {
    is_native(name) && !is_huge_pages(name)
}

/// A request or limit of a pod, as a quota names it.
fn is_compute_quota(name: &str) -> bool {
    COMPUTE
        .contains(&name.strip_prefix("requests.").or(name.strip_prefix("limits.")).unwrap_or(name))
}

fn is_quota_name(name: &str) -> bool {
    is_compute_quota(name)
        || COUNTED.contains(&name)
        || name == "requests.storage"
        || is_huge_pages(name.strip_prefix("requests.").unwrap_or(name))
}

pub const CONTAINER_RESOURCE: &Syntax = &Syntax::new(
    "cpu, memory, ephemeral-storage, hugepages-SIZE, or a name with a domain",
    |name| {
        let is_prefixed = name.contains('/') && (is_native(name) || is_extended(name));
        is_qualified(name) && (COMPUTE.contains(&name) || is_huge_pages(name) || is_prefixed)
    },
);
const POD_RESOURCE: &Syntax = &Syntax::new("cpu, memory or hugepages-SIZE", |name| {
    name == "cpu" || name == "memory" || is_huge_pages(name)
});
const QUOTA_RESOURCE: &Syntax = &Syntax::new(
    "a resource that a quota knows, such as requests.cpu or pods, or a name with a /, such as count/jobs.batch",
    |name| is_qualified(name) && (name.contains('/') || is_quota_name(name)),
);
const ANY_RESOURCE: &Syntax =
    &Syntax::new("a standard resource, or a name with a domain", |name| {
        QUOTA_RESOURCE.holds(name) || name == "storage"
    });

const WHOLE: &str = "must be a whole number, for a resource that is counted";
const WHOLE_BYTES: &str =
    "should be a whole number of bytes; `m` means a thousandth, and `M` a million";
const OF_PODS: &[When] = &[Is("type", &["Pod", "Container"])];

pub const TABLE: Table = &[
    (
        &["core.v1.ResourceRequirements"],
        &[
            keys("limits", CONTAINER_RESOURCE),
            keys("requests", CONTAINER_RESOURCE),
            at_least("limits", 0),
            at_least("requests", 0),
            finds("limits", WHOLE, |it| fractions(it.new, &["limits", "requests"], is_extended)),
            finds("requests", "must be at most the limit", |it| {
                above(it.new, "requests", "limits")
            }),
            finds(
                "requests",
                "must equal the limit, for huge pages and for resources with a domain",
                overcommitted,
            ),
            holds(
                "requests",
                "huge pages and resources with a domain need a limit beside their request",
                |it| {
                    value::entries(it.value)
                        .all(|(name, _)| can_overcommit(name) || is_set(&it.parent["limits"][name]))
                },
            )
            .blames("limits"),
            finds("limits", "must be a whole number of pages", |it| {
                partial_pages(it.new, &["limits", "requests"])
            }),
            finds(
                "limits",
                "huge pages need a request or limit for cpu or memory beside them",
                |it| lone_huge_pages(it.new, &["limits", "requests"]),
            ),
            required("claims.name"),
            unique_by("claims", &["name", "request"]),
            text("claims.request", DNS_LABEL),
        ],
    ),
    (
        &["core.v1.Container"],
        &[finds("resources", WHOLE_BYTES, |it| {
            fractions(&it.new["resources"], &["limits", "requests"], |name| {
                name == "memory" || name == "ephemeral-storage"
            })
        })
        .warns()],
    ),
    (
        &["core.v1.VolumeResourceRequirements"],
        &[finds("requests", WHOLE_BYTES, |it| {
            fractions(it.new, &["limits", "requests"], |name| name == "storage")
        })
        .warns()],
    ),
    (
        &["core.v1.PodSpec"],
        &[
            keys("resources.limits", POD_RESOURCE),
            keys("resources.requests", POD_RESOURCE),
            forbidden("resources.claims"),
            finds(
                "resources.requests",
                "must be at least what the containers request together",
                small_pod_requests,
            ),
            finds(
                "containers.resources.limits",
                "must be at most the pod's own limit",
                large_container_limits,
            ),
            keys("overhead", CONTAINER_RESOURCE),
            at_least("overhead", 0),
            finds("overhead", WHOLE, |it| fractions(it.new, &["overhead"], is_extended)),
            finds("overhead", "must be a whole number of pages", |it| {
                partial_pages(it.new, &["overhead"])
            }),
            finds("overhead", "huge pages need cpu or memory beside them", |it| {
                lone_huge_pages(it.new, &["overhead"])
            }),
        ],
    ),
    (
        &["node.v1.Overhead"],
        &[
            keys("podFixed", CONTAINER_RESOURCE),
            at_least("podFixed", 0),
            finds("podFixed", WHOLE, |it| fractions(it.new, &["podFixed"], is_extended)),
            finds("podFixed", "must be a whole number of pages", |it| {
                partial_pages(it.new, &["podFixed"])
            }),
            finds("podFixed", "huge pages need cpu or memory beside them", |it| {
                lone_huge_pages(it.new, &["podFixed"])
            }),
        ],
    ),
    (
        &["core.v1.ResourceQuotaSpec"],
        &[
            keys("hard", QUOTA_RESOURCE),
            at_least("hard", 0),
            finds("hard", WHOLE, |it| {
                fractions(it.new, &["hard"], |name| COUNTED.contains(&name) || is_extended(name))
            }),
            finds(
                "hard",
                "a request should be at most the limit of the same resource",
                quota_above_limit,
            )
            .when(&[Creating])
            .warns()
            .since(35),
            finds(
                "scopes",
                "a scope may only limit what it tracks: pods and their cpu and memory",
                untracked_scopes,
            ),
            holds("scopes", "may not hold a scope and its opposite", |it| {
                is_consistent(&values_at(it.value, ""))
            }),
            holds("scopeSelector", "may not hold a scope and its opposite", |it| {
                is_consistent(&values_at(it.value, "matchExpressions.scopeName"))
            }),
            finds("scopes", "cannot change after creation", changed_scopes)
                .blames("scopes")
                .mend("delete the quota and create it again"),
        ],
    ),
    (
        &["core.v1.ScopedResourceSelectorRequirement"],
        &[
            required("scopeName"),
            required("operator"),
            among("operator", &["Exists"])
                .when(&[IsNot("scopeName", &["PriorityClass", "VolumeAttributesClass"])]),
            required("values").when(&[Is("operator", &["In", "NotIn"])]),
            forbidden("values").when(&[Is("operator", &["Exists", "DoesNotExist"])]),
        ],
    ),
    (&["core.v1.LimitRangeSpec"], &[unique("limits.type")]),
    (
        &["core.v1.LimitRangeItem"],
        &[
            required("type"),
            text("type", LIMIT_TYPE),
            keys("max", CONTAINER_RESOURCE).when(OF_PODS),
            keys("min", CONTAINER_RESOURCE).when(OF_PODS),
            keys("default", CONTAINER_RESOURCE).when(OF_PODS),
            keys("defaultRequest", CONTAINER_RESOURCE).when(OF_PODS),
            keys("maxLimitRequestRatio", CONTAINER_RESOURCE).when(OF_PODS),
            keys("max", ANY_RESOURCE),
            keys("min", ANY_RESOURCE),
            keys("default", ANY_RESOURCE),
            keys("defaultRequest", ANY_RESOURCE),
            keys("maxLimitRequestRatio", ANY_RESOURCE),
            forbidden("default").when(&[Is("type", &["Pod"])]),
            forbidden("defaultRequest").when(&[Is("type", &["Pod"])]),
            holds("", "needs a min or a max for storage", |it| {
                is_set(&it.value["min"]["storage"]) || is_set(&it.value["max"]["storage"])
            })
            .when(&[Is("type", &["PersistentVolumeClaim"])]),
            finds("min", "must be at most max", |it| above(it.new, "min", "max")),
            finds("default", "must be at least min", |it| below(it.new, "default", "min")),
            finds("defaultRequest", "must be at least min", |it| {
                below(it.new, "defaultRequest", "min")
            }),
            finds("default", "must be at most max", |it| above(it.new, "default", "max")),
            finds("defaultRequest", "must be at most default and max", |it| {
                ["default", "max"]
                    .iter()
                    .flat_map(|high| above(it.new, "defaultRequest", high))
                    .collect()
            }),
            finds(
                "defaultRequest",
                "must equal default, for huge pages and for resources with a domain",
                overcommitted_default,
            ),
            finds("maxLimitRequestRatio", "must be from 1 to max divided by min", odd_ratios),
        ],
    ),
];

const LIMIT_TYPE: &Syntax =
    &Syntax::new("Pod, Container, PersistentVolumeClaim, or a name with a domain", |text| {
        ["Pod", "Container", "PersistentVolumeClaim"].contains(&text) || PREFIXED_NAME.holds(text)
    });

/// The amounts in these lists for which `is_odd` holds of the resource and the amount.
fn amounts<'v>(
    owner: &'v Value,
    lists: &[&str],
    is_odd: impl Fn(&str, i128) -> bool,
) -> Vec<&'v Value> {
    let entries = lists.iter().flat_map(|list| value::entries(&owner[list]));
    entries
        .filter(|(name, it)| amount(it).is_some_and(|it| is_odd(name, it)))
        .map(|(_, it)| it)
        .collect()
}

fn fractions<'v>(owner: &'v Value, lists: &[&str], is_whole: fn(&str) -> bool) -> Vec<&'v Value> {
    amounts(owner, lists, |name, size| is_whole(name) && size % NANOS != 0)
}

fn above<'v>(owner: &'v Value, low: &str, high: &str) -> Vec<&'v Value> {
    amounts(owner, &[low], |name, size| amount(&owner[high][name]).is_some_and(|most| size > most))
}

fn below<'v>(owner: &'v Value, high: &str, low: &str) -> Vec<&'v Value> {
    amounts(owner, &[high], |name, size| {
        amount(&owner[low][name]).is_some_and(|least| size < least)
    })
}

fn overcommitted<'v>(it: &Owner<'v>) -> Vec<&'v Value> {
    amounts(it.new, &["requests"], |name, size| {
        !can_overcommit(name) && amount(&it.new["limits"][name]).is_some_and(|limit| size < limit)
    })
}

fn overcommitted_default<'v>(it: &Owner<'v>) -> Vec<&'v Value> {
    amounts(it.new, &["defaultRequest"], |name, size| {
        !can_overcommit(name) && amount(&it.new["default"][name]).is_some_and(|limit| size < limit)
    })
}

fn partial_pages<'v>(owner: &'v Value, lists: &[&str]) -> Vec<&'v Value> {
    amounts(owner, lists, |name, size| {
        let Some(page) = name.strip_prefix("hugepages-") else { return false };
        let bytes = (size + NANOS - 1) / NANOS * NANOS;
        amount(&page.into()).is_none_or(|page| page <= 0 || page % NANOS != 0 || bytes % page != 0)
    })
}

fn lone_huge_pages<'v>(owner: &'v Value, lists: &[&str]) -> Vec<&'v Value> {
    let has = |name| lists.iter().any(|list| is_set(&owner[list][name]));
    if has("cpu") || has("memory") {
        Vec::new()
    } else {
        amounts(owner, lists, |name, _| is_huge_pages(name))
    }
}

/// The most that a pod's containers request at one time.
pub fn requested(spec: &Value, side: &str, resource: &str) -> i128 {
    let of = |container: &Value| amount(&container["resources"][side][resource]).unwrap_or(0);
    let (mut sidecars, mut peak) = (0_i128, 0);
    for container in value::items(&spec["initContainers"]) {
        peak = peak.max(sidecars.saturating_add(of(container)));
        if container["restartPolicy"] == "Always" {
            sidecars = sidecars.saturating_add(of(container));
        }
    }
    peak.max(value::items(&spec["containers"]).iter().map(of).fold(sidecars, i128::saturating_add))
}

fn small_pod_requests<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    amounts(&spec.new["resources"], &["requests"], |name, size| {
        size < requested(spec.new, "requests", name)
    })
}

fn large_container_limits<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    let limits = &spec.new["resources"]["limits"];
    let regular = containers(spec.new).take(value::items(&spec.new["containers"]).len());
    let is_large = |name: &str, size| amount(&limits[name]).is_some_and(|most| size > most);
    regular
        .filter(|_| is_set(limits))
        .flat_map(|it| amounts(&it["resources"], &["limits"], is_large))
        .collect()
}

fn odd_ratios<'v>(it: &Owner<'v>) -> Vec<&'v Value> {
    amounts(it.new, &["maxLimitRequestRatio"], |name, ratio| {
        let bounds = amount(&it.new["min"][name]).zip(amount(&it.new["max"][name]));
        ratio < NANOS
            || bounds
                .is_some_and(|(min, max)| ratio as f64 / NANOS as f64 > max as f64 / min as f64)
    })
}

fn quota_above_limit<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    amounts(spec.new, &["hard"], |name, size| {
        let limit = format!("limits.{}", name.strip_prefix("requests.").unwrap_or(name));
        amount(&spec.new["hard"][limit]).is_some_and(|limit| size > limit)
    })
}

fn untracked_scopes<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    let tracks = |scope: &Value, name: &str| match value::text(scope) {
        "BestEffort" => name == "pods",
        "VolumeAttributesClass" => name == "persistentvolumeclaims" || name == "requests.storage",
        _ => name == "pods" || is_compute_quota(name) && !name.ends_with("ephemeral-storage"),
    };
    let mut scopes =
        [spec.all("scopes"), spec.all("scopeSelector.matchExpressions.scopeName")].concat();
    scopes.retain(|scope| {
        value::entries(&spec.new["hard"])
            .any(|(name, _)| is_quota_name(name) && !tracks(scope, name))
    });
    scopes
}

fn is_consistent(scopes: &[&Value]) -> bool {
    let has = |name: &str| scopes.iter().any(|it| *it == name);
    !(has("BestEffort") && has("NotBestEffort") || has("Terminating") && has("NotTerminating"))
}

fn changed_scopes<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    let set = |spec| values_at(spec, "scopes").into_iter().collect::<foldhash::HashSet<_>>();
    let is_changed = spec.old.is_some_and(|old| set(old) != set(spec.new));
    Vec::from_iter(is_changed.then(|| spec.new.get("scopes").unwrap_or(spec.new)))
}
