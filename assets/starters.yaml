# What `snippet --complete` adds beyond a schema's required fields, so that the server accepts the
# result. Each entry is a type's short name and a small valid value of it. An entry is blended into
# every value of its type, except for fields that would exclude what is already there.

# Kinds
ClusterRole: &role
  rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, list]}]
ClusterRoleBinding:
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: example}
  subjects: [&account {kind: ServiceAccount, name: example, namespace: default}]
ConfigMap:
  data: {key: example}
CronJob:
  spec: {schedule: "0 3 * * *", jobTemplate: {spec: {template: &once {spec: {restartPolicy: Never}}}}}
DaemonSet: &workload
  spec:
    selector: &selector {matchLabels: &labels {app: example}}
    template: &template {metadata: {labels: *labels}, spec: {}}
Deployment: *workload
EndpointSlice:
  addressType: IPv4
  endpoints: [{addresses: [192.0.2.1]}]
HorizontalPodAutoscaler:
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}, maxReplicas: 5}
Ingress:
  spec:
    rules: [{host: example.com, http: {paths: [{path: /, pathType: Prefix}]}}]
IngressClass:
  spec: {controller: example.com/ingress}
Job:
  spec: {template: *once}
LimitRange:
  spec: {limits: [{type: Container, default: {memory: 256Mi}}]}
NetworkPolicy:
  spec: {podSelector: *selector}
PersistentVolume:
  spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /srv/example}}
PodDisruptionBudget:
  spec: {selector: *selector, maxUnavailable: 1}
PodTemplate:
  template: *template
PriorityClass:
  value: 1000
ReplicaSet: *workload
ReplicationController:
  spec: {selector: *labels, template: *template}
ResourceQuota:
  spec: {hard: {pods: "10"}}
Role: *role
RoleBinding:
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: example}
  subjects: [*account]
Secret:
  stringData: {key: example}
Service:
  spec: {selector: *labels, ports: [{port: 8080, protocol: TCP}]}
StatefulSet: *workload
StorageClass:
  provisioner: example.com/disks

# Their parts
ConfigMapEnvSource: &named {name: example}
ConfigMapKeySelector: *named
ConfigMapVolumeSource: *named
Container: {image: "example:1"}
EnvFromSource: {configMapRef: *named}
EnvVarSource: {fieldRef: {fieldPath: metadata.name}}
ExecAction: {command: ["true"]}
HostAlias: {ip: 192.0.2.1, hostnames: [example.internal]}
HostPathVolumeSource: {path: /srv/example}
HTTPGetAction: {path: /healthz}
IngressBackend: {service: {name: example, port: {number: 8080}}}
IPBlock: {cidr: 10.0.0.0/16}
LabelSelectorRequirement: {key: app, operator: In, values: [example]}
LifecycleHandler: {exec: {}}
LocalObjectReference: *named
MetricSpec: {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
NetworkPolicyPeer: {podSelector: *selector}
NodeSelectorRequirement: {key: kubernetes.io/os, operator: In, values: [linux]}
NodeSelectorTerm: {matchExpressions: [{}]}
ObjectFieldSelector: {fieldPath: metadata.name}
PersistentVolumeClaimSpec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
PodAffinity: &affinity {requiredDuringSchedulingIgnoredDuringExecution: [{}]}
PodAffinityTerm: {labelSelector: *selector, topologyKey: kubernetes.io/hostname}
PodAntiAffinity: *affinity
PodSecurityContext: {runAsNonRoot: true}
Probe: {httpGet: {}}
ResourceFieldSelector: {resource: limits.memory}
ResourceRequirements: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 128Mi}}
SeccompProfile: {type: RuntimeDefault}
SecretEnvSource: *named
SecretKeySelector: *named
SecretVolumeSource: {secretName: example}
SecurityContext: {runAsNonRoot: true}
Toleration: {key: example, operator: Equal}
TopologySpreadConstraint: {topologyKey: topology.kubernetes.io/zone, labelSelector: *selector}
Volume: {emptyDir: {}}
VolumeMount: {mountPath: /data}
