//! Ingresses, NetworkPolicies and address ranges.

use super::prelude::*;

const CLASS_ANNOTATION: &str = "kubernetes.io/ingress.class";

const HOST: &Syntax =
    &Syntax::new("a DNS name, which may start with `*.`, and no IP address", |text| {
        HOST_PATTERN.holds(text) && !IP.holds(text)
    });
const CLEAN_PATH: &Syntax = &Syntax::new("an absolute path with no //, /./, /../ or %2F", |text| {
    let closed = format!("{}/", text.strip_suffix('/').unwrap_or(text));
    text.starts_with('/')
        && !text.contains("//")
        && !["/./", "/../", "%2f", "%2F"].iter().any(|it| closed.contains(it))
});

pub const TABLE: Table = &[
    (
        &["networking.v1.Ingress"],
        &[
            holds(
                "metadata.annotations",
                "its kubernetes.io/ingress.class must equal spec.ingressClassName, if both are set",
                |it| {
                    let sides = it
                        .value
                        .get(CLASS_ANNOTATION)
                        .zip(it.owner.new["spec"].get("ingressClassName"));
                    sides.is_none_or(|(annotation, field)| annotation == field)
                },
            )
            .when(&[Creating]),
            holds(
                "metadata.annotations",
                "kubernetes.io/ingress.class is deprecated, for spec.ingressClassName",
                |it| it.value.get(CLASS_ANNOTATION).is_none(),
            )
            .when(&[Unset("spec.ingressClassName"), Creating])
            .warns(),
        ],
    ),
    (
        &["networking.v1.IngressSpec"],
        &[
            required("rules").when(&[Unset("defaultBackend")]),
            text("ingressClassName", DNS_SUBDOMAIN),
            text("rules.host", HOST),
            required("rules.http.paths"),
            text("tls.hosts", HOST_PATTERN),
            text("tls.secretName", DNS_SUBDOMAIN),
        ],
    ),
    (
        &["networking.v1.HTTPIngressPath"],
        &[
            required("pathType"),
            required("path").when(&[Is("pathType", &["Exact", "Prefix"])]),
            text("path", CLEAN_PATH).when(&[Is("pathType", &["Exact", "Prefix"])]),
            text("path", ABSOLUTE_PATH).when(&[Is("pathType", &["ImplementationSpecific"])]),
        ],
    ),
    (
        &["networking.v1.IngressBackend"],
        &[
            one_besides(&[]),
            required("service.name"),
            text("service.name", LETTER_LABEL).until(35),
            text("service.name", DNS_LABEL).since(36),
            text("resource.apiGroup", DNS_SUBDOMAIN),
            required("resource.kind"),
            text("resource.kind", PATH_SEGMENT),
            required("resource.name"),
            text("resource.name", PATH_SEGMENT),
        ],
    ),
    (
        &["networking.v1.ServiceBackendPort"],
        &[one_besides(&[]), text("name", PORT_NAME), port("number")],
    ),
    (
        &["networking.v1.IngressClassSpec"],
        &[
            required("controller"),
            text("controller", DOMAIN_PATH),
            max_bytes("controller", 250),
            immutable("controller"),
        ],
    ),
    (
        &["networking.v1.IngressClassParametersReference"],
        &[
            text("apiGroup", DNS_SUBDOMAIN),
            required("kind"),
            text("kind", PATH_SEGMENT),
            required("name"),
            text("name", PATH_SEGMENT),
            among("scope", &["Cluster", "Namespace"]),
            required("namespace").when(&[Is("scope", &["Namespace"])]),
            text("namespace", DNS_LABEL),
            forbidden("namespace").when(&[Is("scope", &["Cluster"])]),
        ],
    ),
    (&["networking.v1.NetworkPolicySpec"], &[max_items("policyTypes", 2)]),
    (
        &["networking.v1.NetworkPolicyPort"],
        &[
            port("port"),
            text("port", PORT_NAME),
            port("endPort"),
            holds("endPort", "needs a port that is a number, and at most endPort", |it| {
                it.parent["port"].as_i64().is_some_and(|port| port <= int(it.value))
            }),
        ],
    ),
    (
        &["networking.v1.NetworkPolicyPeer"],
        &[
            holds("", "needs podSelector, namespaceSelector or ipBlock", |it| {
                !value::is_hollow(it.value)
            }),
            at_most_one_of(&["ipBlock", "namespaceSelector"]),
            at_most_one_of(&["ipBlock", "podSelector"]),
        ],
    ),
    (
        &["networking.v1.IPBlock"],
        &[
            required("cidr"),
            text("cidr", CIDR),
            unambiguous("cidr"),
            text("cidr", TIDY_CIDR).warns().since(33),
            text("except", CIDR),
            unambiguous("except"),
            text("except", TIDY_CIDR).warns().since(33),
            finds("except", "must be a smaller range inside cidr", ranges_outside),
        ],
    ),
    (
        &["networking.v1.IPAddress"],
        &[
            text("metadata.name", CANONICAL_IP),
            forbidden("metadata.generateName"),
            required("spec.parentRef"),
            immutable("spec.parentRef"),
        ],
    ),
    (
        &["networking.v1.ParentReference"],
        &[
            text("group", DNS_SUBDOMAIN),
            required("resource"),
            text("resource", PATH_SEGMENT),
            required("name"),
            text("name", PATH_SEGMENT),
            text("namespace", PATH_SEGMENT),
        ],
    ),
    (
        &["networking.v1.ServiceCIDRSpec"],
        &[
            required("cidrs"),
            text("cidrs", CANONICAL_CIDR),
            ONE_RANGE_A_FAMILY,
            holds("cidrs", "can only gain a range of the other family after creation", |it| {
                it.owner.old.is_none_or(|old| {
                    value::items(it.value).starts_with(value::items(&old["cidrs"]))
                })
            }),
        ],
    ),
];

pub const ONE_RANGE_A_FAMILY: Rule =
    holds("cidrs", "may hold one range for each of IPv4 and IPv6", |it| {
        let ranges = value::items(it.value);
        let sixes = ranges.iter().filter(|it| value::text(it).contains(':')).count();
        sixes <= 1 && ranges.len() - sixes <= 1
    });

fn ranges_outside<'v>(block: &Owner<'v>) -> Vec<&'v Value> {
    let Some(whole) = Cidr::parse(value::text(&block.new["cidr"])) else { return Vec::new() };
    let mut parts = block.all("except");
    parts.retain(|part| {
        Cidr::parse(value::text(part))
            .is_some_and(|it| !whole.contains(it.address) || it.length <= whole.length)
    });
    parts
}
