//! Roles, their bindings, and requests for certificates.

use super::config::{decoded, has_pem};
use super::prelude::*;

const RBAC: &[&str] = &["rbac.authorization.k8s.io"];
const ACCOUNT: &[When] = &[Is("kind", &["ServiceAccount"])];
const NOT_URLS: &[When] = &[Unset("nonResourceURLs")];

const SIGNER: &Syntax = &Syntax::new("a domain and a name, as example.com/signer", |text| {
    text.split_once('/').is_some_and(|(domain, name)| {
        domain.len() <= 253
            && domain.contains('.')
            && domain.split('.').all(is_label)
            && name.split('.').all(is_subdomain)
    })
});

pub const TABLE: Table = &[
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
