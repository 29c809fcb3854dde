//! HorizontalPodAutoscalers.

use super::prelude::*;

pub const TABLE: Table = &[
    (&["autoscaling.v2.HPAScalingRules"], &[at_least("tolerance", 0)]),
    (
        &[
            "autoscaling.v1.HorizontalPodAutoscalerSpec",
            "autoscaling.v2.HorizontalPodAutoscalerSpec",
        ],
        &[
            at_least("minReplicas", 1).until(36),
            at_least("minReplicas", 0).since(37),
            holds("minReplicas", "may be 0 only with an Object or External metric", |it| {
                *it.value != 0
                    || it
                        .owner
                        .all("metrics.type")
                        .iter()
                        .any(|it| *it == "Object" || *it == "External")
            })
            .since(37)
            .blames("metrics"),
            at_least("maxReplicas", 1),
            holds("maxReplicas", "must be at least minReplicas", |it| {
                int(it.value) >= int(&it.parent["minReplicas"])
            }),
            at_least("targetCPUUtilizationPercentage", 1),
            holds(
                "scaleTargetRef",
                "needs an apiVersion with a group, unless it is a ReplicationController",
                |it| {
                    let group = value::text(&it.value["apiVersion"])
                        .split_once('/')
                        .map_or("", |(group, _)| group);
                    !group.is_empty() || it.value["kind"] == "ReplicationController"
                },
            )
            .since(34),
        ],
    ),
    (
        &[
            "autoscaling.v1.CrossVersionObjectReference",
            "autoscaling.v2.CrossVersionObjectReference",
        ],
        &[
            required("kind"),
            text("kind", PATH_SEGMENT),
            required("name"),
            text("name", PATH_SEGMENT),
            holds("apiVersion", "must be a version, or group/version", |it| {
                value::text(it.value).matches('/').count() <= 1
            })
            .since(34),
        ],
    ),
    (
        &["autoscaling.v2.MetricSpec"],
        &[
            required("type"),
            among("type", &["Resource", "ContainerResource", "Pods", "Object", "External"]),
            at_most_one_besides(&["type"]),
            required("resource").when(&[Is("type", &["Resource"])]),
            required("containerResource").when(&[Is("type", &["ContainerResource"])]),
            required("pods").when(&[Is("type", &["Pods"])]),
            required("object").when(&[Is("type", &["Object"])]),
            required("external").when(&[Is("type", &["External"])]),
            required("pods.target.averageValue"),
            holds("object.target", "needs value or averageValue", |it| count(it, "value") > 0),
            holds("external.target", "needs either value or averageValue", |it| {
                count(it, "value") == 1
            }),
            required("containerResource.container"),
            text("containerResource.container", DNS_LABEL),
            text("containerResource.name", super::resources::CONTAINER_RESOURCE),
        ],
    ),
    (
        &["autoscaling.v2.ResourceMetricSource", "autoscaling.v2.ContainerResourceMetricSource"],
        &[
            required("name"),
            holds("target", "needs either averageUtilization or averageValue", |it| {
                count(it, "averageUtilization") == 1
            }),
        ],
    ),
    (
        &["autoscaling.v2.MetricIdentifier"],
        &[required("name"), text("name", PATH_SEGMENT), exempt("selector")],
    ),
    (
        &["autoscaling.v2.MetricTarget"],
        &[
            required("type"),
            among("type", &["Utilization", "Value", "AverageValue"]),
            positive("value"),
            positive("averageValue"),
            at_least("averageUtilization", 1),
        ],
    ),
    (
        &["autoscaling.v2.HPAScalingRules"],
        &[
            range("stabilizationWindowSeconds", 0, 3600),
            among("selectPolicy", &["Max", "Min", "Disabled"]),
            required("policies"),
            required("policies.type"),
            among("policies.type", &["Pods", "Percent"]),
            at_least("policies.value", 1),
            range("policies.periodSeconds", 1, 1800),
        ],
    ),
];

/// How many of `averageValue` and one other field a target sets.
fn count(target: At, other: &str) -> usize {
    ["averageValue", other].iter().filter(|field| is_set(&target.value[field])).count()
}
