//! Roles, their bindings, and requests for certificates.

use super::config::{decoded, has_pem};
use super::prelude::*;

const RBAC: &[&str] = &["rbac.authorization.k8s.io"];
const ACCOUNT: &[When] = &[Is("kind", &["ServiceAccount"])];
const NOT_URLS: &[When] = &[Unset("nonResourceURLs")];

pub const SIGNER: &Syntax = &Syntax::new("a domain and a name, as example.com/signer", |text| {
    text.split_once('/').is_some_and(|(domain, name)| {
        domain.len() <= 253
            && domain.contains('.')
            && domain.split('.').all(is_label)
            && name.split('.').all(is_subdomain)
    })
});

pub const BUNDLE_NAME: &Syntax =
    &Syntax::new("a DNS subdomain, after an optional signer with colons", |text| {
        is_subdomain(text.rsplit(':').next().unwrap_or_default())
    });
pub const CERTIFICATE_LIFETIME: Rule = range("maxExpirationSeconds", 3600, 91 * 24 * 3600);

pub const TABLE: Table = &[
    (
        &["certificates.v1.ClusterTrustBundle"],
        &[
            holds(
                "metadata.name",
                "must be a DNS subdomain, after any signerName with colons, as example.com:signer:name",
                is_named_after_signer,
            ),
            text("spec.signerName", SIGNER),
            immutable("spec.signerName"),
            required("spec.trustBundle"),
            holds("spec.trustBundle", "has to hold certificates in PEM", |it| {
                has_pem(value::text(it.value).as_bytes(), "CERTIFICATE")
            }),
            needs_cluster(
                "spec.trustBundle",
                "whether `trustBundle` holds distinct certificates of authorities",
            ),
        ],
    ),
    (&["certificates.v1.PodCertificateRequest"], &[immutable("spec")]),
    (
        &["certificates.v1.PodCertificateRequestSpec"],
        &[
            required("signerName"),
            text("signerName", SIGNER),
            required("podName"),
            text("podName", DNS_SUBDOMAIN),
            required("podUID"),
            required("serviceAccountName"),
            text("serviceAccountName", DNS_SUBDOMAIN),
            required("serviceAccountUID"),
            required("nodeName"),
            text("nodeName", DNS_SUBDOMAIN),
            required("nodeUID"),
            CERTIFICATE_LIFETIME,
            keys("unverifiedUserAnnotations", ANY_CASE_PREFIXED_NAME),
            required("stubPKCS10Request"),
            needs_cluster("stubPKCS10Request", "the key and the signature of `stubPKCS10Request`"),
        ],
    ),
    (
        &["rbac.v1.PolicyRule"],
        &[
            required("verbs"),
            required("apiGroups").when(NOT_URLS).mend("the core group is \"\""),
            required("resources").when(NOT_URLS),
            holds(
                "nonResourceURLs",
                "may not be set together with apiGroups, resources or resourceNames",
                |it| {
                    !["apiGroups", "resources", "resourceNames"]
                        .iter()
                        .any(|field| is_set(&it.parent[field]))
                },
            ),
            forbidden("nonResourceURLs")
                .when(&[Kind(&["Role"])])
                .mend("only a ClusterRole can grant them"),
        ],
    ),
    (&["rbac.v1.AggregationRule"], &[required("clusterRoleSelectors")]),
    (
        &["rbac.v1.RoleBinding", "rbac.v1.ClusterRoleBinding"],
        &[
            among("roleRef.apiGroup", RBAC),
            required("roleRef.kind"),
            among("roleRef.kind", &["Role", "ClusterRole"]).when(&[Kind(&["RoleBinding"])]),
            among("roleRef.kind", &["ClusterRole"]).when(&[Kind(&["ClusterRoleBinding"])]),
            required("roleRef.name"),
            text("roleRef.name", PATH_SEGMENT),
            immutable("roleRef")
                .mend("delete the binding and create it again, as `kubectl auth reconcile` does"),
        ],
    ),
    (
        &["rbac.v1.Subject"],
        &[
            required("kind"),
            among("kind", &["ServiceAccount", "User", "Group"]),
            required("name"),
            text("name", DNS_SUBDOMAIN).when(ACCOUNT),
            forbidden("apiGroup").when(ACCOUNT),
            among("apiGroup", RBAC).when(&[Is("kind", &["User", "Group"])]),
            required("namespace")
                .when(&[Kind(&["ClusterRoleBinding"]), Is("kind", &["ServiceAccount"])]),
        ],
    ),
    (
        &["certificates.v1.CertificateSigningRequestSpec"],
        &[
            required("request"),
            holds("request", "has to hold a certificate request in PEM", |it| {
                has_pem(&decoded(it.value), "CERTIFICATE REQUEST")
            }),
            needs_cluster("request", "the signature and the subject of `request`"),
            required("signerName"),
            text("signerName", SIGNER),
            holds("signerName", "may not be the legacy signer", |it| {
                *it.value != "kubernetes.io/legacy-unknown"
            }),
            required("usages"),
            unique("usages"),
            at_least("expirationSeconds", 600),
        ],
    ),
];

fn is_named_after_signer(it: At) -> bool {
    let prefix = it.owner.new["spec"]["signerName"]
        .as_str()
        .filter(|it| !it.is_empty())
        .map(|it| it.replace('/', ":") + ":");
    value::text(it.value).strip_prefix(&prefix.unwrap_or_default()).is_some_and(is_subdomain)
}
