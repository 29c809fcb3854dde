//! A Service keeps what the cluster allocated to it, and sheds what its new type has no use for.

use foldhash::{HashMap, HashSet};
use serde_json::json;

use super::dependent::default;
use crate::value::{self, Value};

fn has_cluster_ip(spec: &Value) -> bool {
    spec["type"] != "ExternalName"
}

fn is_load_balancer(spec: &Value) -> bool {
    spec["type"] == "LoadBalancer"
}

fn has_node_ports(spec: &Value) -> bool {
    spec["type"] == "NodePort" || is_load_balancer(spec)
}

fn is_reached_from_outside(spec: &Value) -> bool {
    has_node_ports(spec) || spec["type"] == "ClusterIP" && !spec["externalIPs"].is_null()
}

fn has_health_check(spec: &Value) -> bool {
    is_load_balancer(spec) && spec["externalTrafficPolicy"] == "Local"
}

type Needs = fn(&Value) -> bool;

/// Fields that only some types need. One that a change of type leaves untouched is cleared.
const TYPE_DEPENDENT: [(&str, Needs); 9] = [
    ("clusterIP", has_cluster_ip),
    ("clusterIPs", has_cluster_ip),
    ("ipFamilies", has_cluster_ip),
    ("ipFamilyPolicy", has_cluster_ip),
    ("internalTrafficPolicy", has_cluster_ip),
    ("healthCheckNodePort", has_health_check),
    ("externalTrafficPolicy", is_reached_from_outside),
    ("allocateLoadBalancerNodePorts", is_load_balancer),
    ("loadBalancerClass", is_load_balancer),
];
const ALLOCATED: [&str; 5] =
    ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "healthCheckNodePort"];

/// The defaults that depend on other values.
pub fn fill(service: &mut Value) {
    let spec = &mut service["spec"];
    if spec["sessionAffinity"] == "None" {
        value::take(spec, &["sessionAffinityConfig"]);
    }
    if is_reached_from_outside(spec) {
        default(spec, "externalTrafficPolicy", "Cluster".into());
    }
    let is_balanced = is_load_balancer(spec);
    let balancer = service.pointer_mut("/status/loadBalancer").into_iter();
    for ingress in balancer.flat_map(|it| value::items_mut(it, "ingress")) {
        if is_balanced && ingress["ip"].is_string() {
            default(ingress, "ipMode", "VIP".into());
        }
    }
}

/// Returns whether the cluster has something left to allocate.
pub fn prepare(service: &mut Value, live: Option<&Value>) -> bool {
    let spec = &mut service["spec"];
    if let Some(live) = live {
        carry_over(spec, &live["spec"]);
    }
    if has_cluster_ip(spec) {
        let address = value::text(&spec["clusterIP"]).to_owned();
        let serves_both = address == "None" && spec["selector"].is_null();
        let (policy, families) = match serves_both {
            true => ("RequireDualStack", json!(["IPv4", "IPv6"])),
            false if address.contains(':') => ("SingleStack", json!(["IPv6"])),
            false => ("SingleStack", json!(["IPv4"])),
        };
        default(spec, "ipFamilyPolicy", policy.into());
        default(spec, "ipFamilies", families);
        let was_dual = live.is_some_and(|live| !live["spec"]["ipFamilies"][1].is_null());
        if let [only] = value::items(&spec["ipFamilies"])
            && serves_both
            && !was_dual
            && spec["ipFamilyPolicy"] != "SingleStack"
        {
            spec["ipFamilies"] = json!([only, if *only == "IPv4" { "IPv6" } else { "IPv4" }]);
        }
        if !address.is_empty() {
            default(spec, "clusterIPs", json!([address]));
        }
    }
    let mut ports = value::items(&spec["ports"]).iter();
    let allocates = has_cluster_ip(spec) && spec["clusterIP"].is_null()
        || has_health_check(spec) && spec["healthCheckNodePort"].is_null()
        || has_node_ports(spec)
            && spec["allocateLoadBalancerNodePorts"] != false
            && ports.any(|port| port["nodePort"].is_null());
    if live.is_some() && !is_load_balancer(spec) {
        value::map_at(service, "status").insert("loadBalancer".into(), json!({}));
    }
    allocates
}

fn carry_over(spec: &mut Value, live: &Value) {
    for (field, needs) in TYPE_DEPENDENT.into_iter().filter(|(_, needs)| needs(live)) {
        if !needs(spec) && spec[field] == live[field] {
            value::take(spec, &[field]);
        } else if needs(spec) && ALLOCATED.contains(&field) {
            default(spec, field, live[field].clone());
        }
    }
    if !has_node_ports(live) {
        return;
    }
    let node_ports = |spec: &Value| -> HashSet<Value> {
        let ports = value::items(&spec["ports"]).iter();
        ports.filter_map(|port| port.get("nodePort").cloned()).collect()
    };
    let (stated, allocated) = (node_ports(spec), node_ports(live));
    let (keeps, are_all_allocated) = (has_node_ports(spec), stated.is_subset(&allocated));
    let twins = value::items(&live["ports"]).iter().rev();
    let twins: HashMap<_, _> = twins.map(|it| (&it["name"], &it["nodePort"])).collect();
    for port in value::items_mut(spec, "ports") {
        match twins.get(&port["name"]).copied() {
            Some(number) if keeps && !stated.contains(number) => {
                default(port, "nodePort", number.clone());
            }
            _ if !keeps && are_all_allocated => {
                value::take(port, &["nodePort"]);
            }
            _ => {}
        }
    }
}
