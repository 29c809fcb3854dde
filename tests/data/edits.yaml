# Material for the live tests' seeded edits. A manifest is a kind's `base` with some of its `edits`
# laid over it (lists by position). `pod` says where a kind keeps a pod's spec, which takes `podEdits`.
metadataEdits:
- {labels: {team: a}}
- {labels: {team: b, tier: ""}}
- {annotations: {note: "a & b"}}
- {annotations: {}}
- {finalizers: [example.com/one]}
- {finalizers: [example.com/two, example.com/one]}
podEdits:
- {containers: [{image: web}]}
- {containers: [{image: "web:latest", imagePullPolicy: ""}]}
- {containers: [{image: "registry.example:5000/web@sha256:0000000000000000000000000000000000000000000000000000000000000000"}]}
- {containers: [{args: [a, b], stdin: false}]}
- {containers: [{args: []}]}
- {containers: [{env: [{name: A, value: "1"}, {name: B, value: ""}]}]}
- {containers: [{env: [{name: C, value: "3"}]}]}
- {containers: [{ports: [{containerPort: 80}]}]}
- {containers: [{ports: [{containerPort: 53, protocol: UDP}, {containerPort: 81, name: http}]}]}
- {containers: [{resources: {limits: {cpu: 1.5, memory: 1024Mi}}}]}
- {containers: [{resources: {requests: {cpu: "0.0001"}}}]}
- {containers: [{readinessProbe: {httpGet: {port: 80}, initialDelaySeconds: 0}}]}
- {containers: [{livenessProbe: {grpc: {port: 9}, periodSeconds: 3}}]}
- {containers: [{securityContext: {runAsUser: 0, privileged: false}}]}
- {containers: [{}, {name: side, image: "side:1"}]}
- {initContainers: [{name: init, image: init, env: [{name: N, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]}]}
- {volumes: [{name: one}]}
- {volumes: [{name: two, emptyDir: {sizeLimit: 0.5Gi}}, {name: keys, secret: {secretName: keys}}, {name: host, hostPath: {path: /srv}}]}
- {tolerations: [{key: gpu, operator: Exists}]}
- {serviceAccountName: runner}
- {terminationGracePeriodSeconds: 0, hostPID: false}
- {nodeSelector: {zone: north}}
- {affinity: {nodeAffinity: {}}}
- {hostnameOverride: gated}
kinds:
- base: {apiVersion: v1, kind: Pod, spec: &pod {containers: [{name: app, image: "web:1"}]}}
  pod: /spec
  edits: [{spec: {hostNetwork: true}}, {spec: {activeDeadlineSeconds: 60}}]
- base: {apiVersion: v1, kind: PodTemplate, template: &template {metadata: {labels: {app: web}}, spec: *pod}}
  pod: /template/spec
- base: {apiVersion: v1, kind: ReplicationController, spec: {template: *template}}
  pod: /spec/template/spec
  edits: [{spec: {replicas: 0}}, {spec: {selector: {app: web}}}]
- base: {apiVersion: apps/v1, kind: Deployment, spec: &workload {selector: {matchLabels: {app: web}}, template: *template}}
  pod: /spec/template/spec
  edits:
  - {spec: {replicas: 0, paused: false}}
  - {spec: {replicas: 3, minReadySeconds: 0}}
  - {spec: {strategy: {type: Recreate}}}
  - {spec: {strategy: {rollingUpdate: {maxSurge: 2}}}}
  - {status: {replicas: 2}}
- base: {apiVersion: apps/v1, kind: ReplicaSet, spec: *workload}
  pod: /spec/template/spec
  edits: [{spec: {replicas: 2}}]
- base: {apiVersion: apps/v1, kind: StatefulSet, spec: *workload}
  pod: /spec/template/spec
  edits:
  - {spec: {updateStrategy: {type: RollingUpdate}}}
  - {spec: {updateStrategy: {type: OnDelete}}}
  - {spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}}
  - {spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}]}}
- base: {apiVersion: apps/v1, kind: DaemonSet, spec: *workload}
  pod: /spec/template/spec
  edits: [{spec: {updateStrategy: {type: OnDelete}}}, {spec: {revisionHistoryLimit: 0}}]
- base: {apiVersion: batch/v1, kind: Job, spec: {manualSelector: true, selector: {matchLabels: {app: web}}, template: &once {metadata: {labels: {app: web}}, spec: {restartPolicy: Never, containers: [{name: app, image: "web:1"}]}}}}
  edits:
  - {spec: {parallelism: 2}}
  - {spec: {backoffLimit: 0, suspend: true}}
  - {spec: {ttlSecondsAfterFinished: 0}}
  - {spec: {completions: 3, completionMode: Indexed, backoffLimitPerIndex: 1}}
  - {spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}]}}}
- base: {apiVersion: batch/v1, kind: CronJob, spec: {schedule: "@daily", jobTemplate: {spec: {template: *once}}}}
  pod: /spec/jobTemplate/spec/template/spec
  edits: [{spec: {suspend: true}}, {spec: {failedJobsHistoryLimit: 0}}, {spec: {jobTemplate: {spec: {parallelism: 2}}}}]
- base: {apiVersion: v1, kind: Service, spec: {ports: [{name: web, port: 80}]}}
  edits:
  - {spec: {selector: {app: web}}}
  - {spec: {type: NodePort}}
  - {spec: {type: LoadBalancer}}
  - {spec: {sessionAffinity: ClientIP}}
  - {spec: {externalIPs: [192.0.2.1]}}
  - {spec: {ports: [{targetPort: http}]}}
  - {spec: {ports: [{}, {name: dns, port: 53, protocol: UDP}]}}
  - {spec: {ports: [{}, {name: quic, port: 80, protocol: UDP}]}}
- base: {apiVersion: v1, kind: ConfigMap}
  edits: [{data: {a: "1", b: ""}}, {data: {a: "2"}}, {data: {}}, {binaryData: {c: AAEC}}, {immutable: false}]
- base: {apiVersion: v1, kind: Secret}
  edits: [{data: {a: b25l}}, {stringData: {a: two, b: ""}}, {stringData: {c: three}}, {type: Opaque}]
- base: {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}}
  edits:
  - {spec: {ingressClassName: edge}}
  - {spec: {tls: [{hosts: [a.example]}]}}
  - {spec: {rules: [{host: a.example, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {name: http}}}}]}}]}}
- base: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {podSelector: {}}}
  edits:
  - {spec: {ingress: [{ports: [{port: 80}]}]}}
  - {spec: {ingress: [{}]}}
  - {spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8}}]}]}}
  - {spec: {egress: [], policyTypes: [Egress]}}
  - {spec: {podSelector: {matchLabels: {app: web}}}}
- base: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: &scaler {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  edits:
  - {spec: {minReplicas: 2}}
  - {spec: {behavior: {}}}
  - {spec: {behavior: {scaleDown: {stabilizationWindowSeconds: 0}}}}
  - {spec: {metrics: [{type: Pods, pods: {metric: {name: hits}, target: {type: AverageValue, averageValue: "1000"}}}]}}
- base: {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, spec: *scaler}
  edits: [{spec: {minReplicas: 2}}, {spec: {targetCPUUtilizationPercentage: 50}}]
- base: {apiVersion: v1, kind: PersistentVolumeClaim, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}
  edits: [{spec: {storageClassName: ""}}, {spec: {volumeMode: Filesystem}}, {spec: {dataSource: {kind: PersistentVolumeClaim, name: old}}}]
- base: {apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {selector: {matchLabels: {app: web}}}}
  edits: [{spec: {minAvailable: 0}}, {spec: {maxUnavailable: 50%}}, {spec: {selector: {matchLabels: {tier: edge}}}}]
- base: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role}
  edits: &rules [{rules: []}, {rules: [{apiGroups: [""], resources: [pods], verbs: [get], resourceNames: []}]}, {rules: [{apiGroups: [apps], resources: ["*"], verbs: [list]}]}]
- base: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole}
  edits: *rules
- base: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: Role, name: reader}}
  edits: &subjects [{subjects: []}, {subjects: [{kind: Group, name: ops}]}, {subjects: [{kind: ServiceAccount, name: runner, namespace: default}]}]
- base: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, roleRef: {kind: ClusterRole, name: reader}}
  edits: *subjects
- base: {apiVersion: v1, kind: ServiceAccount}
  edits: [{automountServiceAccountToken: false}, {secrets: [{name: a}]}, {secrets: [{name: b}, {name: a}]}, {imagePullSecrets: [{name: pull}]}]
- base: {apiVersion: v1, kind: Namespace}
  edits: [{spec: {}}]
- base: {apiVersion: fieldguide.example/v1, kind: Trail}
  edits:
  - {spec: {grade: easy}}
  - {spec: {grade: null}}
  - {spec: {stops: [{name: a}]}}
  - {spec: {stops: [{name: b, minutes: 5}, {name: a, minutes: 91}]}}
  - {spec: {stops: [{name: c, minutes: null}, {name: b}]}}
  - {spec: {seasons: [winter, spring]}}
  - {spec: {seasons: []}}
  - {spec: {notices: [mud]}}
  - {status: {passable: true}}
