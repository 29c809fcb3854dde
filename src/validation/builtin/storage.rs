//! Volumes, claims, their classes, and CSI drivers.

use super::prelude::*;
use crate::value::quantity::amount;

const OF_VOLUME: &[When] = &[Kind(&["PersistentVolume"])];
const INLINE: &[When] = &[Kind(&["VolumeAttachment"])];
const NEW_CLAIM: &str = "create another claim, and copy the data to it";

/// The fields of a volume's spec that are no source.
const SETTINGS: &[&str] = &[
    "accessModes",
    "capacity",
    "claimRef",
    "mountOptions",
    "nodeAffinity",
    "persistentVolumeReclaimPolicy",
    "storageClassName",
    "volumeAttributesClassName",
    "volumeMode",
];
/// What a volume may change. The last two have rules of their own.
const MUTABLE: &[&str] = &[
    "accessModes",
    "capacity",
    "claimRef",
    "mountOptions",
    "persistentVolumeReclaimPolicy",
    "storageClassName",
    "volumeAttributesClassName",
    "nodeAffinity",
    "csi.controllerExpandSecretRef",
];

const STORAGE: &Syntax = &Syntax::new("storage", |text| text == "storage");
const OPTIONAL_NAME: &Syntax =
    &Syntax::new(DNS_SUBDOMAIN.says, |text| text.is_empty() || is_subdomain(text));

pub const TABLE: Table = &[
    (
        &["core.v1.PersistentVolumeSpec", "core.v1.PersistentVolumeClaimSpec"],
        &[
            required("accessModes"),
            holds("accessModes", "may hold nothing beside ReadWriteOncePod", |it| {
                let modes = value::items(it.value);
                modes.iter().all(|it| *it == "ReadWriteOncePod")
                    || modes.iter().all(|it| *it != "ReadWriteOncePod")
            }),
            text("storageClassName", OPTIONAL_NAME),
            text("volumeAttributesClassName", OPTIONAL_NAME),
        ],
    ),
    (
        &["core.v1.PersistentVolumeClaimSpec"],
        &[
            holds("resources", "needs requests.storage", |it| {
                is_set(&it.value["requests"]["storage"])
            }),
            finds("resources.requests", "must be above 0", |it| {
                let size = it.new["resources"]["requests"].get("storage");
                Vec::from_iter(size.filter(|it| amount(it).is_some_and(|it| it <= 0)))
            }),
            holds("dataSource", "must name the same object as dataSourceRef", |it| {
                let other = &it.parent["dataSourceRef"];
                other.is_null()
                    || ["apiGroup", "kind", "name"].iter().all(|key| other[key] == it.value[key])
            }),
            required("dataSource.name"),
            required("dataSource.kind"),
            text("dataSource.apiGroup", OPTIONAL_NAME),
            among("dataSource.kind", &["PersistentVolumeClaim"])
                .when(&[Unset("dataSource.apiGroup")]),
            required("dataSourceRef.name"),
            required("dataSourceRef.kind"),
            text("dataSourceRef.apiGroup", OPTIONAL_NAME),
            among("dataSourceRef.kind", &["PersistentVolumeClaim"])
                .when(&[Unset("dataSourceRef.apiGroup")]),
            text("dataSourceRef.namespace", DNS_LABEL),
            forbidden("dataSource").when(&[Set("dataSourceRef.namespace")]),
        ],
    ),
    (
        &["core.v1.PersistentVolumeClaim"],
        &[
            immutable_except(
                "spec",
                &[
                    "resources.requests",
                    "storageClassName",
                    "volumeName",
                    "volumeAttributesClassName",
                ],
            )
            .when(&[Kind(&["PersistentVolumeClaim"])])
            .mend(NEW_CLAIM),
            immutable("spec.volumeName")
                .when(&[Kind(&["PersistentVolumeClaim"]), WasSet("spec.volumeName")]),
            finds("spec.storageClassName", "cannot change once it is set", changed_class)
                .when(&[Kind(&["PersistentVolumeClaim"])])
                .mend(NEW_CLAIM),
            immutable("spec.resources.requests")
                .when(&[Kind(&["PersistentVolumeClaim"]), WasNot("status.phase", &["Bound"])]),
            immutable("spec.volumeAttributesClassName")
                .when(&[Kind(&["PersistentVolumeClaim"]), WasNot("status.phase", &["Bound"])]),
            finds("spec.resources.requests", "can only grow", shrunk)
                .when(&[Kind(&["PersistentVolumeClaim"]), Was("status.phase", &["Bound"])])
                .mend(NEW_CLAIM),
            needs_cluster(
                "spec.resources.requests",
                "whether the claim's class allows a larger `storage`",
            )
            .when(&[Was("status.phase", &["Bound"])]),
        ],
    ),
    (
        &["core.v1.PersistentVolumeSpec"],
        &[
            one_besides(SETTINGS),
            required("capacity").when(OF_VOLUME),
            keys("capacity", STORAGE),
            positive("capacity"),
            required("nodeAffinity").when(&[Set("local")]),
            required("nodeAffinity.required"),
            holds("persistentVolumeReclaimPolicy", "Recycle is deprecated", |it| {
                *it.value != "Recycle"
            })
            .warns()
            .since(33),
            holds(
                "persistentVolumeReclaimPolicy",
                "may not be Recycle for the host's root",
                |it| *it.value != "Recycle" || it.parent["hostPath"]["path"] != "/",
            ),
            text("volumeAttributesClassName", NOT_EMPTY),
            forbidden("volumeAttributesClassName").when(&[Unset("csi")]),
            required("csi").when(INLINE),
            forbidden("capacity").when(INLINE),
            forbidden("claimRef").when(INLINE),
            forbidden("nodeAffinity").when(INLINE),
            forbidden("storageClassName").when(INLINE),
            among("persistentVolumeReclaimPolicy", &["Retain"]).when(INLINE),
            among("volumeMode", &["Filesystem"]).when(INLINE),
        ],
    ),
    (
        &["core.v1.PersistentVolume"],
        &[
            immutable_except("spec", MUTABLE),
            immutable("spec.nodeAffinity").when(&[WasSet("spec.nodeAffinity")]),
            immutable("spec.csi.controllerExpandSecretRef")
                .when(&[WasSet("spec.csi.controllerExpandSecretRef")]),
            required("spec.volumeAttributesClassName")
                .when(&[WasSet("spec.volumeAttributesClassName")]),
        ],
    ),
    (
        &["storage.v1.StorageClass"],
        &[
            required("provisioner"),
            text("provisioner", ANY_CASE_QUALIFIED_NAME),
            among("reclaimPolicy", &["Delete", "Retain", ""]),
            exempt("reclaimPolicy"),
            immutable("provisioner"),
            immutable("reclaimPolicy"),
            immutable("volumeBindingMode"),
            unique("allowedTopologies"),
        ],
    ),
    (
        &["storage.v1.StorageClass", "storage.v1.VolumeAttributesClass"],
        &[keys("parameters", NOT_EMPTY), max_items("parameters", 512), immutable("parameters")],
    ),
    (
        &["storage.v1.VolumeAttributesClass"],
        &[
            required("driverName"),
            text("driverName", ANY_CASE_QUALIFIED_NAME),
            immutable("driverName"),
            required("parameters"),
        ],
    ),
    (
        &["core.v1.TopologySelectorTerm"],
        &[required("matchLabelExpressions"), unique("matchLabelExpressions.key")],
    ),
    (
        &["core.v1.TopologySelectorLabelRequirement"],
        &[
            required("key"),
            text("key", QUALIFIED_NAME),
            text("key", super::scheduling::CURRENT_LABEL).warns(),
            required("values"),
            unique("values"),
        ],
    ),
    (
        &["storage.v1.CSIDriverSpec"],
        &[
            among("fsGroupPolicy", &["ReadWriteOnceWithFSType", "File", "None"]),
            among("volumeLifecycleModes", &["Persistent", "Ephemeral"]),
            unique_by("tokenRequests", &["audience"]),
            range("tokenRequests.expirationSeconds", 600, 1 << 32),
            at_least("nodeAllocatableUpdatePeriodSeconds", 10),
            forbidden("serviceAccountTokenInSecrets").when(&[Unset("tokenRequests")]),
            holds(
                "tokenRequests",
                "without serviceAccountTokenInSecrets, tokens can end up in logs",
                |it| {
                    is_set(&it.parent["serviceAccountTokenInSecrets"])
                        || it.owner.old.is_some_and(|old| old["tokenRequests"] == *it.value)
                },
            )
            .warns()
            .since(35),
            immutable("attachRequired"),
            immutable("volumeLifecycleModes"),
            immutable("fsGroupPolicy").until(28),
            immutable("podInfoOnMount").until(28),
        ],
    ),
    (
        &["storage.v1.CSINodeSpec"],
        &[
            unique("drivers.name"),
            finds("drivers", "a driver cannot change once it is listed", |it| {
                let old = it.old.map(|old| values_at(old, "drivers")).unwrap_or_default();
                let mut drivers = it.all("drivers");
                let fixed = |driver: &Value| {
                    let mut fixed = driver.clone();
                    if it.subject.release >= 35 {
                        value::take(&mut fixed, &["allocatable"]);
                    }
                    fixed
                };
                drivers.retain(|new| {
                    old.iter().any(|old| old["name"] == new["name"] && fixed(old) != fixed(new))
                });
                drivers
            }),
        ],
    ),
    (
        &["storage.v1.CSINodeDriver"],
        &[
            required("name"),
            text("name", DRIVER_NAME),
            required("nodeID"),
            max_bytes("nodeID", 256),
            at_least("allocatable.count", 0),
            text("topologyKeys", QUALIFIED_NAME),
            unique("topologyKeys"),
        ],
    ),
    (
        &["storage.v1.CSIStorageCapacity"],
        &[
            required("storageClassName"),
            text("storageClassName", DNS_SUBDOMAIN),
            at_least("capacity", 0),
            immutable("storageClassName"),
            immutable("nodeTopology"),
        ],
    ),
    (&["storage.v1.VolumeAttachment"], &[immutable("spec")]),
    (
        &["storage.v1.VolumeAttachmentSpec"],
        &[
            required("attacher"),
            text("attacher", DRIVER_NAME),
            required("nodeName"),
            text("nodeName", DNS_SUBDOMAIN),
        ],
    ),
    (
        &["storage.v1.VolumeAttachmentSource"],
        &[one_besides(&[]), text("persistentVolumeName", DNS_SUBDOMAIN)],
    ),
];

/// A claim with no class may be given one, which is how it gets a default class later.
fn changed_class<'v>(claim: &Owner<'v>) -> Vec<&'v Value> {
    let spec = &claim.new["spec"];
    let old = claim.old.and_then(|old| old["spec"].get("storageClassName"));
    let is_changed = old.is_some_and(|old| *old != spec["storageClassName"]);
    Vec::from_iter(is_changed.then(|| spec.get("storageClassName").unwrap_or(spec)))
}

/// After a resize that failed, a claim may go back to anything above the size that it really has.
fn shrunk<'v>(claim: &Owner<'v>) -> Vec<&'v Value> {
    let Some(old) = claim.old else { return Vec::new() };
    let size = &claim.new["spec"]["resources"]["requests"]["storage"];
    let is_smaller = amount(size) < amount(&old["spec"]["resources"]["requests"]["storage"]);
    let is_recovery =
        claim.subject.release >= 32 && amount(size) > amount(&old["status"]["capacity"]["storage"]);
    Vec::from_iter((is_set(size) && is_smaller && !is_recovery).then_some(size))
}
