//! Security contexts, the host's namespaces, and what each operating system lacks.

use super::pod::containers;
use super::prelude::*;

const MAX_ID: i64 = i32::MAX as i64;
const ON_WINDOWS: &[When] = &[Is("os.name", &["windows"])];
const OWN_USERS: &[When] = &[Is("hostUsers", &["false"])];
const LOCALHOST: &[&str] = &["Localhost"];

const LINUX_ONLY: [&str; 16] = [
    "allowPrivilegeEscalation",
    "appArmorProfile",
    "capabilities",
    "fsGroup",
    "fsGroupChangePolicy",
    "privileged",
    "procMount",
    "readOnlyRootFilesystem",
    "runAsGroup",
    "runAsUser",
    "seLinuxChangePolicy",
    "seLinuxOptions",
    "seccompProfile",
    "supplementalGroups",
    "supplementalGroupsPolicy",
    "sysctls",
];

const SYSCTL: &Syntax = &Syntax::new("a sysctl's name, as net.core.somaxconn", |text| {
    let is_part = |part: &str| {
        !part.starts_with('_') && !part.ends_with('_') && is_subdomain(&part.replace('_', "a"))
    };
    text.len() <= 253 && text.split(['.', '/']).all(is_part)
});

const WINDOWS_USER: &Syntax = &Syntax::new("a Windows user, as NAME or DOMAIN\\NAME", |text| {
    let (domain, user) = text.split_once('\\').unwrap_or(("x", text));
    let is_odd = |c: char| c.is_control() || "\"/\\:;|=,+*?<>@[]".contains(c);
    let is_domain = (1..256).contains(&domain.len())
        && !domain.starts_with('.')
        && !domain.contains(|c| "/:*?\"<>|".contains(c));
    is_domain
        && user.len() <= 104
        && !user.contains(is_odd)
        && !user.trim_matches(['.', ' ']).is_empty()
});

pub const TABLE: Table = &[
    (
        &["core.v1.PodSpec"],
        &[
            holds("shareProcessNamespace", "may not be true together with hostPID", |it| {
                *it.value != true || it.parent["hostPID"] != true
            }),
            forbidden("hostNetwork").when(OWN_USERS),
            forbidden("hostPID").when(OWN_USERS),
            forbidden("hostIPC").when(OWN_USERS),
            forbidden("containers.volumeDevices").when(OWN_USERS).since(34),
            forbidden("initContainers.volumeDevices").when(OWN_USERS).since(34),
            among("containers.securityContext.procMount", &["Default"])
                .when(&[IsNot("hostUsers", &["false"])])
                .since(33),
            among("initContainers.securityContext.procMount", &["Default"])
                .when(&[IsNot("hostUsers", &["false"])])
                .since(33),
            finds(
                "securityContext.sysctls",
                "may not set a sysctl of a namespace that the pod shares with the host",
                host_sysctls,
            )
            .since(29),
            forbidden("hostPID").when(ON_WINDOWS),
            forbidden("hostIPC").when(ON_WINDOWS),
            forbidden("hostUsers").when(ON_WINDOWS),
            forbidden("shareProcessNamespace").when(ON_WINDOWS),
            forbidden("resources").when(ON_WINDOWS),
            finds("securityContext", "may hold nothing that is for Linux only", |it| {
                settings(it, &LINUX_ONLY)
            })
            .when(ON_WINDOWS),
            finds("securityContext.windowsOptions", "may not be set", |it| {
                settings(it, &["windowsOptions"])
            })
            .when(&[Is("os.name", &["linux"])]),
            finds(
                "securityContext.windowsOptions.hostProcess",
                "holds for all containers or none",
                mixed_host_processes,
            ),
            finds("hostNetwork", "hostProcess containers need hostNetwork: true", |it| {
                let settings = settings(it, &["windowsOptions"]).into_iter();
                settings
                    .filter(|options| {
                        options["hostProcess"] == true && it.new["hostNetwork"] != true
                    })
                    .collect()
            })
            .blames("hostNetwork"),
        ],
    ),
    (
        &["core.v1.PodSecurityContext", "core.v1.SecurityContext"],
        &[range("runAsUser", 0, MAX_ID), range("runAsGroup", 0, MAX_ID)],
    ),
    (
        &["core.v1.PodSecurityContext"],
        &[
            range("fsGroup", 0, MAX_ID),
            range("supplementalGroups", 0, MAX_ID),
            required("sysctls.name"),
            text("sysctls.name", SYSCTL),
            unique("sysctls.name"),
            among("seLinuxChangePolicy", &["Recursive", "MountOption"]),
        ],
    ),
    (
        &["core.v1.SecurityContext"],
        &[
            holds(
                "allowPrivilegeEscalation",
                "may not be false in a container that is privileged or adds CAP_SYS_ADMIN",
                |it| {
                    let is_admin = values_at(it.parent, "capabilities.add")
                        .iter()
                        .any(|it| *it == "CAP_SYS_ADMIN");
                    *it.value == true || it.parent["privileged"] != true && !is_admin
                },
            ),
            needs_cluster("privileged", "whether the server allows `privileged` containers"),
        ],
    ),
    (
        &["core.v1.SeccompProfile", "core.v1.AppArmorProfile"],
        &[required("type"), forbidden("localhostProfile").when(&[IsNot("type", LOCALHOST)])],
    ),
    (
        &["core.v1.SeccompProfile"],
        &[
            holds("type", "needs a localhostProfile if it is Localhost", |it| {
                *it.value != "Localhost" || it.parent.get("localhostProfile").is_some()
            })
            .blames("localhostProfile"),
            text("localhostProfile", RELATIVE_PATH),
        ],
    ),
    (
        &["core.v1.AppArmorProfile"],
        &[
            required("localhostProfile").when(&[Is("type", LOCALHOST)]),
            text("localhostProfile", TRIMMED),
            max_bytes("localhostProfile", 4095),
        ],
    ),
    (
        &["core.v1.WindowsSecurityContextOptions"],
        &[
            text("gmsaCredentialSpecName", DNS_SUBDOMAIN),
            text("gmsaCredentialSpec", NOT_EMPTY),
            max_bytes("gmsaCredentialSpec", 64 << 10),
            text("runAsUserName", WINDOWS_USER),
        ],
    ),
];

/// These fields, in the pod's security context and in each container's.
fn settings<'v>(spec: &Owner<'v>, fields: &[&str]) -> Vec<&'v Value> {
    let contexts = containers(spec.new).chain([spec.new]).map(|it| &it["securityContext"]);
    contexts.flat_map(|context| fields.iter().filter_map(|field| context.get(field))).collect()
}

fn host_sysctls<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    let mut names = spec.all("securityContext.sysctls.name");
    names.retain(|name| {
        let name = value::text(name).replace('/', ".");
        let is_ipc = ["kernel.shm", "kernel.msg", "kernel.sem", "fs.mqueue."]
            .iter()
            .any(|it| name.starts_with(it));
        spec.new["hostNetwork"] == true && name.starts_with("net.")
            || spec.new["hostIPC"] == true && is_ipc
    });
    names
}

fn mixed_host_processes<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    let stated = |holder: &'v Value| holder["securityContext"]["windowsOptions"].get("hostProcess");
    let of_pod = stated(spec.new);
    let is_host = |container| stated(container).or(of_pod).is_some_and(|it| *it == true);
    let disagrees =
        containers(spec.new).filter_map(stated).any(|own| of_pod.is_some_and(|it| it != own));
    let is_sound = !containers(spec.new).any(is_host) || containers(spec.new).all(is_host);
    if is_sound && !disagrees {
        return Vec::new();
    }
    containers(spec.new).filter_map(stated).chain(of_pod).collect()
}
