# Model-written: valid objects that use the rarer parts of everyday kinds.
apiVersion: v1
kind: PodTemplate
metadata: {name: old-disks}
template:
  spec:
    containers: [{name: app, image: app}]
    volumes:
    - {name: a, awsElasticBlockStore: {volumeID: v1, partition: 1}}
    - {name: b, azureDisk: {diskName: d, diskURI: "https://example.com/d"}}
    - {name: c, azureFile: {secretName: s, shareName: s}}
    - {name: d, cinder: {volumeID: v, secretRef: {name: s}}}
    - {name: e, fc: {targetWWNs: [w], lun: 1}}
    - {name: f, flexVolume: {driver: example.com/flex, options: {a: b}}}
    - {name: g, gcePersistentDisk: {pdName: p}}
    - {name: h, iscsi: {targetPortal: "10.0.0.1:3260", iqn: "iqn.2020-01.com.example:disk", lun: 0, chapAuthSession: true, secretRef: {name: s}}}
    - {name: i, nfs: {server: files, path: /export}}
    - {name: j, portworxVolume: {volumeID: v}}
    - {name: k, vsphereVolume: {volumePath: p}}
    - {name: l, csi: {driver: disk.example.com, nodePublishSecretRef: {name: s}}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: files}
template:
  metadata:
    annotations: {controller.kubernetes.io/pod-deletion-cost: "5"}
  spec:
    containers:
    - name: app
      image: app
      volumeMounts: [{name: all, mountPath: /all, readOnly: true, recursiveReadOnly: IfPossible}, {name: own, mountPath: /own, subPathExpr: $(POD)}]
      volumeDevices: [{name: scratch, devicePath: /dev/scratch}]
    volumes:
    - name: all
      projected:
        defaultMode: 256
        sources:
        - secret: {name: s, items: [{key: k, path: a/k, mode: 256}]}
        - configMap: {name: c, items: [{key: k, path: b/k}]}
        - serviceAccountToken: {path: token, expirationSeconds: 3600, audience: vault}
        - downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}
    - name: own
      downwardAPI:
        items: [{path: cpu, resourceFieldRef: {containerName: app, resource: limits.cpu, divisor: 1m}}]
    - name: scratch
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {a: b}}
          spec: {accessModes: [ReadWriteOnce], volumeMode: Block, resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: gated, labels: {app: gated, release: one}}
spec:
  schedulingGates: [{name: example.com/wait}]
  activeDeadlineSeconds: 600
  nodeSelector: {disk: fast}
  tolerations: [{key: slow, operator: Equal, value: disk, effect: NoExecute, tolerationSeconds: 60}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: cores, operator: Gt, values: ["4"]}]
          matchFields: [{key: metadata.name, operator: NotIn, values: [rack-4]}]
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: zone, labelSelector: {matchLabels: {app: gated}}, matchLabelKeys: [release], mismatchLabelKeys: [tenant]}
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, minDomains: 2, labelSelector: {matchLabels: {app: gated}}, matchLabelKeys: [release]}
  containers: [{name: app, image: "app:1"}]
---
apiVersion: v1
kind: Pod
metadata: {name: sized}
spec:
  hostUsers: false
  resources: {limits: {cpu: "2", memory: 1Gi}}
  resourceClaims: [{name: card, resourceClaimTemplateName: one-card}]
  initContainers:
  - name: side
    image: side
    restartPolicy: Always
    resources: {requests: {cpu: 100m}}
    startupProbe: {grpc: {port: 9000}}
    lifecycle: {preStop: {sleep: {seconds: 5}}}
  containers:
  - name: app
    image: app
    resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
    securityContext: {procMount: Unmasked, appArmorProfile: {type: Localhost, localhostProfile: own}}
    resources: {limits: {cpu: "1", memory: 256Mi, hugepages-2Mi: 4Mi}, claims: [{name: card}]}
---
apiVersion: v1
kind: Pod
metadata: {name: windows}
spec:
  os: {name: windows}
  hostNetwork: true
  restartPolicy: Never
  securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM'}}
  dnsPolicy: None
  dnsConfig: {nameservers: [10.0.0.2], searches: [example.com], options: [{name: ndots, value: "2"}]}
  containers: [{name: app, image: app, ports: [{containerPort: 80}]}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: paused}
spec:
  suspend: true
  completionMode: Indexed
  completions: 8
  parallelism: 8
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  successPolicy: {rules: [{succeededIndexes: "0,2-4", succeededCount: 2}]}
  podFailurePolicy:
    rules:
    - {action: FailIndex, onExitCodes: {containerName: app, operator: In, values: [3, 4]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
  template:
    metadata: {labels: {app: paused}}
    spec: {restartPolicy: Never, nodeSelector: {disk: fast}, containers: [{name: app, image: app}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: manual}
spec:
  manualSelector: true
  selector: {matchLabels: {app: manual}}
  template:
    metadata: {labels: {app: manual}}
    spec: {restartPolicy: OnFailure, containers: [{name: app, image: app}]}
---
apiVersion: v1
kind: Service
metadata: {name: balanced}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  loadBalancerClass: example.com/edge
  loadBalancerSourceRanges: [192.0.2.0/24]
  clusterIP: 10.96.9.9
  ipFamilies: [IPv4]
  ipFamilyPolicy: PreferDualStack
  ports: [{name: web, port: 80, nodePort: 30880}, {name: dns, port: 53, protocol: UDP}]
---
apiVersion: v1
kind: Service
metadata: {name: bare}
spec: {clusterIP: None}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: remote}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOncePod]
  volumeAttributesClassName: quick
  claimRef: {namespace: shop, name: data}
  csi:
    driver: disk.example.com
    volumeHandle: d1
    controllerExpandSecretRef: {name: s, namespace: tools}
    nodeStageSecretRef: {name: s, namespace: tools}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: target}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  iscsi: {targetPortal: "10.0.0.1:3260", iqn: "iqn.2020-01.com.example:disk", lun: 0, initiatorName: "iqn.2020-01.com.example:me"}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: filled}
spec:
  accessModes: [ReadWriteOnce]
  volumeName: remote
  volumeAttributesClassName: quick
  dataSourceRef: {apiGroup: example.com, kind: Filler, name: seed}
  resources: {requests: {storage: 1Gi}, limits: {storage: 2Gi}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: scoped}
spec:
  hard: {pods: "4", requests.cpu: "2", limits.cpu: "4"}
  scopes: [NotBestEffort]
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
---
apiVersion: v1
kind: Secret
metadata: {name: token, annotations: {kubernetes.io/service-account.name: reader}}
type: kubernetes.io/service-account-token
immutable: true
stringData: {extra: none}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: sixes}
addressType: IPv6
endpoints:
- addresses: ["fd00::4"]
  hostname: one
  zone: east
  hints: {forZones: [{name: east}], forNodes: [{name: rack-4}]}
ports: [{name: "", port: 80}]
