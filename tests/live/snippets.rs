//! `snippet --complete` gives manifests that the server accepts, with strict field validation.

use crate::server::Server;
use crate::support::{TRAIL_CRD, run, run_with};

const KINDS: &str = "pod deploy sts ds rs rc podtemplate job cj svc cm secret sa ns ing ingressclass netpol hpa pvc pv sc \
                     pdb role clusterrole rolebinding clusterrolebinding quota limits priorityclass endpointslice lease trail";
const CONTAINER_FIELDS: &str = "livenessProbe readinessProbe.exec startupProbe.tcpSocket resources env.valueFrom.secretKeyRef \
                                env.valueFrom envFrom securityContext ports volumeMounts lifecycle.preStop args";
const POD_FIELDS: &str = "tolerations affinity.podAntiAffinity topologySpreadConstraints securityContext.seccompProfile \
                          volumes.configMap volumes.secret initContainers hostAliases imagePullSecrets nodeSelector \
                          affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution";

#[test]
#[ignore = "needs kube-apiserver"]
fn the_server_accepts_complete_snippets() {
    let server = Server::start("");
    server.install(TRAIL_CRD);
    let under = |prefix: &str, names: &str| {
        names.split(' ').map(|name| format!("{prefix}{name}")).collect::<Vec<_>>()
    };
    let pod = "deploy.spec.template.spec.";
    let paths = [
        under("", KINDS),
        under(&format!("{pod}containers."), CONTAINER_FIELDS),
        under(pod, POD_FIELDS),
    ];
    let mut faults = Vec::new();
    for path in paths.concat() {
        let manifest =
            run(&format!("snippet {path} --complete --comments --schema {TRAIL_CRD}")).out;
        let theirs = server.kubectl("create --dry-run=server --validate=strict -f -", &manifest);
        let ours = run_with(&format!("validate - --schema {TRAIL_CRD}"), &manifest);
        faults.extend(
            (theirs.status != 0 || ours.status != 0)
                .then(|| format!("{path}: {}{}", theirs.err, ours.out)),
        );
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
