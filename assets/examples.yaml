# A short, realistic value for each everyday field, by its type's short name. The details show it,
# and a snippet holds it. The word `example` by itself stands for the object's name.
# A list of structs has one item. The live tests send each value to a real server.

# Metadata and selectors
ObjectMeta:
  annotations: {example.com/owner: payments-team}
  finalizers: [example.com/cleanup]
  generateName: migrate-
  labels: &labels {app: example}
  namespace: default
LabelSelector:
  matchExpressions: [{key: app, operator: In, values: [example]}]
  matchLabels: *labels
LabelSelectorRequirement: {key: app, operator: In, values: [example]}
TypedLocalObjectReference: &snapshot {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot}
TypedObjectReference: *snapshot

# Workloads
DeploymentSpec:
  minReadySeconds: 10
  replicas: 3
  revisionHistoryLimit: 3
  selector: &selector {matchLabels: *labels}
  strategy: {type: RollingUpdate, rollingUpdate: &gentle {maxSurge: 1, maxUnavailable: 0}}
DeploymentStrategy: {rollingUpdate: *gentle}
StatefulSetSpec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  podManagementPolicy: Parallel
  replicas: 3
  selector: *selector
  serviceName: example
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 2}}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: &claim {accessModes: [ReadWriteOnce], resources: &size {requests: {storage: 10Gi}}}
StatefulSetPersistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Delete}
DaemonSetSpec:
  selector: *selector
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%}}
JobSpec:
  activeDeadlineSeconds: 900
  backoffLimit: 2
  completions: 10
  managedBy: example.com/queue
  parallelism: 2
  podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
  ttlSecondsAfterFinished: 3600
PodFailurePolicyOnPodConditionsPattern: {status: "True", type: DisruptionTarget}
SuccessPolicyRule: {succeededIndexes: "0"}
CronJobSpec:
  concurrencyPolicy: Forbid
  schedule: "0 3 * * *"
  startingDeadlineSeconds: 300
  timeZone: Europe/Berlin

# Pods
PodSpec:
  activeDeadlineSeconds: 3600
  automountServiceAccountToken: false
  containers: [{name: example, image: "example:1"}]
  dnsConfig: {options: &ndots [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 192.0.2.1, hostnames: [db.internal]}]
  imagePullSecrets: &login [{name: registry-login}]
  initContainers: [{name: migrate, image: "example:1", command: [./migrate]}]
  nodeSelector: {kubernetes.io/arch: arm64}
  os: {name: linux}
  priorityClassName: system-cluster-critical
  securityContext: {runAsNonRoot: true, fsGroup: 2000, seccompProfile: &seccomp {type: RuntimeDefault}}
  serviceAccountName: example
  terminationGracePeriodSeconds: 60
  tolerations: [{key: dedicated, operator: Equal, value: gpu, effect: NoSchedule}]
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: *selector}
  volumes: [{name: example, configMap: &named {name: example}}]
PodDNSConfig: {nameservers: [192.0.2.53], options: *ndots, searches: [corp.example.com]}
HostAlias: {hostnames: [db.internal], ip: 192.0.2.1}
PodReadinessGate: {conditionType: example.com/registered}
PodSchedulingGate: {name: example.com/quota}
Toleration: {effect: NoSchedule, key: dedicated, value: gpu}
TopologySpreadConstraint: {matchLabelKeys: [pod-template-hash], topologyKey: topology.kubernetes.io/zone}
Affinity:
  nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: &nodes {nodeSelectorTerms: [&term {matchExpressions: [&linux {key: kubernetes.io/os, operator: In, values: [linux]}]}]}}
  podAffinity: &together {requiredDuringSchedulingIgnoredDuringExecution: [&host {topologyKey: kubernetes.io/hostname, labelSelector: *selector}]}
  podAntiAffinity: *together
NodeAffinity:
  preferredDuringSchedulingIgnoredDuringExecution: [{weight: 50, preference: *term}]
  requiredDuringSchedulingIgnoredDuringExecution: *nodes
NodeSelectorRequirement: *linux
NodeSelectorTerm:
  matchFields: [{key: metadata.name, operator: In, values: [node-1]}]
PodAffinity: &either
  preferredDuringSchedulingIgnoredDuringExecution: [{weight: 50, podAffinityTerm: *host}]
  requiredDuringSchedulingIgnoredDuringExecution: [*host]
PodAntiAffinity: *either
PodAffinityTerm: {matchLabelKeys: [pod-template-hash], mismatchLabelKeys: [tenant], topologyKey: kubernetes.io/hostname}
PodSecurityContext:
  fsGroup: 2000
  runAsGroup: 1000
  runAsUser: 1000
  seccompProfile: *seccomp
  supplementalGroups: [4000]
  sysctls: [&sysctl {name: net.ipv4.ip_unprivileged_port_start, value: "0"}]
Sysctl: *sysctl

# Containers
Container:
  args: [--port=8080, --verbose]
  command: [/bin/sh, -c, exec ./serve]
  env: [{name: LOG_LEVEL, value: debug}]
  envFrom: [{configMapRef: *named}]
  image: "example:1"
  imagePullPolicy: IfNotPresent
  lifecycle: {preStop: &pause {sleep: {seconds: 5}}}
  livenessProbe: {httpGet: &health {path: /healthz, port: 8080}, periodSeconds: 10}
  ports: [{name: http, containerPort: 8080, protocol: TCP}]
  readinessProbe: {httpGet: {path: /ready, port: 8080}, periodSeconds: 5}
  resizePolicy: [&resize {resourceName: memory, restartPolicy: RestartContainer}]
  resources: {requests: &requests {cpu: 100m, memory: 128Mi}, limits: {memory: 256Mi}}
  securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
  startupProbe: {httpGet: *health, failureThreshold: 30}
  volumeMounts: [{name: example, mountPath: /data}]
  workingDir: /srv
ContainerPort: {hostIP: 192.0.2.1, name: http}
ContainerResizePolicy: *resize
EnvVar:
  name: LOG_LEVEL
  value: debug
  valueFrom: {secretKeyRef: &password {name: example, key: password}}
EnvVarSource:
  configMapKeyRef: {name: example, key: log-level}
  fieldRef: &own-name {fieldPath: metadata.name}
  resourceFieldRef: {resource: limits.memory, divisor: 1Mi}
  secretKeyRef: *password
EnvFromSource: {prefix: DB_}
ObjectFieldSelector: *own-name
ResourceFieldSelector: {resource: limits.memory}
SecretKeySelector: {key: password}
Lifecycle: {postStart: {exec: {command: [./warm-up]}}, preStop: *pause}
Probe:
  exec: {command: &check [cat, /tmp/ready]}
  httpGet: *health
  initialDelaySeconds: 15
  tcpSocket: {port: 5432}
ExecAction: {command: *check}
HTTPGetAction: {httpHeaders: [&header {name: Accept, value: application/json}], path: /healthz}
HTTPHeader: *header
ResourceRequirements:
  limits: &limits {cpu: 500m, memory: 256Mi}
  requests: *requests
SecurityContext:
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}
  runAsGroup: 1000
  runAsUser: 1000
  seccompProfile: *seccomp
Capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
SeccompProfile: {localhostProfile: profiles/audit.json, type: RuntimeDefault}
AppArmorProfile: {type: RuntimeDefault}
VolumeDevice: {devicePath: /dev/xvda}
VolumeMount: {mountPath: /data, subPath: app.conf, subPathExpr: $(POD_NAME)}

# Volumes
Volume:
  configMap: *named
  downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}
  emptyDir: {sizeLimit: 1Gi}
  ephemeral: {volumeClaimTemplate: {spec: *claim}}
  hostPath: {path: /var/log, type: Directory}
  nfs: &nfs {server: nfs.example.com, path: /exports/shared}
  persistentVolumeClaim: {claimName: example}
  projected: {sources: [{configMap: *named}]}
  secret: {secretName: example}
ConfigMapVolumeSource: {defaultMode: 288, items: &items [&item {key: app.conf, path: conf/app.conf}]}
SecretVolumeSource: {defaultMode: 256, items: *items}
KeyToPath: *item
EmptyDirVolumeSource: {medium: Memory, sizeLimit: 1Gi}
HostPathVolumeSource: {path: /var/log, type: Directory}
NFSVolumeSource: *nfs
ServiceAccountTokenProjection: {audience: vault, expirationSeconds: 3600, path: token}
ClusterTrustBundleProjection: &signer {signerName: example.com/signer}
PodCertificateProjection: {<<: *signer, keyType: ED25519, maxExpirationSeconds: 86400}
CSIVolumeSource: &driver {driver: disks.example.com}
CSIPersistentVolumeSource: *driver
AzureDiskVolumeSource: {diskURI: "https://example.com/disks/data.vhd"}
FCVolumeSource: {lun: 0}
ISCSIVolumeSource: &iscsi {initiatorName: "iqn.2030-01.com.example:node", iqn: "iqn.2030-01.com.example:data", targetPortal: "192.0.2.1:3260"}
ISCSIPersistentVolumeSource: *iscsi
QuobyteVolumeSource: {registry: "192.0.2.1:7861"}
LocalVolumeSource: {path: /mnt/disks/ssd1}
PersistentVolumeClaimSpec:
  accessModes: [ReadWriteOnce]
  dataSource: {<<: *snapshot, name: nightly}
  resources: *size
  storageClassName: standard
VolumeResourceRequirements: {limits: {storage: 20Gi}, requests: {storage: 10Gi}}
PersistentVolumeSpec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 10Gi}
  mountOptions: [noatime]
  nodeAffinity: {required: *nodes}
  storageClassName: standard
StorageClass:
  parameters: {type: ssd}
  provisioner: disks.example.com
  reclaimPolicy: Retain
  volumeBindingMode: WaitForFirstConsumer

# Networking
ServiceSpec:
  clusterIP: None
  clusterIPs: [None]
  externalIPs: [192.0.2.10]
  externalName: db.example.com
  externalTrafficPolicy: Local
  healthCheckNodePort: 30090
  ipFamilies: [IPv4]
  loadBalancerClass: example.com/internal
  loadBalancerIP: 192.0.2.10
  loadBalancerSourceRanges: [203.0.113.0/24]
  ports: [{name: http, port: 80, protocol: TCP, targetPort: 8080}]
  selector: *labels
  sessionAffinity: ClientIP
  trafficDistribution: PreferClose
  type: LoadBalancer
ServicePort: {appProtocol: kubernetes.io/h2c, name: http, nodePort: 30080, port: 80}
IngressSpec:
  defaultBackend: &backend {service: &service {name: example, port: {number: 80}}}
  ingressClassName: nginx
  rules: [{host: shop.example.com, http: {paths: &paths [{path: /, pathType: Prefix, backend: *backend}]}}]
  tls: [{hosts: &hosts [shop.example.com], secretName: shop-tls}]
IngressRule: {host: shop.example.com}
HTTPIngressRuleValue: {paths: *paths}
HTTPIngressPath: {backend: *backend, path: /api, pathType: Prefix}
IngressBackend: {service: *service}
IngressTLS: {hosts: *hosts, secretName: shop-tls}
ServiceBackendPort: {name: http, number: 80}
NetworkPolicySpec:
  egress: [{ports: [{port: 53, protocol: UDP}]}]
  ingress: [{from: &peers [{podSelector: {matchLabels: {app: frontend}}}], ports: [{port: 8080}]}]
  podSelector: *selector
  policyTypes: [Ingress, Egress]
NetworkPolicyIngressRule: {from: *peers}
NetworkPolicyEgressRule:
  to: [{ipBlock: &block {cidr: 10.0.0.0/16, except: [10.0.5.0/24]}}]
NetworkPolicyPeer:
  ipBlock: *block
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
NetworkPolicyPort: {endPort: 8090}
IPBlock: *block

# Configuration
ConfigMap:
  data: {log-level: debug}
Secret:
  data: {password: Y2hhbmdlLW1l}
  stringData: {password: change-me}
  type: Opaque

# Scaling and limits
HorizontalPodAutoscalerSpec:
  behavior: {scaleDown: {stabilizationWindowSeconds: 600}}
  maxReplicas: 10
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]
  minReplicas: 2
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}
CrossVersionObjectReference: {apiVersion: apps/v1, kind: Deployment}
HPAScalingRules: {policies: [{type: Percent, value: 50, periodSeconds: 60}], stabilizationWindowSeconds: 600}
MetricIdentifier: {name: requests_per_second}
MetricTarget: {averageUtilization: 70, averageValue: "100"}
ResourceMetricSource: {name: cpu}
ContainerResourceMetricSource: {name: cpu}
PodDisruptionBudgetSpec: {maxUnavailable: 1, minAvailable: 50%, selector: *selector}
ResourceQuotaSpec:
  hard: {pods: "50", requests.cpu: "10", requests.memory: 20Gi}
  scopes: [NotTerminating]
ScopedResourceSelectorRequirement: {operator: In, scopeName: PriorityClass, values: [high]}
LimitRangeSpec:
  limits: [{type: Container, default: *limits, defaultRequest: *requests}]
LimitRangeItem:
  default: *limits
  defaultRequest: *requests
  max: {memory: 2Gi}
  maxLimitRequestRatio: {cpu: "4"}
  min: {memory: 64Mi}
  type: Container
NamespaceSpec: {finalizers: [kubernetes]}
NodeSpec:
  podCIDR: 10.244.1.0/24
  podCIDRs: [10.244.1.0/24]
  taints: [{key: dedicated, value: gpu, effect: NoSchedule}]

# Access
ServiceAccount: {automountServiceAccountToken: false, imagePullSecrets: *login}
Role: &role
  rules: [&rule {apiGroups: [""], resources: [configmaps], verbs: [get, list]}]
ClusterRole: *role
PolicyRule: *rule
RoleBinding:
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: example}
  subjects: &subjects [{kind: ServiceAccount, name: example, namespace: default}]
ClusterRoleBinding:
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
  subjects: *subjects
RoleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole}
Subject: {kind: ServiceAccount}
