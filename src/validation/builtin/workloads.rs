//! Deployments, StatefulSets, DaemonSets and ReplicaSets.

use super::metadata::selects;
use super::prelude::*;

const NEW_SELECTOR: &str = "create another object with the new selector, or delete this one with \
                            --cascade=orphan and create it again";
const NEW_STATEFUL_SET: &str = "delete the StatefulSet with --cascade=orphan, which keeps its Pods and claims, and create it again";
const NEW_CLAIM_TEMPLATE: &str = "to resize, edit each existing claim, then delete the StatefulSet with \
                                  --cascade=orphan and create it again";
const VOLUMES: &[&str] = &["template.spec.volumes.name", "volumeClaimTemplates.metadata.name"];
const LABELS: &str = "template.metadata.labels";
const MATCHING: &str = "the selector must match the template's labels";
const ROLLING: &[&str] = &["RollingUpdate"];

pub const SELECTS_TEMPLATE: Rule = holds("selector", MATCHING, |it| {
    selects(it.value, &it.parent["template"]["metadata"]["labels"])
})
.blames(LABELS)
.mend("give the template every label that the selector asks for");

const DOTLESS: Rule = text("metadata.name", DNS_LABEL)
    .when(&[Creating])
    .warns()
    .since(27)
    .mend("its Pods' hostnames are made of it");

pub const TABLE: Table = &[
    (
        &[
            "core.v1.Pod",
            "core.v1.ReplicationController",
            "apps.v1.Deployment",
            "apps.v1.ReplicaSet",
            "batch.v1.Job",
            "batch.v1.CronJob",
        ],
        &[DOTLESS],
    ),
    (
        &[
            "apps.v1.DeploymentSpec",
            "apps.v1.ReplicaSetSpec",
            "apps.v1.StatefulSetSpec",
            "apps.v1.DaemonSetSpec",
        ],
        &[
            required("selector"),
            holds("selector", "may not be empty", |it| !value::is_hollow(it.value)),
            SELECTS_TEMPLATE,
            immutable("selector").mend(NEW_SELECTOR),
        ],
    ),
    (
        &[
            "apps.v1.DeploymentSpec",
            "apps.v1.ReplicaSetSpec",
            "apps.v1.StatefulSetSpec",
            "apps.v1.DaemonSetSpec",
            "core.v1.ReplicationControllerSpec",
        ],
        &[
            required("template"),
            at_least("replicas", 0),
            at_least("minReadySeconds", 0),
            among("template.spec.restartPolicy", &["Always"]).mend("a Job is for pods that end"),
            forbidden("template.spec.activeDeadlineSeconds"),
        ],
    ),
    (
        &["core.v1.ReplicationControllerSpec"],
        &[
            required("selector"),
            holds("selector", MATCHING, |it| {
                value::entries(it.value)
                    .all(|(key, value)| it.parent["template"]["metadata"]["labels"][key] == *value)
            })
            .blames(LABELS),
        ],
    ),
    (&["apps.v1.DeploymentSpec", "apps.v1.DaemonSetSpec"], &[at_least("revisionHistoryLimit", 0)]),
    (
        &["apps.v1.DeploymentSpec"],
        &[holds("progressDeadlineSeconds", "must be above minReadySeconds", |it| {
            int(it.value) > int(&it.parent["minReadySeconds"]).max(0)
        })],
    ),
    (
        &["apps.v1.DeploymentStrategy", "apps.v1.StatefulSetUpdateStrategy"],
        &[forbidden("rollingUpdate").when(&[IsNot("type", ROLLING)])],
    ),
    (
        &["apps.v1.DaemonSetUpdateStrategy"],
        &[exempt("rollingUpdate").when(&[IsNot("type", ROLLING)])],
    ),
    (
        &["apps.v1.RollingUpdateDeployment", "apps.v1.RollingUpdateDaemonSet"],
        &[
            at_least("maxSurge", 0),
            at_least("maxUnavailable", 0),
            text("maxUnavailable", SHARE),
            holds("maxUnavailable", "may not be 0 while maxSurge is 0", |it| {
                !is_nil(it.value) || !is_nil(&it.parent["maxSurge"])
            }),
        ],
    ),
    (&["apps.v1.RollingUpdateDeployment"], &[text("maxSurge", PERCENTAGE)]),
    (
        &["apps.v1.RollingUpdateDaemonSet"],
        &[
            text("maxSurge", SHARE),
            holds("maxSurge", "must be 0 unless maxUnavailable is 0", |it| {
                is_nil(it.value) || is_nil(&it.parent["maxUnavailable"])
            }),
        ],
    ),
    (
        &["apps.v1.StatefulSetSpec"],
        &[
            text("serviceName", DNS_LABEL).since(33),
            at_least("ordinals.start", 0),
            among("updateStrategy.type", &["RollingUpdate", "OnDelete"])
                .since(37)
                .mend("Recreate needs a feature gate"),
            at_least("updateStrategy.rollingUpdate.maxUnavailable", 0),
            text("updateStrategy.rollingUpdate.maxUnavailable", SHARE),
            holds("updateStrategy.rollingUpdate.maxUnavailable", "may not be 0", |it| {
                !is_nil(it.value)
            }),
            at_least("updateStrategy.rollingUpdate.partition", 0),
            at_least("revisionHistoryLimit", 0).warns().since(34),
            among("persistentVolumeClaimRetentionPolicy.whenDeleted", &["Retain", "Delete"]),
            among("persistentVolumeClaimRetentionPolicy.whenScaled", &["Retain", "Delete"]),
            refers("template.spec.containers.volumeMounts.name", VOLUMES),
            refers("template.spec.initContainers.volumeMounts.name", VOLUMES),
            exempt("volumeClaimTemplates").until(32),
            exempt("volumeClaimTemplates.status"),
            immutable("serviceName").mend(NEW_STATEFUL_SET),
            immutable("podManagementPolicy").mend(NEW_STATEFUL_SET),
            immutable("revisionHistoryLimit").until(30).mend(NEW_STATEFUL_SET),
            immutable("volumeClaimTemplates").mend(NEW_CLAIM_TEMPLATE),
        ],
    ),
    (
        &["apps.v1.ControllerRevision"],
        &[required("data"), at_least("revision", 0), immutable("data")],
    ),
    (
        &["policy.v1.PodDisruptionBudgetSpec"],
        &[
            at_most_one_of(&["minAvailable", "maxUnavailable"]),
            at_least("minAvailable", 0),
            text("minAvailable", SHARE),
            at_least("maxUnavailable", 0),
            text("maxUnavailable", SHARE),
        ],
    ),
];

fn is_nil(amount: &Value) -> bool {
    *amount == 0 || percentage(value::text(amount)) == Some(0)
}
