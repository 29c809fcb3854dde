# Model-written: valid objects of the kinds that the verdicts' manifests lack.
apiVersion: v1
kind: Node
metadata: {name: rack-4, labels: {topology.kubernetes.io/zone: east}}
spec:
  podCIDRs: [10.40.0.0/24, "fd40::/64"]
  providerID: metal://rack-4
  taints: [{key: example.com/slow, value: disk, effect: PreferNoSchedule}]
---
apiVersion: v1
kind: Endpoints
metadata: {name: mail}
subsets:
- addresses: [{ip: 10.8.0.4, hostname: one, nodeName: rack-4, targetRef: {kind: Pod, name: one}}]
  notReadyAddresses: [{ip: 10.8.0.5}]
  ports: [{name: smtp, port: 25, appProtocol: smtp}, {name: dns, port: 53, protocol: UDP}]
---
apiVersion: v1
kind: Event
metadata: {name: rack-4.boot}
involvedObject: {kind: Pod, name: one, namespace: elsewhere}
eventTime: "2030-01-31T12:00:00.000000Z"
reportingComponent: example.com/watcher
reportingInstance: watcher-1
action: Boot
reason: Started
message: It started.
type: Normal
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: one.pull}
regarding: {kind: Pod, name: one, namespace: elsewhere}
eventTime: "2030-01-31T12:00:00.000000Z"
reportingController: example.com/watcher
reportingInstance: watcher-1
action: Pull
reason: Pulled
note: It was pulled.
type: Normal
series: {count: 3, lastObservedTime: "2030-01-31T12:01:00.000000Z"}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata:
  name: mail-1
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: mail, uid: 0a1b, controller: true}]
  finalizers: [example.com/keep]
revision: 1
data: {spec: {a: b}}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: mail}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: mail}
  minReplicas: 2
  maxReplicas: 5
  targetCPUUtilizationPercentage: 70
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: reader}
spec:
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlITE1ITUNBUUF3RVRFUE1BMEdBMVVFQXd3R2NtVmhaR1Z5TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowRApBUWNEUWdBRXBoYUlZSEp1UkJ3RDFrQzZXdnd6UExXeWhRSTVmeXVwa3NFQmlqVkJUVnpXZ1ByWkFJa3hmUzBwCmoxV0JCVC9MTmRDZnJINXUxTEYwbGZvMzE2WTJ4S0FBTUFvR0NDcUdTTTQ5QkFNQ0EwZ0FNRVVDSVFEYU5SeEYKZ3ZMYm1aNDcyVEtzREdMaE56TzZ4Uk45QkhtNS9qcE82MjJqekFJZ1hYYmc4UXZnNkJNYU12M0VKdVgrWlhqOQpBK2o4Nno1bU40eVJxQXRKaEFZPQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
  signerName: example.com/readers
  expirationSeconds: 3600
  usages: [client auth, digital signature]
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 192.0.2.7}
spec: {parentRef: {group: example.com, resource: gates, namespace: edge, name: north}}
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: spare}
spec: {cidrs: [10.97.0.0/24]}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: rack-4}
spec:
  drivers: [{name: disk.example.com, nodeID: r4, topologyKeys: [example.com/rack], allocatable: {count: 8}}]
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: east}
storageClassName: fast
capacity: 1Ti
maximumVolumeSize: 100Gi
nodeTopology: {matchLabels: {zone: east}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: disk-on-rack-4}
spec: {attacher: disk.example.com, nodeName: rack-4, source: {persistentVolumeName: disk}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: inline-on-rack-4}
spec:
  attacher: disk.example.com
  nodeName: rack-4
  source:
    inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: disk.example.com, volumeHandle: d1}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: quick}
driverName: disk.example.com
parameters: {iops: "4000"}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: crawlers}
spec:
  priorityLevelConfiguration: {name: workload-low}
  matchingPrecedence: 9500
  distinguisherMethod: {type: ByUser}
  rules:
  - subjects:
    - {kind: User, user: {name: crawler}}
    - {kind: Group, group: {name: crawlers}}
    - {kind: ServiceAccount, serviceAccount: {name: crawler, namespace: tools}}
    resourceRules: [{verbs: [list, get], apiGroups: [""], resources: [pods], namespaces: [shop]}]
    nonResourceRules: [{verbs: [get], nonResourceURLs: [/metrics, /logs/*]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: patient}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 5
    lendablePercent: 20
    limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4, queueLengthLimit: 20}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few-gates}
spec:
  failurePolicy: Ignore
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [gates]}]
    objectSelector: {matchLabels: {guarded: "true"}}
  matchConditions: [{name: not-system, expression: "request.userInfo.username != 'system'"}]
  variables: [{name: size, expression: object.spec.size}]
  validations: [{expression: variables.size < 5, message: Too large., reason: Invalid, messageExpression: "'Too large.'"}]
  auditAnnotations: [{key: size, valueExpression: string(variables.size)}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: few-gates}
spec:
  policyName: few-gates
  validationActions: [Warn, Audit]
  paramRef: {name: limits, namespace: tools, parameterNotFoundAction: Allow}
  matchResources:
    namespaceSelector: {matchLabels: {guarded: "true"}}
    excludeResourceRules: [{apiGroups: [example.com], apiVersions: ["*"], operations: ["*"], resources: [gates], resourceNames: [north]}]
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: cards}
spec:
  selectors: [{cel: {expression: device.driver == 'cards.example.com'}}]
  config: [{opaque: {driver: cards.example.com, parameters: {mode: shared}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: two-cards}
spec:
  devices:
    requests:
    - {name: main, exactly: {deviceClassName: cards, count: 2}}
    - {name: spare, firstAvailable: [{name: large, deviceClassName: cards}, {name: all, deviceClassName: cards, allocationMode: All}]}
    constraints: [{requests: [main, spare/large], matchAttribute: example.com/bus}]
    config: [{requests: [main], opaque: {driver: cards.example.com, parameters: {mode: alone}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: one-card}
spec:
  metadata: {labels: {team: vision}}
  spec: {devices: {requests: [{name: main, exactly: {deviceClassName: cards}}]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: rack-4-cards}
spec:
  driver: cards.example.com
  nodeName: rack-4
  pool: {name: rack-4, generation: 1, resourceSliceCount: 1}
  devices:
  - name: card-0
    attributes: {model: {string: k9}, example.com/bus: {int: 1}, firmware: {version: 1.2.3}}
    capacity: {memory: {value: 16Gi}}
