//! A container: its ports, variables, mounts, probes and hooks.

use super::prelude::*;

const VARIABLE_NAME: &Syntax = &Syntax::new("printable ASCII with no =", |text| {
    text.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'=')
});
const OLD_VARIABLE_NAME: &Syntax =
    &Syntax::new("letters, digits and - _ . with no digit first", |text| {
        is_identifier(&text.replace(['-', '.'], "_")) && text != "." && !text.starts_with("..")
    });
const HEADER_NAME: &Syntax = &Syntax::new("letters, digits and dashes", |text| {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
});
const VARIABLE_FIELD: &Syntax = &Syntax::new(
    "metadata.name, .namespace, .uid, .labels['key'] or .annotations['key'], spec.nodeName, \
     spec.serviceAccountName, or status.hostIP, .hostIPs, .podIP or .podIPs",
    |text| {
        let spec = ["spec.nodeName", "spec.host", "spec.serviceAccountName"];
        let status = ["status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"];
        is_metadata_field(text) || spec.contains(&text) || status.contains(&text)
    },
);
const FILE_FIELD: &Syntax = &Syntax::new(
    "metadata.name, .namespace, .uid, .labels or .annotations, the last two also with ['key']",
    |text| is_metadata_field(text) || ["metadata.labels", "metadata.annotations"].contains(&text),
);
const CONTAINER_RESOURCE: &Syntax = &Syntax::new(
    "limits. or requests., then cpu, memory, ephemeral-storage or hugepages-SIZE",
    |text| {
        let name = text.strip_prefix("limits.").or(text.strip_prefix("requests."));
        name.is_some_and(|it| {
            ["cpu", "memory", "ephemeral-storage"].contains(&it) || it.starts_with("hugepages-")
        })
    },
);

fn is_metadata_field(text: &str) -> bool {
    let key = |map: &str| text.strip_prefix(map)?.strip_prefix("['")?.strip_suffix("']");
    ["metadata.name", "metadata.namespace", "metadata.uid"].contains(&text)
        || key("metadata.labels").is_some_and(is_qualified)
        || key("metadata.annotations").is_some_and(|key| ANY_CASE_QUALIFIED_NAME.holds(key))
}

pub const TABLE: Table = &[
    (
        &["core.v1.FileKeySelector"],
        &[
            required("key"),
            text("key", VARIABLE_NAME),
            required("path"),
            text("path", FORWARD_PATH),
            required("volumeName"),
            text("volumeName", DNS_LABEL),
        ],
    ),
    (
        &["core.v1.Container", "core.v1.EphemeralContainer"],
        &[
            required("name"),
            text("name", DNS_LABEL),
            required("image"),
            unique("ports.name"),
            unique("env.name").warns().mend("the last one wins"),
            unique("volumeMounts.mountPath"),
            among("restartPolicy", &["Always", "OnFailure", "Never"]).since(35),
            required("restartPolicy").when(&[Set("restartPolicyRules")]),
            max_items("restartPolicyRules", 20),
            required("restartPolicyRules.action"),
            among("restartPolicyRules.action", &["Restart"]).until(35),
            among("restartPolicyRules.action", &["Restart", "RestartAllContainers"]).since(36),
            required("restartPolicyRules.exitCodes"),
            required("restartPolicyRules.exitCodes.operator"),
            among("restartPolicyRules.exitCodes.operator", &["In", "NotIn"]),
            max_items("restartPolicyRules.exitCodes.values", 255),
            unique("volumeDevices.name"),
            unique("volumeDevices.devicePath"),
            finds(
                "volumeDevices",
                "a device may share neither its volume nor its path with a mount",
                mounted_devices,
            ),
            holds(
                "volumeMounts.mountPropagation",
                "may be Bidirectional only in a privileged container",
                |it| {
                    *it.value != "Bidirectional"
                        || it.owner.new["securityContext"]["privileged"] == true
                },
            ),
            range("livenessProbe.successThreshold", 1, 1),
            range("startupProbe.successThreshold", 1, 1),
            forbidden("readinessProbe.terminationGracePeriodSeconds"),
            unique("resizePolicy.resourceName"),
        ],
    ),
    (
        &["core.v1.ContainerResizePolicy"],
        &[
            required("resourceName"),
            among("resourceName", &["cpu", "memory"]),
            required("restartPolicy"),
            among("restartPolicy", &["NotRequired", "RestartContainer"]),
        ],
    ),
    (
        &["core.v1.ContainerPort"],
        &[
            text("name", PORT_NAME),
            port("containerPort"),
            port("hostPort"),
            forbidden("hostIP").when(&[Unset("hostPort")]).warns(),
        ],
    ),
    (
        &["core.v1.EnvVar"],
        &[
            required("name"),
            text("name", OLD_VARIABLE_NAME).until(31),
            text("name", VARIABLE_NAME).since(32),
            at_most_one_of(&["value", "valueFrom"]),
        ],
    ),
    (&["core.v1.EnvVarSource"], &[one_besides(&[]), text("fieldRef.fieldPath", VARIABLE_FIELD)]),
    (
        &["core.v1.EnvFromSource"],
        &[
            text("prefix", OLD_VARIABLE_NAME).until(31),
            text("prefix", VARIABLE_NAME).since(32),
            one_of(&["configMapRef", "secretRef"]),
        ],
    ),
    (
        &["core.v1.ConfigMapEnvSource", "core.v1.SecretEnvSource"],
        &[required("name"), text("name", NAME_START)],
    ),
    (
        &["core.v1.ConfigMapKeySelector", "core.v1.SecretKeySelector"],
        &[required("name"), text("name", DNS_SUBDOMAIN), required("key"), text("key", DATA_KEY)],
    ),
    (&["core.v1.ObjectFieldSelector"], &[required("fieldPath"), among("apiVersion", &["v1"])]),
    (
        &["core.v1.ResourceFieldSelector"],
        &[
            required("resource"),
            text("resource", CONTAINER_RESOURCE),
            holds(
                "divisor",
                "must be 1m or 1 for cpu, and else a unit such as 1, 1k, 1Mi or 1Gi",
                is_unit,
            ),
        ],
    ),
    (
        &["core.v1.DownwardAPIVolumeFile"],
        &[
            one_of(&["fieldRef", "resourceFieldRef"]),
            text("fieldRef.fieldPath", FILE_FIELD),
            required("resourceFieldRef.containerName"),
        ],
    ),
    (
        &["core.v1.VolumeMount"],
        &[
            required("name"),
            required("mountPath"),
            text("subPath", RELATIVE_PATH),
            text("subPathExpr", RELATIVE_PATH),
            at_most_one_of(&["subPath", "subPathExpr"]),
            among("recursiveReadOnly", &["Disabled", "IfPossible", "Enabled"]),
            holds(
                "recursiveReadOnly",
                "needs readOnly: true and no mountPropagation, unless it is Disabled",
                |it| {
                    let propagates =
                        !["", "None"].contains(&value::text(&it.parent["mountPropagation"]));
                    *it.value == "Disabled" || it.parent["readOnly"] == true && !propagates
                },
            ),
        ],
    ),
    (
        &["core.v1.VolumeDevice"],
        &[required("name"), required("devicePath"), text("devicePath", FORWARD_PATH)],
    ),
    (
        &["core.v1.Probe"],
        &[
            one_of(&["exec", "grpc", "httpGet", "tcpSocket"]),
            at_least("initialDelaySeconds", 0),
            at_least("timeoutSeconds", 0),
            at_least("periodSeconds", 0),
            at_least("successThreshold", 0),
            at_least("failureThreshold", 0),
            at_least("terminationGracePeriodSeconds", 1),
        ],
    ),
    (&["core.v1.LifecycleHandler"], &[one_besides(&[]), at_least("sleep.seconds", 0)]),
    (&["core.v1.ExecAction"], &[required("command")]),
    (
        &["core.v1.HTTPGetAction", "core.v1.TCPSocketAction", "core.v1.GRPCAction"],
        &[required("port"), port("port"), text("port", PORT_NAME)],
    ),
    (&["core.v1.HTTPHeader"], &[required("name"), text("name", HEADER_NAME)]),
];

/// The server checks these as it does a generateName.
const NAME_START: &Syntax = &Syntax::new(DNS_SUBDOMAIN.says, |text| {
    is_subdomain(text) || text.len() > 1 && text.ends_with('-') && is_subdomain(&format!("{text}a"))
});

fn mounted_devices<'v>(container: &Owner<'v>) -> Vec<&'v Value> {
    let mounts = value::items(&container.new["volumeMounts"]);
    let mut devices = container.all("volumeDevices");
    devices.retain(|device| {
        mounts
            .iter()
            .any(|it| it["name"] == device["name"] || it["mountPath"] == device["devicePath"])
    });
    devices
}

fn is_unit(it: At) -> bool {
    let divisor = value::text(it.value);
    let prefix = divisor.strip_prefix('1').map(|unit| unit.strip_suffix('i').unwrap_or(unit));
    match value::text(&it.parent["resource"]).ends_with(".cpu") {
        _ if divisor == "0" => true,
        true => ["1", "1m"].contains(&divisor),
        false => prefix.is_some_and(|it| ["", "k", "K", "M", "G", "T", "P", "E"].contains(&it)),
    }
}
