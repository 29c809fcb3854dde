apiVersion: v1
kind: Pod
metadata:
  name: web-5d8f7c-x2k4q
  namespace: shop
  labels: {app: web, tier: front, pod-template-hash: 5d8f7c}
  annotations: {example.com/scrape: "true", example.com/port: "9090"}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web-5d8f7c, uid: 0a9d2b9e-779e-11e7-b422-42010a8001be, controller: true}
spec:
  containers:
  - &container
    name: web
    image: example.com/web:1.4.2
    args: [--port=8080, --verbose]
    env:
    - {name: MODE, value: production}
    - {name: REGION, value: north}
    - {name: TOKEN, valueFrom: {secretKeyRef: {name: web, key: token}}}
    - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    ports: [{name: http, containerPort: 8080, protocol: TCP}, {name: metrics, containerPort: 9090, protocol: TCP}]
    resources: {limits: {cpu: "1", memory: 512Mi}, requests: {cpu: 250m, memory: 256Mi}}
    readinessProbe: {httpGet: {path: /ready, port: 8080}, periodSeconds: 10, failureThreshold: 3}
    volumeMounts: [{name: settings, mountPath: /etc/web, readOnly: true}, {name: scratch, mountPath: /tmp}]
  - {<<: *container, name: proxy, image: "example.com/proxy:2"}
  nodeName: node-1
  restartPolicy: Always
  serviceAccountName: web
  tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}]
  volumes: [{name: settings, configMap: {name: web, defaultMode: 420}}, {name: scratch, emptyDir: {}}]
status:
  phase: Running
  podIP: 10.0.1.7
  conditions:
  - &condition {type: Ready, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z", reason: Fine, message: all is well}
  - {<<: *condition, type: Initialized}
  - {<<: *condition, type: PodScheduled}
  containerStatuses:
  - &status {name: web, ready: true, restartCount: 0, image: "example.com/web:1.4.2", imageID: "sha256:4f1c", state: {running: {startedAt: "2026-01-01T00:00:00Z"}}}
  - {<<: *status, name: proxy}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/arch: amd64, kubernetes.io/os: linux, kubernetes.io/hostname: node-1, topology.kubernetes.io/region: north, topology.kubernetes.io/zone: north-a, node.kubernetes.io/instance-type: large}
  annotations: {node.alpha.kubernetes.io/ttl: "0", volumes.kubernetes.io/controller-managed-attach-detach: "true"}
spec: {podCIDR: 10.0.1.0/24, podCIDRs: [10.0.1.0/24], providerID: "example://north-a/node-1"}
status:
  addresses: [{type: InternalIP, address: 192.0.2.11}, {type: Hostname, address: node-1}]
  allocatable: {cpu: 3920m, ephemeral-storage: 47Gi, hugepages-2Mi: "0", memory: 12Gi, pods: "110"}
  capacity: {cpu: "4", ephemeral-storage: 96Gi, hugepages-2Mi: "0", memory: 15Gi, pods: "110"}
  conditions:
  - &condition {type: Ready, status: "True", lastHeartbeatTime: "2026-01-01T00:00:00Z", lastTransitionTime: "2026-01-01T00:00:00Z", reason: Fine, message: all is well}
  - {<<: *condition, type: MemoryPressure, status: "False"}
  - {<<: *condition, type: DiskPressure, status: "False"}
  - {<<: *condition, type: PIDPressure, status: "False"}
  - {<<: *condition, type: NetworkUnavailable, status: "False"}
  daemonEndpoints: {kubeletEndpoint: {Port: 10250}}
  images: [&image {names: ["example.com/web@sha256:4f1c", "example.com/web:1.4.2"], sizeBytes: 91000000}, *image, *image, *image, *image, *image, *image, *image, *image, *image, *image, *image]
  nodeInfo: {architecture: amd64, bootID: b1, containerRuntimeVersion: "containerd://2.1.0", kernelVersion: 6.12.0, kubeProxyVersion: "", kubeletVersion: v1.34.3, machineID: m1, operatingSystem: linux, osImage: Linux, systemUUID: s1}
