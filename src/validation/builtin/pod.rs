//! A pod's spec, in a Pod or in a template.

use foldhash::HashSet;

use super::prelude::*;

const REPLACE_POD: &str = "delete the Pod and create it again, or change its controller's template";

const NARROWED: &str = "can only be narrowed, and only while the Pod has scheduling gates";
const NODE_TERMS: &str =
    "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";
const DEFAULT_CLASS: &str = "whether a default PriorityClass agrees with `priority` and `preemptionPolicy`, without which they are refused";
const NO_CLAIM_TEMPLATES: &[When] = &[NotKind(&["StatefulSet"])];

/// What a running Pod may change. Each has a rule of its own for how.
const MUTABLE: &[&str] = &[
    "containers.image",
    "initContainers.image",
    "activeDeadlineSeconds",
    "tolerations",
    "schedulingGates",
    "terminationGracePeriodSeconds",
    "nodeSelector",
    "affinity.nodeAffinity",
];

const SEARCH_DOMAIN: &Syntax = &Syntax::new("a DNS name", |text| {
    let name = text.strip_suffix('.').unwrap_or(text);
    let is_part = |part: &str| {
        let part = part.strip_prefix('_').unwrap_or(part);
        !part.starts_with('_') && !part.ends_with('_') && is_subdomain(&part.replace('_', "a"))
    };
    text == "." || name.len() <= 253 && name.split('.').all(is_part)
});

pub const TABLE: Table = &[
    (
        &["core.v1.Pod"],
        &[
            required("spec"),
            text("spec.containers.image", TRIMMED),
            text("spec.initContainers.image", TRIMMED),
            forbidden("spec.ephemeralContainers").when(&[Creating]).mend("kubectl debug adds them"),
            forbidden("spec.nodeName").when(&[Set("spec.schedulingGates"), Creating]),
            immutable_except("spec", MUTABLE).mend(REPLACE_POD),
            finds("spec.activeDeadlineSeconds", "can only be lowered, once it is set", raised_deadline).blames("spec.activeDeadlineSeconds"),
            finds("spec.tolerations", "can only gain items, or change their tolerationSeconds", lost_tolerations),
            finds("spec.schedulingGates", "can only lose items after creation", added_gates),
            finds("spec.terminationGracePeriodSeconds", "cannot change after creation", changed_grace).mend(REPLACE_POD),
            finds("spec.nodeSelector", "can only gain keys, and only while the Pod has scheduling gates", changed_node_selector).mend(REPLACE_POD),
            finds("spec.affinity.nodeAffinity", NARROWED, changed_node_affinity).when(&[WasSet("spec.schedulingGates")]).blames(NODE_TERMS).mend(REPLACE_POD),
            finds("spec.affinity.nodeAffinity", NARROWED, changed_node_affinity).when(&[WasUnset("spec.schedulingGates")]).mend(REPLACE_POD),
            forbidden("spec.overhead").when(&[Unset("spec.runtimeClassName"), Creating]).mend("it comes from the Pod's RuntimeClass"),
            needs_cluster("spec.priority", DEFAULT_CLASS).when(&[Unset("spec.priorityClassName"), IsNot("spec.priority", &["0"])]),
            needs_cluster("spec.preemptionPolicy", DEFAULT_CLASS).when(&[Unset("spec.priorityClassName"), Is("spec.preemptionPolicy", &["Never"])]),
            needs_cluster("spec.priorityClassName", "whether the class in `priorityClassName` exists and agrees with `priority` and `preemptionPolicy`"),
            needs_cluster("spec.runtimeClassName", "whether the class in `runtimeClassName` exists and agrees with `overhead`"),
            holds("metadata.annotations", "may mark a Pod as a mirror only if it has a nodeName", |it| {
                it.value.get("kubernetes.io/config.mirror").is_none() || is_set(&it.owner.new["spec"]["nodeName"])
            }),
        ],
    ),
    (&["core.v1.PodTemplateSpec"], &[required("spec"), forbidden("spec.ephemeralContainers")]),
    (
        &["core.v1.Pod", "core.v1.PodTemplateSpec"],
        &[
            finds("metadata.annotations", "a pod-deletion-cost must be a whole number of 32 bits", odd_deletion_cost),
            finds("metadata.annotations", "an AppArmor annotation must name a container, and a profile such as runtime/default", odd_app_armor),
            finds("metadata.annotations", "deprecated, or no longer read; securityContext and priorityClassName have fields for it", old_annotations).warns(),
        ],
    ),
    (
        &["core.v1.PodSpec"],
        &[
            required("containers"),
            finds("containers.name", "must be unique among all containers of the pod", repeated_names),
            unique("initContainers.name"),
            forbidden("containers.restartPolicy").until(33).mend("only an init container takes it, to become a sidecar"),
            among("initContainers.restartPolicy", &["Always"]).until(33),
            finds("initContainers", "an init container takes probes and lifecycle hooks only with restartPolicy: Always", misplaced_probes),
            among("containers.resizePolicy.restartPolicy", &["NotRequired"]).when(&[Is("restartPolicy", &["Never"])]),
            among("initContainers.resizePolicy.restartPolicy", &["NotRequired"]).when(&[Is("restartPolicy", &["Never"])]),
            finds("containers.lifecycle", "a sleep must not outlast terminationGracePeriodSeconds", long_sleeps),
            finds("containers.ports.hostPort", "must be unique in the pod, for its protocol and hostIP", repeated_host_ports),
            holds("containers.ports.hostPort", "must equal containerPort", is_container_port).when(&[Is("hostNetwork", &["true"])]),
            finds("containers.ports", "another port of the pod has the same number and protocol", repeated_ports).warns(),
            unique("containers.ports.name").warns(),
            unique("volumes.name"),
            refers("containers.volumeMounts.name", &["volumes.name"]).when(NO_CLAIM_TEMPLATES),
            refers("initContainers.volumeMounts.name", &["volumes.name"]).when(NO_CLAIM_TEMPLATES),
            finds("containers.volumeDevices.name", "must name a persistentVolumeClaim or ephemeral volume", unclaimed_devices),
            unique("resourceClaims.name"),
            refers("containers.resources.claims.name", &["resourceClaims.name"]),
            refers("initContainers.resources.claims.name", &["resourceClaims.name"]),
            range("activeDeadlineSeconds", 1, i32::MAX as i64),
            at_least("terminationGracePeriodSeconds", 0).warns().mend("it counts as 1"),
            text("hostname", DNS_LABEL),
            text("subdomain", DNS_LABEL),
            text("hostnameOverride", DNS_SUBDOMAIN),
            max_bytes("hostnameOverride", 64),
            forbidden("hostnameOverride").when(&[Is("hostNetwork", &["true"])]),
            forbidden("hostnameOverride").when(&[Is("setHostnameAsFQDN", &["true"])]),
            finds("containers.env.valueFrom.fileKeyRef.volumeName", "must name an emptyDir volume", stray_env_files),
            finds("initContainers.restartPolicyRules", "a sidecar takes no restart rules", |it| {
                let sidecars = it.all("initContainers").into_iter().filter(|it| it["restartPolicy"] == "Always");
                sidecars.filter_map(|it| it.get("restartPolicyRules")).collect()
            })
            .until(35),
            finds("initContainers.resizePolicy.restartPolicy", "may be RestartContainer only in a sidecar", restarted_for_resize).since(36),
            finds("volumes.image.reference", "required in a Pod", |it| {
                it.all("volumes.image").into_iter().filter(|it| !is_set(&it["reference"])).collect()
            })
            .when(&[Kind(&["Pod"])]),
            text("nodeName", DNS_SUBDOMAIN),
            text("serviceAccountName", DNS_SUBDOMAIN),
            text("priorityClassName", DNS_SUBDOMAIN),
            text("runtimeClassName", DNS_SUBDOMAIN),
            required("dnsConfig").when(&[Is("dnsPolicy", &["None"])]),
            required("dnsConfig.nameservers").when(&[Is("dnsPolicy", &["None"])]),
            required("readinessGates.conditionType"),
            text("readinessGates.conditionType", QUALIFIED_NAME),
            required("schedulingGates.name"),
            text("schedulingGates.name", QUALIFIED_NAME),
            unique("schedulingGates.name"),
            required("imagePullSecrets.name").warns(),
            unique("imagePullSecrets.name").warns(),
            unique("hostAliases.ip").warns(),
            required("os.name"),
            among("os.name", &["linux", "windows"]),
        ],
    ),
    (
        &["core.v1.PodDNSConfig"],
        &[
            max_items("nameservers", 3),
            text("nameservers", IP),
            unambiguous("nameservers"),
            text("nameservers", TIDY_IP).warns().since(33),
            max_items("searches", 32),
            text("searches", SEARCH_DOMAIN),
            holds("searches", "may hold at most 2048 characters in all", |it| {
                value::items(it.value).iter().map(|it| value::text(it).len() + 1).sum::<usize>() <= 2049
            }),
            required("options.name"),
        ],
    ),
    (
        &["core.v1.HostAlias"],
        &[required("ip"), text("ip", IP), unambiguous("ip"), text("ip", TIDY_IP).warns().since(33), text("hostnames", DNS_SUBDOMAIN)],
    ),
    (
        &["core.v1.PodResourceClaim"],
        &[
            required("name"),
            text("name", DNS_LABEL),
            one_besides(&["name"]),
            text("resourceClaimName", DNS_SUBDOMAIN),
            text("resourceClaimTemplateName", DNS_SUBDOMAIN),
        ],
    ),
];

/// The init containers and the others.
pub fn containers(spec: &Value) -> impl Iterator<Item = &Value> {
    value::items(&spec["containers"]).iter().chain(value::items(&spec["initContainers"]))
}

fn repeated_names<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    let mut seen = HashSet::default();
    let names = containers(spec.new).map(|it| &it["name"]);
    names.filter(|name| is_set(name) && !seen.insert(*name)).collect()
}

fn misplaced_probes<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    let mut found = Vec::new();
    for container in spec.all("initContainers") {
        if container["restartPolicy"] != "Always" {
            let fields = ["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"];
            found.extend(fields.iter().filter_map(|field| container.get(field)));
        }
    }
    found
}

fn long_sleeps<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    let grace = int(&spec.new["terminationGracePeriodSeconds"]);
    let hooks = containers(spec.new).flat_map(|it| value::children(&it["lifecycle"]));
    hooks.filter_map(|hook| hook["sleep"].get("seconds")).filter(|it| int(it) > grace).collect()
}

fn is_container_port(it: At) -> bool {
    *it.value == it.parent["containerPort"]
}

/// Init containers run one at a time, so each only has to agree with itself.
fn repeated_host_ports<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    let inits = spec.all("initContainers").into_iter().map(|it| values_at(it, "ports"));
    let mut found = Vec::new();
    for ports in inits.chain([spec.all("containers.ports")]) {
        let mut seen = HashSet::default();
        for port in ports.into_iter().filter(|it| is_set(&it["hostPort"])) {
            if !seen.insert([&port["hostPort"], &port["protocol"], &port["hostIP"]]) {
                found.push(&port["hostPort"]);
            }
        }
    }
    found
}

fn repeated_ports<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    let mut seen = HashSet::default();
    let ports = containers(spec.new).flat_map(|it| value::items(&it["ports"]));
    ports
        .filter(|it| !seen.insert([&it["containerPort"], &it["protocol"], &it["hostIP"]]))
        .collect()
}

fn unclaimed_devices<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    let mut devices: Vec<_> =
        containers(spec.new).flat_map(|it| values_at(it, "volumeDevices.name")).collect();
    if !devices.is_empty() {
        let is_claim =
            |it: &&Value| is_set(&it["persistentVolumeClaim"]) || is_set(&it["ephemeral"]);
        let claims: HashSet<_> =
            spec.all("volumes").into_iter().filter(is_claim).map(|it| &it["name"]).collect();
        let templates = values_at(spec.subject.new, "spec.volumeClaimTemplates.metadata.name");
        devices.retain(|name| !claims.contains(name) && !templates.contains(name));
    }
    devices
}

fn stray_env_files<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    let names =
        containers(spec.new).flat_map(|it| values_at(it, "env.valueFrom.fileKeyRef.volumeName"));
    let is_empty_dir = |name: &Value| {
        spec.all("volumes").iter().any(|it| it["name"] == *name && is_set(&it["emptyDir"]))
    };
    names.filter(|name| is_set(name) && !is_empty_dir(name)).collect()
}

fn restarted_for_resize<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    let of = |spec: &'v Value| {
        let plain = value::items(&spec["initContainers"])
            .iter()
            .filter(|it| it["restartPolicy"] != "Always");
        let policies = plain.flat_map(|it| values_at(it, "resizePolicy.restartPolicy"));
        policies.filter(|it| *it == "RestartContainer").collect::<Vec<_>>()
    };
    // What an older server stored may stay.
    if spec.old.is_some_and(|old| !of(old).is_empty()) { Vec::new() } else { of(spec.new) }
}

/// The annotations for which `is_odd` holds of the key and the text.
fn annotations<'v>(pod: &Owner<'v>, is_odd: impl Fn(&str, &str) -> bool) -> Vec<&'v Value> {
    let all = value::entries(&pod.new["metadata"]["annotations"]);
    all.filter(|(key, text)| is_odd(key, value::text(text))).map(|(_, text)| text).collect()
}

fn odd_deletion_cost<'v>(pod: &Owner<'v>) -> Vec<&'v Value> {
    annotations(pod, |key, text| {
        let is_plain = text == "0" || !text.starts_with(['+', '0']);
        key == "controller.kubernetes.io/pod-deletion-cost"
            && !(is_plain && text.parse::<i32>().is_ok())
    })
}

const APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";

fn odd_app_armor<'v>(pod: &Owner<'v>) -> Vec<&'v Value> {
    annotations(pod, |key, text| {
        let Some(name) = key.strip_prefix(APP_ARMOR) else { return false };
        let is_profile =
            ["", "runtime/default", "unconfined"].contains(&text) || text.starts_with("localhost/");
        !is_profile || !containers(&pod.new["spec"]).any(|it| it["name"] == name)
    })
}

fn old_annotations<'v>(pod: &Owner<'v>) -> Vec<&'v Value> {
    let prefixes = [
        APP_ARMOR,
        "container.seccomp.security.alpha.kubernetes.io/",
        "seccomp.security.alpha.kubernetes.io/pod",
        "scheduler.alpha.kubernetes.io/critical-pod",
        "security.alpha.kubernetes.io/sysctls",
        "security.alpha.kubernetes.io/unsafe-sysctls",
    ];
    annotations(pod, |key, _| prefixes.iter().any(|prefix| key.starts_with(prefix)))
}

/// Blames a field of the spec if `is_allowed` does not hold of the old spec and the new one.
fn change_of<'v>(
    pod: &Owner<'v>,
    field: &str,
    is_allowed: impl Fn(&Value, &Value) -> bool,
) -> Vec<&'v Value> {
    let spec = &pod.new["spec"];
    match pod.old {
        Some(old) if old["spec"][field] != spec[field] && !is_allowed(&old["spec"], spec) => {
            vec![spec.get(field).unwrap_or(spec)]
        }
        _ => Vec::new(),
    }
}

fn raised_deadline<'v>(pod: &Owner<'v>) -> Vec<&'v Value> {
    let field = "activeDeadlineSeconds";
    change_of(pod, field, |old, new| {
        old[field].is_null() || is_set(&new[field]) && int(&new[field]) < int(&old[field])
    })
}

fn lost_tolerations<'v>(pod: &Owner<'v>) -> Vec<&'v Value> {
    change_of(pod, "tolerations", |old, new| {
        let key = |it| {
            ["key", "operator", "value", "effect"]
                .map(|name| value::text(Value::get(it, name).unwrap_or(&Value::Null)))
        };
        let kept: HashSet<_> = value::items(&new["tolerations"]).iter().map(key).collect();
        value::items(&old["tolerations"]).iter().all(|it| kept.contains(&key(it)))
    })
}

fn added_gates<'v>(pod: &Owner<'v>) -> Vec<&'v Value> {
    change_of(pod, "schedulingGates", |old, new| {
        let known: HashSet<_> = value::items(&old["schedulingGates"]).iter().collect();
        value::items(&new["schedulingGates"]).iter().all(|it| known.contains(it))
    })
}

fn changed_grace<'v>(pod: &Owner<'v>) -> Vec<&'v Value> {
    let field = "terminationGracePeriodSeconds";
    change_of(pod, field, |old, new| int(&old[field]) < 0 && new[field] == 1)
}

fn changed_node_selector<'v>(pod: &Owner<'v>) -> Vec<&'v Value> {
    change_of(pod, "nodeSelector", |old, new| {
        is_set(&old["schedulingGates"])
            && value::entries(&old["nodeSelector"])
                .all(|(key, value)| new["nodeSelector"][key] == *value)
    })
}

fn changed_node_affinity<'v>(pod: &Owner<'v>) -> Vec<&'v Value> {
    let terms = NODE_TERMS.trim_start_matches("spec.");
    change_of(pod, "affinity", |old, new| {
        if !is_set(&old["schedulingGates"]) {
            return old["affinity"]["nodeAffinity"] == new["affinity"]["nodeAffinity"]
                && is_set(&old["affinity"]) == is_set(&new["affinity"]);
        }
        let (old, new) = (values_at(old, terms), values_at(new, terms));
        let narrows = |(old, new): (&&Value, &&Value)| {
            ["matchExpressions", "matchFields"]
                .iter()
                .all(|it| value::items(&new[it]).starts_with(value::items(&old[it])))
        };
        old.is_empty() || old.len() == new.len() && old.iter().zip(&new).all(narrows)
    })
}
