# Fields of built-in types that the server refuses to hold together. The live tests check each rule.
#
#   oneOf      at most one of these may be set
#   allBut     at most one of the type's fields may be set, apart from these
#   field      may be set only while the sibling `while` has one of the values in `is`
io.k8s.api.apps.v1.DeploymentStrategy:
- {field: rollingUpdate, while: type, is: [RollingUpdate]}
io.k8s.api.apps.v1.StatefulSetUpdateStrategy:
- {field: rollingUpdate, while: type, is: [RollingUpdate]}
io.k8s.api.autoscaling.v2.MetricSpec:
- allBut: [type]
io.k8s.api.batch.v1.PodFailurePolicyRule:
- oneOf: [onExitCodes, onPodConditions]
io.k8s.api.core.v1.AppArmorProfile:
- {field: localhostProfile, while: type, is: [Localhost]}
io.k8s.api.core.v1.DownwardAPIVolumeFile:
- oneOf: [fieldRef, resourceFieldRef]
io.k8s.api.core.v1.EnvFromSource:
- oneOf: [configMapRef, secretRef]
io.k8s.api.core.v1.EnvVar:
- oneOf: [value, valueFrom]
io.k8s.api.core.v1.EnvVarSource:
- oneOf: [configMapKeyRef, fieldRef, resourceFieldRef, secretKeyRef]
io.k8s.api.core.v1.LifecycleHandler:
- allBut: []
io.k8s.api.core.v1.PodResourceClaim:
- allBut: [name]
io.k8s.api.core.v1.Probe:
- oneOf: [exec, grpc, httpGet, tcpSocket]
io.k8s.api.core.v1.SeccompProfile:
- {field: localhostProfile, while: type, is: [Localhost]}
io.k8s.api.core.v1.ServiceSpec:
- {field: loadBalancerSourceRanges, while: type, is: [LoadBalancer]}
- {field: loadBalancerClass, while: type, is: [LoadBalancer]}
io.k8s.api.core.v1.Toleration:
- {field: value, while: operator, is: [Equal]}
- {field: tolerationSeconds, while: effect, is: [NoExecute]}
io.k8s.api.core.v1.Volume:
- allBut: [name]
io.k8s.api.core.v1.VolumeMount:
- oneOf: [subPath, subPathExpr]
io.k8s.api.core.v1.VolumeProjection:
- oneOf: [configMap, downwardAPI, secret, serviceAccountToken]
io.k8s.api.networking.v1.IngressBackend:
- oneOf: [resource, service]
io.k8s.api.networking.v1.NetworkPolicyPeer:
- oneOf: [ipBlock, namespaceSelector]
- oneOf: [ipBlock, podSelector]
io.k8s.api.networking.v1.ServiceBackendPort:
- oneOf: [name, number]
io.k8s.api.policy.v1.PodDisruptionBudgetSpec:
- oneOf: [maxUnavailable, minAvailable]
