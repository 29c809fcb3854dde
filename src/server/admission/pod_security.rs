//! Pod Security admission: which standard a namespace's labels hold which objects to.

use super::Request;
use super::pod_standards::{Level, Standard};
use crate::fieldpath;
use crate::validation::{Findings, Problem, Reason};
use crate::value::{self, Value};

/// Group, kind, and where its Pod stands.
const HOLDERS: [(&str, &str, &[&str]); 9] = [
    ("", "Pod", &[]),
    ("", "PodTemplate", &["template"]),
    ("", "ReplicationController", &["spec", "template"]),
    ("apps", "DaemonSet", &["spec", "template"]),
    ("apps", "Deployment", &["spec", "template"]),
    ("apps", "ReplicaSet", &["spec", "template"]),
    ("apps", "StatefulSet", &["spec", "template"]),
    ("batch", "CronJob", &["spec", "jobTemplate", "spec", "template"]),
    ("batch", "Job", &["spec", "template"]),
];

pub fn admit(request: &Request, findings: &mut Findings) {
    let Some(&(.., place)) = HOLDERS.iter().find(|it| request.is(it.0, it.1)) else { return };
    let (is_pod, pod) = (place.is_empty(), place.iter().fold(request.object, |at, name| &at[name]));
    // Of a Pod that exists, only a new image is looked at.
    let is_spared = is_pod && request.old.is_some_and(|old| images(old).eq(images(pod)));
    if is_spared || pod.is_null() || request.subresource.is_some() {
        return;
    }
    let Some(namespace) = &request.namespace_object else {
        return findings
            .unchecked
            .push(format!("Pod Security, since {}", request.unknown_namespace()));
    };
    let [enforced, warned] =
        ["enforce", "warn"].map(|mode| standard(namespace, mode, request.server.release));
    let problems = |standard: Standard, consequence: &str| {
        let mut problems = standard.violations(pod);
        for problem in &mut problems {
            problem.path.splice(..0, fieldpath::fields(place));
            problem.rule =
                format!("Pod Security ({}) {}{consequence}", standard.level.name(), problem.rule);
            problem.reason = Reason::Denied;
        }
        problems
    };
    let refused: Vec<Problem> =
        problems(enforced, if is_pod { "" } else { ", so its Pods will be refused" });
    let mut warnings = problems(warned, "");
    warnings.retain(|warning| refused.iter().all(|it| it.path != warning.path));
    if is_pod { &mut findings.problems } else { &mut findings.warnings }.extend(refused);
    findings.warnings.extend(warnings);
}

fn images(pod: &Value) -> impl Iterator<Item = &Value> {
    let containers =
        ["containers", "initContainers"].into_iter().flat_map(|it| value::items(&pod["spec"][it]));
    containers.map(|it| &it["image"])
}

fn standard(namespace: &Value, mode: &str, release: u32) -> Standard {
    let label = |suffix| {
        value::text(
            &namespace["metadata"]["labels"][format!("pod-security.kubernetes.io/{mode}{suffix}")],
        )
    };
    let level = match label("") {
        "" | "privileged" => Level::Privileged,
        "baseline" => Level::Baseline,
        // What is misspelt is enforced as strictly as can be.
        other if other == "restricted" || mode == "enforce" => Level::Restricted,
        _ => Level::Privileged,
    };
    let version = label("-version").strip_prefix("v1.").and_then(|it| it.parse().ok());
    Standard { level, minor: release.min(version.unwrap_or(release)) }
}
