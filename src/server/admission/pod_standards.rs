//! The Pod Security Standards. `tests/live/tables.rs` holds them to a server.

use crate::fieldpath::{Path, Step};
use crate::validation::{Problem, Reason};
use crate::value::{self, Value, text};

const BASELINE_CAPABILITIES: &str = "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD \
                                     NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT";
const RESTRICTED_VOLUMES: &str =
    "configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret";
/// With the minor release from which they are allowed.
const SYSCTLS: &[(u32, &str)] = &[
    (0, "kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.ip_unprivileged_port_start"),
    (0, "net.ipv4.ping_group_range net.ipv4.tcp_syncookies"),
    (27, "net.ipv4.ip_local_reserved_ports"),
    (29, "net.ipv4.tcp_fin_timeout net.ipv4.tcp_keepalive_intvl net.ipv4.tcp_keepalive_probes"),
    (29, "net.ipv4.tcp_keepalive_time"),
    (32, "net.ipv4.tcp_rmem net.ipv4.tcp_wmem"),
];
const SELINUX_TYPES: &[(u32, &str)] =
    &[(0, "container_t container_init_t container_kvm_t"), (31, "container_engine_t")];
const CONFINED: &str = "RuntimeDefault Localhost";
const HANDLERS: &str =
    "livenessProbe readinessProbe startupProbe lifecycle.postStart lifecycle.preStop";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Privileged,
    Baseline,
    Restricted,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Privileged => "privileged",
            Self::Baseline => "baseline",
            Self::Restricted => "restricted",
        }
    }
}

/// A level, as one release defines it.
#[derive(Clone, Copy)]
pub struct Standard {
    pub level: Level,
    pub minor: u32,
}

impl Standard {
    /// Each rule completes "Pod Security …". No field is blamed twice.
    pub fn violations(self, pod: &Value) -> Vec<Problem> {
        let pod = Field { path: Path::new(), value: pod };
        let lists = ["spec.initContainers", "spec.containers", "spec.ephemeralContainers"];
        let containers = lists.into_iter().flat_map(|list| pod.at(list).items()).collect();
        let mut check = Check { minor: self.minor, pod, containers, problems: Vec::new() };
        if self.level == Level::Restricted {
            check.restricted();
        }
        if self.level != Level::Privileged {
            check.host_access();
            check.confinement(self.level);
        }
        check.problems
    }
}

/// A place in the Pod, which may be unset.
#[derive(Clone)]
struct Field<'v> {
    path: Path,
    value: &'v Value,
}

impl Field<'_> {
    fn step(&self, step: Step) -> Self {
        let value = match &step {
            Step::Index(index) => &self.value[index],
            _ => &self.value[step.name().unwrap_or_default()],
        };
        Self { path: [self.path.as_slice(), &[step]].concat(), value }
    }

    fn at(&self, path: &str) -> Self {
        path.split('.').fold(self.clone(), |at, name| at.step(Step::field(name)))
    }

    fn items(&self) -> Vec<Self> {
        (0..value::items(self.value).len()).map(|index| self.step(Step::Index(index))).collect()
    }

    fn entries(&self) -> Vec<(&str, Self)> {
        value::entries(self.value)
            .map(|(key, _)| (key.as_str(), self.step(Step::field(key))))
            .collect()
    }
}

struct Check<'v> {
    minor: u32,
    pod: Field<'v>,
    containers: Vec<Field<'v>>,
    problems: Vec<Problem>,
}

impl<'v> Check<'v> {
    fn blame(&mut self, field: &Field, rule: impl Into<String>) {
        if self.problems.iter().all(|it| it.path != field.path) {
            self.problems.push(Problem::new(&field.path, Reason::Denied, rule));
        }
    }

    fn forbid(&mut self, field: &Field, what: &str) {
        if !value::is_zero(field.value) {
            self.blame(field, format!("forbids {what}"));
        }
    }

    /// Unless it is unset.
    fn allow(&mut self, field: &Field, allowed: &str) {
        if field.value.as_str().is_some_and(|stated| allowed.split(' ').all(|it| it != stated)) {
            self.blame(field, format!("allows only {}", allowed.replace(' ', ", ")));
        }
    }

    fn by_now(&self, table: &[(u32, &str)]) -> String {
        table.iter().filter(|it| it.0 <= self.minor).map(|it| it.1).collect::<Vec<_>>().join(" ")
    }

    /// The Pod's security context, then those of its containers.
    fn contexts(&self) -> Vec<Field<'v>> {
        let holders = [self.pod.at("spec")].into_iter().chain(self.containers.clone());
        holders.map(|it| it.at("securityContext")).collect()
    }

    /// Root in a user namespace is nobody on the node.
    fn has_own_users(&self) -> bool {
        self.minor >= 35 && *self.pod.at("spec.hostUsers").value == false
    }

    fn host_access(&mut self) {
        for shared in ["hostNetwork", "hostPID", "hostIPC"] {
            self.forbid(&self.pod.at("spec").at(shared), "sharing the node's namespaces");
        }
        for volume in self.pod.at("spec.volumes").items() {
            self.forbid(&volume.at("hostPath"), "hostPath volumes");
        }
        for container in self.containers.clone() {
            self.forbid(&container.at("securityContext.privileged"), "privileged containers");
            for port in container.at("ports").items() {
                self.forbid(&port.at("hostPort"), "ports of the node");
            }
            for handler in HANDLERS.split(' ').map(|it| container.at(it)) {
                if self.minor >= 34 {
                    self.forbid(&handler.at("httpGet.host"), "probes and hooks that name a host");
                    self.forbid(&handler.at("tcpSocket.host"), "probes and hooks that name a host");
                }
            }
        }
        for sysctl in self.pod.at("spec.securityContext.sysctls").items() {
            self.allow(&sysctl.at("name"), &self.by_now(SYSCTLS));
        }
    }

    fn confinement(&mut self, level: Level) {
        for context in self.contexts() {
            self.forbid(&context.at("windowsOptions.hostProcess"), "processes on the node");
            self.allow(&context.at("appArmorProfile.type"), CONFINED);
            self.allow(&context.at("seLinuxOptions.type"), &self.by_now(SELINUX_TYPES));
            self.forbid(&context.at("seLinuxOptions.user"), "an SELinux user");
            self.forbid(&context.at("seLinuxOptions.role"), "an SELinux role");
            if level == Level::Restricted || !self.has_own_users() {
                self.allow(&context.at("procMount"), "Default");
            }
            if self.minor >= 19 {
                self.allow(&context.at("seccompProfile.type"), CONFINED);
            }
            for capability in context.at("capabilities.add").items() {
                self.allow(&capability, BASELINE_CAPABILITIES);
            }
        }
        for (key, annotation) in self.pod.at("metadata.annotations").entries() {
            if key.starts_with("container.apparmor.security.beta.kubernetes.io/")
                && *annotation.value != ""
                && !text(annotation.value).starts_with("localhost/")
            {
                self.allow(&annotation, "runtime/default localhost/NAME");
            }
        }
    }

    fn restricted(&mut self) {
        for volume in self.pod.at("spec.volumes").items() {
            for (source, field) in volume.entries() {
                if source != "name" && RESTRICTED_VOLUMES.split(' ').all(|it| it != source) {
                    self.blame(
                        &field,
                        format!("allows only volumes of {}", RESTRICTED_VOLUMES.replace(' ', ", ")),
                    );
                }
            }
        }
        let contexts = self.contexts();
        if !self.has_own_users() {
            self.non_root(&contexts);
        }
        if self.minor >= 25 && *self.pod.at("spec.os.name").value == "windows" {
            return;
        }
        let has_profile = |context: &Field| !context.at("seccompProfile").value.is_null();
        for context in &contexts[1..] {
            let (escalation, dropped) =
                (context.at("allowPrivilegeEscalation"), context.at("capabilities.drop"));
            if self.minor >= 8 && *escalation.value != false {
                self.blame(&escalation, "needs false here");
            }
            if self.minor >= 19 && !has_profile(&contexts[0]) && !has_profile(context) {
                self.blame(
                    &context.at("seccompProfile.type"),
                    "needs RuntimeDefault or Localhost, here or for the Pod",
                );
            }
            if self.minor >= 22 {
                if value::items(dropped.value).iter().all(|it| it != "ALL") {
                    self.blame(&dropped, "needs ALL here");
                }
                for capability in context.at("capabilities.add").items() {
                    self.allow(&capability, "NET_BIND_SERVICE");
                }
            }
        }
    }

    fn non_root(&mut self, contexts: &[Field]) {
        let is_left_to_containers = contexts[0].at("runAsNonRoot").value.is_null();
        for (index, context) in contexts.iter().enumerate() {
            let (non_root, user) = (context.at("runAsNonRoot"), context.at("runAsUser"));
            if *non_root.value == false {
                self.blame(&non_root, "needs true here");
            } else if non_root.value.is_null() && is_left_to_containers && index > 0 {
                self.blame(&non_root, "needs true, here or for the Pod");
            }
            if self.minor >= 23 && *user.value == 0 {
                self.blame(&user, "forbids running as root");
            }
        }
    }
}
