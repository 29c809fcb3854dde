apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: labeller}
spec:
  reinvocationPolicy: IfNeeded
  matchConstraints:
    resourceRules: [&kettles {apiGroups: [tea.example], apiVersions: [v1], operations: [CREATE], resources: [kettles]}]
  variables: [{name: team, expression: "'tea'"}]
  mutations:
  - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{labels: {'a': 'b'}}}"}}
  - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/spec/a'}]"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: labeller}
spec:
  policyName: labeller
  matchResources:
    resourceRules: [{apiGroups: [tea.example], apiVersions: [v1], operations: [UPDATE], resources: [kettles]}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: halves}
spec:
  driver: card.example.com
  perDeviceNodeSelection: true
  pool: {name: rack, generation: 1, resourceSliceCount: 2}
  devices:
  - name: half-0
    nodeName: rack-4
    allowMultipleAllocations: true
    bindingConditions: [Attached]
    bindingFailureConditions: [Failed]
    capacity: {memory: {value: 8Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 2Gi]}}}
    consumesCounters: [{counterSet: card, counters: {memory: {value: 8Gi}}}]
    taints: [{key: example.com/hot, effect: NoSchedule, timeAdded: "2026-01-01T00:00:00Z"}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: counters}
spec:
  driver: card.example.com
  nodeName: rack-4
  pool: {name: rack, generation: 1, resourceSliceCount: 2}
  sharedCounters: [{name: card, counters: {memory: {value: 16Gi}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: tolerant, namespace: default}
spec:
  devices:
    constraints: [{distinctAttribute: example.com/bus}]
    requests:
    - name: card
      exactly: {deviceClassName: cards, capacity: {requests: {memory: 1Gi}}, tolerations: [{key: example.com/hot, operator: Exists, effect: NoSchedule}]}
---
apiVersion: v1
kind: Service
metadata: {name: 3d-viewer, namespace: default}
spec: {type: LoadBalancer, ports: [{port: 80}], loadBalancerSourceRanges: [192.0.2.0/24]}
