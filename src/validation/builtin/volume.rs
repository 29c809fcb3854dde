//! The sources of a pod's volumes and of PersistentVolumes.

use foldhash::HashSet;

use super::access::{BUNDLE_NAME, CERTIFICATE_LIFETIME, SIGNER};
use super::prelude::*;

const fn mode(field: &'static str) -> Rule {
    holds(field, "must be a file mode from 0 to 0777 in octal, which is 511", |it| {
        (0..=0o777).contains(&int(it.value))
    })
    .mend("YAML reads 644 as decimal: write 0644, or 420")
}

const fn retired(source: &'static str) -> Rule {
    deprecated(source).mend("use a CSI driver")
}

const ISCSI_NAME: &Syntax =
    &Syntax::new("an iSCSI name, as iqn.2020-01.com.example:disk", |text| {
        let is_hex = |rest: &str, length: usize| {
            rest.len() == length + 1 && rest.bytes().skip(1).all(|it| it.is_ascii_alphanumeric())
        };
        match text.split_at_checked(3) {
            Some(("iqn", rest)) => rest.split_once(':').is_some_and(|(authority, name)| {
                let shape = authority.replace(|c: char| c.is_ascii_digit(), "0");
                let is_domain = |it: &str| {
                    !it.is_empty()
                        && it.bytes().all(|it| it.is_ascii_alphanumeric() || b"-.".contains(&it))
                };
                let is_dated = shape.strip_prefix(".0000-00.").is_some_and(is_domain);
                is_dated && !name.is_empty() && !name.contains([',', ';', '*', '&', '$', '|', ' '])
            }),
            Some(("eui", rest)) => is_hex(rest, 16),
            Some(("naa", rest)) => is_hex(rest, 32),
            _ => false,
        }
    });
const HOSTS_AND_PORTS: &Syntax = &Syntax::new("host:port, or several with commas", |text| {
    text.split(',').all(|it| it.matches(':').count() == 1 || it.contains("]:"))
});
const OWN_OPTION: &Syntax = &Syntax::new("outside the kubernetes.io and k8s.io domains", |key| {
    let domain = format!(".{}", key.split('/').next().unwrap_or_default().to_lowercase());
    !domain.ends_with(".kubernetes.io") && !domain.ends_with(".k8s.io")
});
const OVERLAP: &str = "overlaps another path of the volume";

pub const TABLE: Table = &[
    (
        &["core.v1.Volume"],
        &[
            required("name"),
            text("name", DNS_LABEL),
            one_besides(&["name"]),
            deprecated("gitRepo").mend("clone it into an emptyDir from an init container"),
            required("configMap.name"),
            required("secret.secretName"),
            required("persistentVolumeClaim.claimName"),
            at_least("emptyDir.sizeLimit", 0),
            required("ephemeral.volumeClaimTemplate"),
            required("gitRepo.repository"),
            text("gitRepo.directory", RELATIVE_PATH),
            required("csi.nodePublishSecretRef.name"),
            text("csi.nodePublishSecretRef.name", DNS_SUBDOMAIN),
        ],
    ),
    (
        &["core.v1.Volume", "core.v1.PersistentVolumeSpec"],
        &[
            retired("cephfs"),
            retired("flocker"),
            retired("glusterfs"),
            retired("photonPersistentDisk"),
            retired("quobyte"),
            retired("rbd"),
            retired("scaleIO"),
            retired("storageos"),
            required("awsElasticBlockStore.volumeID"),
            range("awsElasticBlockStore.partition", 0, 255),
            required("azureFile.secretName"),
            required("azureFile.shareName"),
            required("cephfs.monitors"),
            required("cinder.volumeID"),
            required("cinder.secretRef.name"),
            required("csi.driver"),
            text("csi.driver", DRIVER_NAME),
            required("flexVolume.driver"),
            keys("flexVolume.options", OWN_OPTION),
            required("gcePersistentDisk.pdName"),
            range("gcePersistentDisk.partition", 0, 255),
            required("glusterfs.endpoints"),
            required("glusterfs.path"),
            required("hostPath.path"),
            text("hostPath.path", FORWARD_PATH),
            holds(
                "iscsi.targetPortal",
                "must fit in 64 bytes with the volume's name and a colon",
                |it| {
                    let name = it
                        .owner
                        .new
                        .get("name")
                        .unwrap_or(&it.owner.subject.new["metadata"]["name"]);
                    value::text(name).len() + value::text(it.value).len() < 64
                },
            )
            .when(&[Set("iscsi.initiatorName")]),
            required("nfs.server"),
            required("nfs.path"),
            text("nfs.path", ABSOLUTE_PATH),
            required("photonPersistentDisk.pdID"),
            required("portworxVolume.volumeID"),
            required("quobyte.registry"),
            text("quobyte.registry", HOSTS_AND_PORTS),
            required("quobyte.volume"),
            max_bytes("quobyte.tenant", 64),
            required("rbd.monitors"),
            required("rbd.image"),
            required("scaleIO.gateway"),
            required("scaleIO.system"),
            required("scaleIO.volumeName"),
            required("storageos.volumeName"),
            text("storageos.volumeName", DNS_LABEL),
            text("storageos.volumeNamespace", DNS_LABEL),
            required("storageos.secretRef.name"),
            required("vsphereVolume.volumePath"),
        ],
    ),
    (
        &["core.v1.PersistentVolumeSpec"],
        &[
            text("azureFile.secretNamespace", NOT_EMPTY),
            required("cinder.secretRef.namespace"),
            text("glusterfs.endpointsNamespace", DNS_LABEL),
            required("iscsi.secretRef.name"),
            required("local.path"),
            text("local.path", FORWARD_PATH),
            required("storageos.secretRef.namespace"),
        ],
    ),
    (
        &["core.v1.CSIPersistentVolumeSource"],
        &[
            required("volumeHandle"),
            finds(
                "",
                "a secret needs a name, which is a DNS subdomain, and a namespace, which is a DNS label",
                odd_secrets,
            ),
        ],
    ),
    (
        &["core.v1.AzureDiskVolumeSource"],
        &[
            required("diskName"),
            required("diskURI"),
            holds(
                "diskURI",
                "must start with /subscriptions/ for a Managed disk, and else with https://",
                |it| {
                    let start =
                        if it.parent["kind"] == "Managed" { "/subscriptions/" } else { "https://" };
                    value::text(it.value).starts_with(start)
                },
            ),
        ],
    ),
    (
        &["core.v1.FCVolumeSource"],
        &[
            one_of(&["targetWWNs", "wwids"]),
            required("lun").when(&[Set("targetWWNs")]),
            range("lun", 0, 255).when(&[Set("targetWWNs")]),
        ],
    ),
    (
        &["core.v1.FlockerVolumeSource"],
        &[
            one_besides(&[]),
            holds("datasetName", "may not hold a /", |it| !value::text(it.value).contains('/')),
        ],
    ),
    (
        &["core.v1.ISCSIVolumeSource", "core.v1.ISCSIPersistentVolumeSource"],
        &[
            required("targetPortal"),
            required("iqn"),
            text("iqn", ISCSI_NAME),
            text("initiatorName", ISCSI_NAME),
            range("lun", 0, 255),
            required("secretRef").when(&[Is("chapAuthDiscovery", &["true"])]),
            required("secretRef").when(&[Is("chapAuthSession", &["true"])]),
        ],
    ),
    (
        &[
            "core.v1.ConfigMapVolumeSource",
            "core.v1.SecretVolumeSource",
            "core.v1.DownwardAPIVolumeSource",
        ],
        &[
            mode("defaultMode"),
            finds("items.path", OVERLAP, |it| overlapping(it.all("items.path"))).warns().since(32),
        ],
    ),
    (&["core.v1.KeyToPath"], &[required("key")]),
    (
        &["core.v1.KeyToPath", "core.v1.DownwardAPIVolumeFile"],
        &[required("path"), text("path", FILE_PATH), mode("mode")],
    ),
    (
        &["core.v1.ProjectedVolumeSource"],
        &[
            mode("defaultMode"),
            finds("sources", "no two sources may write the same path", repeated_paths),
            finds("sources", OVERLAP, |it| {
                overlapping(
                    [projected_paths(it), it.all("sources.serviceAccountToken.path")].concat(),
                )
            })
            .warns()
            .since(32),
            finds("sources", "projects nothing", |it| {
                it.all("sources").into_iter().filter(|it| value::is_hollow(it)).collect()
            })
            .warns()
            .since(32),
        ],
    ),
    (
        &["core.v1.VolumeProjection"],
        &[
            at_most_one_besides(&[]),
            required("configMap.name"),
            required("secret.name"),
            required("serviceAccountToken.path"),
            text("serviceAccountToken.path", FILE_PATH),
            range("serviceAccountToken.expirationSeconds", 600, 1 << 32),
        ],
    ),
    (
        &["core.v1.ClusterTrustBundleProjection"],
        &[
            one_of(&["name", "signerName"]),
            text("name", BUNDLE_NAME),
            text("signerName", SIGNER),
            forbidden("labelSelector").when(&[Set("name")]),
            required("path"),
            text("path", FILE_PATH),
        ],
    ),
    (
        &["core.v1.PodCertificateProjection"],
        &[
            required("signerName"),
            text("signerName", SIGNER),
            required("keyType"),
            among(
                "keyType",
                &["RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"],
            ),
            CERTIFICATE_LIFETIME,
            required("credentialBundlePath")
                .when(&[Unset("keyPath"), Unset("certificateChainPath")]),
            text("credentialBundlePath", FILE_PATH),
            text("keyPath", FILE_PATH),
            text("certificateChainPath", FILE_PATH),
            keys("userAnnotations", ANY_CASE_PREFIXED_NAME),
        ],
    ),
    (&["core.v1.PersistentVolumeClaimTemplate"], &[PLAIN_METADATA]),
];

pub const PLAIN_METADATA: Rule = finds("metadata", "may hold only labels and annotations", |it| {
    let entries = value::entries(&it.new["metadata"]);
    let others =
        entries.filter(|(key, it)| is_set(it) && *key != "labels" && *key != "annotations");
    others.map(|(_, it)| it).collect()
});

fn odd_secrets<'v>(source: &Owner<'v>) -> Vec<&'v Value> {
    let names = [
        "controllerPublishSecretRef",
        "controllerExpandSecretRef",
        "nodePublishSecretRef",
        "nodeExpandSecretRef",
    ];
    let secrets = names.iter().filter_map(|name| source.new.get(name));
    secrets
        .filter(|it| {
            !is_subdomain(value::text(&it["name"])) || !is_label(value::text(&it["namespace"]))
        })
        .collect()
}

fn projected_paths<'v>(volume: &Owner<'v>) -> Vec<&'v Value> {
    let paths = [
        "sources.secret.items.path",
        "sources.configMap.items.path",
        "sources.downwardAPI.items.path",
        "sources.clusterTrustBundle.path",
        "sources.podCertificate.credentialBundlePath",
        "sources.podCertificate.keyPath",
        "sources.podCertificate.certificateChainPath",
    ];
    paths.iter().flat_map(|path| volume.all(path)).collect()
}

fn repeated_paths<'v>(volume: &Owner<'v>) -> Vec<&'v Value> {
    let mut seen = HashSet::default();
    projected_paths(volume).into_iter().filter(|path| is_set(path) && !seen.insert(*path)).collect()
}

/// The paths that repeat another, or lie inside one.
fn overlapping(paths: Vec<&Value>) -> Vec<&Value> {
    let trimmed = |path| value::text(path).trim_end_matches('/');
    let all: HashSet<_> = paths.iter().copied().map(trimmed).collect();
    let mut seen = HashSet::default();
    let mut overlaps = |path| {
        !seen.insert(path)
            || str::match_indices(path, '/').any(|(end, _)| all.contains(&path[..end]))
    };
    paths.into_iter().filter(|path| overlaps(trimmed(path))).collect()
}
