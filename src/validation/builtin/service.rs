//! Services and their endpoints.

use super::prelude::*;

const BALANCED: &[&str] = &["LoadBalancer"];
const NAME_ONLY: &[When] = &[Is("type", &["ExternalName"])];
const NOT_BALANCED: &[When] = &[IsNot("type", BALANCED)];
const HEADLESS: &[When] = &[Is("clusterIP", &["None"])];

const IP_FAMILIES: &str =
    "whether the cluster serves what `ipFamilies` and `ipFamilyPolicy` ask for";

const CLUSTER_IP: &Syntax =
    &Syntax::new("an IP address, or None", |text| text == "None" || IP.holds(text));
const EXTERNAL_NAME: &Syntax =
    &Syntax::new("a DNS name", |text| is_subdomain(text.strip_suffix('.').unwrap_or(text)));
const PADDED_CIDR: &Syntax = &Syntax::new(CIDR.says, |text| CIDR.holds(text.trim()));
const IPV4: &Syntax = &Syntax::new("a routable IPv4 address", |text| {
    ROUTABLE_IP.holds(text) && ip(text).is_some_and(|it| it.is_ipv4())
});
const IPV6: &Syntax = &Syntax::new("a routable IPv6 address", |text| {
    ROUTABLE_IP.holds(text) && ip(text).is_some_and(|it| it.is_ipv6())
});
const FQDN: &Syntax = &Syntax::new("a DNS name of at least two parts", |text| {
    let name = text.strip_suffix('.').unwrap_or(text);
    is_subdomain(name) && name.contains('.') && name.split('.').all(is_label)
});

pub const TABLE: Table = &[
    (
        &["core.v1.Service"],
        &[
            holds(
                "metadata.annotations",
                "may have load-balancer-source-ranges only for a LoadBalancer, as address ranges with commas",
                |it| {
                    let Some(ranges) =
                        it.value["service.beta.kubernetes.io/load-balancer-source-ranges"].as_str()
                    else {
                        return true;
                    };
                    let spec = &it.owner.new["spec"];
                    let is_read =
                        !is_set(&spec["loadBalancerSourceRanges"]) && !ranges.trim().is_empty();
                    spec["type"] == "LoadBalancer"
                        && (!is_read || ranges.split(',').all(|it| PADDED_CIDR.holds(it)))
                },
            ),
            holds(
                "metadata.annotations",
                "topology-aware-hints is deprecated, for topology-mode",
                |it| it.value.get("service.kubernetes.io/topology-aware-hints").is_none(),
            )
            .warns()
            .since(27),
        ],
    ),
    (
        &["core.v1.ServiceSpec"],
        &[
            required("ports")
                .when(&[IsNot("type", &["ExternalName"]), IsNot("clusterIP", &["None"])]),
            finds("ports.name", "each port needs a name, if there are several", unnamed_ports),
            unique("ports.name"),
            unique_by("ports", &["port", "protocol"]),
            finds("ports.nodePort", "must be unique, for its protocol", repeated_node_ports),
            forbidden("ports.nodePort").when(&[Is("type", &["ClusterIP"])]),
            needs_cluster(
                "ports.nodePort",
                "whether each `nodePort` is free and in the cluster's range",
            ),
            keys("selector", QUALIFIED_NAME),
            text("selector", LABEL_VALUE),
            text("clusterIP", CLUSTER_IP),
            holds("clusterIP", "clusterIP may be None only for the type ClusterIP", |it| {
                *it.value != "None" || it.parent["type"] == "ClusterIP"
            })
            .blames("clusterIPs"),
            forbidden("clusterIP").when(NAME_ONLY),
            immutable("clusterIP").when(&[WasSet("clusterIP"), IsNot("type", &["ExternalName"])]),
            text("clusterIPs", CLUSTER_IP),
            unambiguous("clusterIPs"),
            holds(
                "clusterIPs",
                "must start with clusterIP, and may add one address of the other family",
                are_cluster_ips,
            ),
            forbidden("ipFamilies").when(NAME_ONLY),
            unique("ipFamilies"),
            text("ipFamilies", NOT_EMPTY),
            holds(
                "ipFamilies",
                "must agree with the addresses in clusterIPs",
                are_families_of_addresses,
            ),
            max_items("ipFamilies", 1).when(&[Is("ipFamilyPolicy", &["SingleStack"])]),
            max_items("clusterIPs", 1).when(&[Is("ipFamilyPolicy", &["SingleStack"])]),
            forbidden("ipFamilyPolicy").when(NAME_ONLY),
            holds(
                "ipFamilyPolicy",
                "must be SingleStack for the second family to be dropped",
                |it| {
                    let has_shrunk = |list| {
                        it.owner.old.is_some_and(|old| {
                            is_set(&old[list][1]) && !is_set(&it.parent[list][1])
                        })
                    };
                    *it.value == "SingleStack"
                        || !has_shrunk("ipFamilies") && !has_shrunk("clusterIPs")
                },
            ),
            needs_cluster("selector", IP_FAMILIES)
                .when(&[Is("ipFamilyPolicy", &["RequireDualStack"])]),
            text("externalIPs", ROUTABLE_IP),
            text("externalIPs", TIDY_IP).warns(),
            unambiguous("externalIPs"),
            deprecated("externalIPs").warns().since(36),
            forbidden("externalIPs").when(NAME_ONLY).warns(),
            forbidden("externalIPs").when(HEADLESS).warns().since(34),
            required("externalName").when(NAME_ONLY),
            text("externalName", EXTERNAL_NAME).when(NAME_ONLY),
            forbidden("externalName").when(&[IsNot("type", &["ExternalName"])]).warns(),
            forbidden("externalTrafficPolicy")
                .when(&[IsNot("type", &["NodePort", "LoadBalancer"]), Unset("externalIPs")]),
            forbidden("externalTrafficPolicy").when(NAME_ONLY),
            port("healthCheckNodePort"),
            forbidden("healthCheckNodePort").when(NOT_BALANCED),
            forbidden("healthCheckNodePort").when(&[IsNot("externalTrafficPolicy", &["Local"])]),
            immutable("healthCheckNodePort")
                .when(&[WasSet("healthCheckNodePort"), Set("healthCheckNodePort")]),
            needs_cluster(
                "healthCheckNodePort",
                "whether `healthCheckNodePort` is free and in the cluster's range",
            ),
            forbidden("allocateLoadBalancerNodePorts").when(NOT_BALANCED),
            forbidden("loadBalancerClass").when(NOT_BALANCED),
            text("loadBalancerClass", QUALIFIED_NAME),
            immutable("loadBalancerClass").when(&[Was("type", BALANCED), Is("type", BALANCED)]),
            text("loadBalancerIP", TIDY_IP).warns(),
            forbidden("loadBalancerIP").when(HEADLESS).warns().since(34),
            forbidden("loadBalancerSourceRanges").when(&[IsNot("type", BALANCED), Creating]),
            forbidden("loadBalancerSourceRanges")
                .when(&[IsNot("type", BALANCED), WasNot("type", BALANCED)]),
            among("type", BALANCED).when(&[Was("type", BALANCED), Set("loadBalancerSourceRanges")]),
            needs_cluster("clusterIP", "whether `clusterIP` is free and in the cluster's range")
                .when(&[IsNot("clusterIP", &["None"])]),
            needs_cluster("ipFamilies", IP_FAMILIES)
                .when(&[Is("ipFamilies", &["IPv6"]), Set("selector")]),
            needs_cluster("ipFamilies", IP_FAMILIES)
                .when(&[Is("ipFamilies", &["IPv6"]), IsNot("clusterIP", &["None"])]),
            needs_cluster("ipFamilyPolicy", IP_FAMILIES)
                .when(&[Is("ipFamilyPolicy", &["RequireDualStack"])]),
            text("loadBalancerSourceRanges", PADDED_CIDR),
            unambiguous("loadBalancerSourceRanges"),
            text("loadBalancerSourceRanges", TIDY_CIDR).warns(),
            among("sessionAffinity", &["None"]).when(HEADLESS).warns().since(34),
            range("sessionAffinityConfig.clientIP.timeoutSeconds", 1, 86400),
            among("trafficDistribution", &["PreferClose", "PreferSameZone", "PreferSameNode"]),
            holds("trafficDistribution", "PreferClose is deprecated, for PreferSameZone", |it| {
                *it.value != "PreferClose"
            })
            .warns()
            .since(35),
        ],
    ),
    (
        &["core.v1.ServicePort"],
        &[
            port("nodePort").warns().mend("a dry run passes it, but no cluster can allocate it"),
            port("targetPort"),
            text("targetPort", PORT_NAME),
        ],
    ),
    (&["core.v1.ServicePort", "core.v1.EndpointPort"], &[port("port")]),
    (
        &["core.v1.ServicePort", "core.v1.EndpointPort", "discovery.v1.EndpointPort"],
        &[
            holds("name", "must be a DNS label (up to 63 of a-z, 0-9 and inner dashes)", |it| {
                *it.value == "" || is_label(value::text(it.value))
            }),
            text("appProtocol", QUALIFIED_NAME),
        ],
    ),
    (
        &["core.v1.EndpointSubset"],
        &[
            holds("", "needs addresses or notReadyAddresses", |it| {
                is_set(&it.value["addresses"]) || is_set(&it.value["notReadyAddresses"])
            }),
            finds("ports.name", "each port needs a name, if there are several", unnamed_ports),
        ],
    ),
    (
        &["core.v1.EndpointAddress"],
        &[
            required("ip"),
            text("ip", ROUTABLE_IP),
            unambiguous("ip"),
            text("ip", TIDY_IP).warns().since(33),
        ],
    ),
    (
        &["core.v1.EndpointAddress", "discovery.v1.Endpoint"],
        &[text("hostname", DNS_LABEL), text("nodeName", DNS_SUBDOMAIN)],
    ),
    (
        &["discovery.v1.EndpointSlice"],
        &[
            required("addressType"),
            immutable("addressType"),
            holds("addressType", "FQDN is deprecated", |it| *it.value != "FQDN").warns(),
            max_items("endpoints", 1000),
            required("endpoints.addresses"),
            max_items("endpoints.addresses", 100),
            text("endpoints.addresses", IPV4).when(&[Is("addressType", &["IPv4"])]),
            text("endpoints.addresses", IPV6).when(&[Is("addressType", &["IPv6"])]),
            text("endpoints.addresses", FQDN).when(&[Is("addressType", &["FQDN"])]),
            text("endpoints.addresses", TIDY_IP).warns().since(33),
            unambiguous("endpoints.addresses").when(&[IsNot("addressType", &["FQDN"])]),
            text("endpoints.addresses", CANONICAL_IP)
                .when(&[Is("addressType", &["IPv6"]), Creating])
                .since(34),
            max_items("ports", 20000),
            unique_by("ports", &["name"]),
        ],
    ),
    (
        &["discovery.v1.EndpointHints"],
        &[
            max_items("forZones", 8),
            unique_by("forZones", &["name"]),
            text("forZones.name", LABEL_VALUE),
            max_items("forNodes", 8),
            required("forNodes.name"),
            unique("forNodes.name"),
            text("forNodes.name", DNS_SUBDOMAIN),
        ],
    ),
];

fn unnamed_ports<'v>(owner: &Owner<'v>) -> Vec<&'v Value> {
    let mut ports = owner.all("ports");
    let are_several = ports.len() > 1;
    ports.retain(|port| are_several && !is_set(&port["name"]));
    ports
}

fn repeated_node_ports<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    let mut seen = foldhash::HashSet::default();
    let ports = spec.all("ports").into_iter().filter(|port| is_set(&port["nodePort"]));
    ports
        .filter(|it| !seen.insert([&it["nodePort"], &it["protocol"]]))
        .map(|it| &it["nodePort"])
        .collect()
}

fn family(address: &Value) -> Option<&'static str> {
    ip(value::text(address)).map(|it| if it.is_ipv4() { "IPv4" } else { "IPv6" })
}

fn are_cluster_ips(it: At) -> bool {
    match value::items(it.value) {
        [first] => *first == it.parent["clusterIP"],
        [first, second] => {
            *first == it.parent["clusterIP"]
                && *first != "None"
                && *second != "None"
                && family(first) != family(second)
        }
        _ => false,
    }
}

fn are_families_of_addresses(it: At) -> bool {
    let mut pairs = value::items(it.value).iter().zip(value::items(&it.parent["clusterIPs"]));
    pairs.all(|(stated, address)| family(address).is_none_or(|family| *stated == family))
}
