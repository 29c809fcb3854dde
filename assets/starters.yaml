# What `snippet --complete` adds beyond a schema's required fields, so that the server accepts the
# result. Each entry is a type's short name and a part of a valid value of it. It is added to every
# value of its type, apart from what is there already or would clash with that. A null stands for
# the field's example, or else a placeholder.

# Kinds
ClusterRole: &role {rules: [{}]}
ClusterRoleBinding: &binding {subjects: null}
ConfigMap: {data: null}
DaemonSet: &workload
  spec:
    selector: &selector {matchLabels: &labels {app: example}}
    template: &template {metadata: {labels: *labels}, spec: {}}
Deployment: *workload
EndpointSlice:
  addressType: IPv4
  endpoints: [{addresses: [192.0.2.1]}]
HorizontalPodAutoscaler:
  spec: {scaleTargetRef: null}
Ingress:
  spec: {rules: null}
IngressClass:
  spec: {controller: example.com/ingress}
NetworkPolicy:
  spec: {podSelector: *selector}
PersistentVolume:
  spec: {accessModes: null, capacity: null, hostPath: {path: /srv/example}}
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
  spec: {hard: null}
Role: *role
RoleBinding: *binding
Secret: {stringData: null}
Service:
  spec: {selector: *labels, ports: null}
StatefulSet: *workload

# Their parts
ConfigMapEnvSource: &named {name: example}
ConfigMapKeySelector: *named
ConfigMapProjection: *named
ConfigMapVolumeSource: *named
Container: {image: null}
CrossVersionObjectReference: {apiVersion: null}
DownwardAPIVolumeFile: {fieldRef: null}
EnvFromSource: {configMapRef: *named}
EnvVarSource: {fieldRef: null}
EphemeralVolumeSource: {volumeClaimTemplate: {}}
ExecAction: {command: null}
FCVolumeSource: {wwids: [example]}
FlockerVolumeSource: {datasetName: example}
HostAlias: {hostnames: null}
HTTPGetAction: {path: null}
HTTPIngressPath: {path: /}
IngressBackend: {service: null}
IngressServiceBackend: {port: {number: 80}}
JobSpec: {template: {spec: {restartPolicy: Never}}}
JobTemplateSpec: {spec: {}}
LabelSelectorRequirement: {values: null}
LifecycleHandler: {exec: {}}
LocalObjectReference: *named
NetworkPolicyPeer: {podSelector: *selector}
NodeSelectorRequirement: {values: null}
NodeSelectorTerm: {matchExpressions: [{}]}
PersistentVolumeClaim: {metadata: {name: data}, spec: {}}
PersistentVolumeClaimSpec: {accessModes: null, resources: {requests: null}}
PodAffinityTerm: {labelSelector: *selector}
PolicyRule: {apiGroups: null, resources: null}
Probe: {httpGet: {}}
SecretEnvSource: *named
SecretKeySelector: *named
SecretProjection: *named
SecretReference: {name: example, namespace: default}
SecretVolumeSource: {secretName: example}
StorageOSPersistentVolumeSource: &volume {volumeName: example}
StorageOSVolumeSource: *volume
ScaleIOPersistentVolumeSource: *volume
ScaleIOVolumeSource: *volume
Toleration: {key: null}
TopologySpreadConstraint: {labelSelector: *selector}
TypedLocalObjectReference: {apiGroup: null}
TypedObjectReference: {apiGroup: null}
Volume: {emptyDir: {}}
