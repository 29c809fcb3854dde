# The stories of the merge screen. They state only what each manager sends: the engine computes
# every live object and result. The first `played` steps have happened when a story opens.
title: An autoscaler and replicas
summary: >-
  A pipeline and an autoscaler both set replicas. Server-side apply notices, and the pipeline
  can hand the field over.
played: 2
steps:
- says: ci creates a Deployment with 3 replicas.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "web:1"}]
- says: The autoscaler scales it to 7.
  by: autoscaler
  as: merge
  subresource: scale
  change: {spec: {replicas: 7}}
- says: ci rolls out web:2, and its file still says 3 replicas.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "web:2"}]
- says: ci takes replicas out of its file, and tries again.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "web:2"}]
---
title: An injected sidecar
summary: >-
  containers is keyed by name, so each container has its own owner. A rollout leaves the one
  that a mesh added.
played: 2
steps:
- says: ci creates a Deployment with one container.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "web:1"}]
- says: The injector adds a proxy.
  by: injector
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      template:
        spec:
          containers: [{name: proxy, image: "proxy:5"}]
- says: ci rolls out web:2. Its file knows nothing of the proxy.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "web:2"}]
---
title: An atomic list
summary: >-
  tolerations has no keys. Whoever applies it replaces all of it, so adding one item takes the
  others away.
played: 1
steps:
- says: ci creates a Deployment that tolerates gpu nodes.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          tolerations: [{key: gpu, operator: Exists}]
          containers: [{name: app, image: "web:1"}]
- says: ops means to add a toleration for spot nodes.
  by: ops
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      template:
        spec:
          tolerations: [{key: spot, operator: Exists}]
- says: ops forces it through.
  by: ops
  force: true
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      template:
        spec:
          tolerations: [{key: spot, operator: Exists}]
---
title: A set
summary: >-
  finalizers is a set: each value has its own owner, and a manager adds or drops only its own.
played: 1
steps:
- says: backup guards a ConfigMap with a finalizer.
  by: backup
  change:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, finalizers: [example.com/backup]}
- says: audit applies a list that holds only its own finalizer.
  by: audit
  change:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, finalizers: [example.com/audit]}
- says: backup is done, and applies no finalizer.
  by: backup
  change:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
---
title: A list with two keys
summary: >-
  A Service's ports are keyed by port and protocol together, so 53/TCP and 53/UDP are two items
  with two owners.
played: 1
steps:
- says: ci creates a Service on port 53, TCP.
  by: ci
  change:
    apiVersion: v1
    kind: Service
    metadata: {name: dns}
    spec:
      selector: {app: dns}
      ports:
      - {name: dns-tcp, port: 53, protocol: TCP}
- says: ops applies port 53 again, for UDP.
  by: ops
  change:
    apiVersion: v1
    kind: Service
    metadata: {name: dns}
    spec:
      ports:
      - {name: dns-udp, port: 53, protocol: UDP}
---
title: A dropped field
summary: >-
  Server-side apply remembers what each manager stated. What it stops stating is removed, or
  goes back to its default.
played: 1
steps:
- says: ci creates a Deployment with 4 replicas and a start-up delay.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 4
      minReadySeconds: 30
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "web:1"}]
- says: ci takes both out of its file.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "web:1"}]
---
title: Shared ownership
summary: >-
  Two managers that state the same value share the field. It stays until the last of them lets
  go.
played: 1
steps:
- says: ci sets the region and the log level.
  by: ci
  change:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {region: north, logLevel: info}
- says: ops states the same region.
  by: ops
  change:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {region: north}
- says: ci takes the region out of its file.
  by: ci
  change:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {logLevel: info}
- says: ops lets go of it too.
  by: ops
  change:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
---
title: A conflict
summary: >-
  Someone changes a value by hand. The pipeline's next apply would undo that, so the server
  refuses it.
played: 2
steps:
- says: ci sets the log level to info.
  by: ci
  change:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {logLevel: info, region: north}
- says: During an incident, someone patches it to debug.
  as: merge
  change: {data: {logLevel: debug}}
- says: ci applies its file again, with a new region.
  by: ci
  change:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {logLevel: info, region: south}
---
title: An atomic map
summary: >-
  A Service's selector is one value, not a map of separate keys. Half of one selector and half
  of another would select nothing.
played: 1
steps:
- says: ci creates a Service that selects by app and tier.
  by: ci
  change:
    apiVersion: v1
    kind: Service
    metadata: {name: dns}
    spec:
      selector: {app: dns, tier: edge}
      ports:
      - {name: dns-tcp, port: 53, protocol: TCP}
- says: canary means to add one label to the selector.
  by: canary
  change:
    apiVersion: v1
    kind: Service
    metadata: {name: dns}
    spec:
      selector: {track: canary}
- says: canary forces it through.
  by: canary
  force: true
  change:
    apiVersion: v1
    kind: Service
    metadata: {name: dns}
    spec:
      selector: {track: canary}
---
title: A custom resource
summary: >-
  A CRD's schema says how its lists merge, fills in its defaults, and decides what is valid.
played: 1
steps:
- says: north creates a Trail with one stop.
  by: north
  change:
    apiVersion: fieldguide.example/v1
    kind: Trail
    metadata: {name: ridge}
    spec:
      stops: [{name: heronry, minutes: 20}]
      seasons: [spring]
- says: south adds a stop and a season.
  by: south
  change:
    apiVersion: fieldguide.example/v1
    kind: Trail
    metadata: {name: ridge}
    spec:
      stops: [{name: old-mill}]
      seasons: [autumn]
- says: south asks for a longer rest than the schema allows.
  by: south
  change:
    apiVersion: fieldguide.example/v1
    kind: Trail
    metadata: {name: ridge}
    spec:
      stops: [{name: old-mill, minutes: 120}]
      seasons: [autumn]
---
title: "Trap: one port, two protocols"
summary: >-
  Client-side apply matches ports by number alone. It reports success, and the UDP port is never
  created.
played: 1
steps:
- says: kubectl apply creates a Service on port 53, TCP.
  as: client-side
  change:
    apiVersion: v1
    kind: Service
    metadata: {name: dns}
    spec:
      selector: {app: dns}
      ports:
      - {name: dns-tcp, port: 53, protocol: TCP}
- says: The file gains port 53 for UDP.
  as: client-side
  change:
    apiVersion: v1
    kind: Service
    metadata: {name: dns}
    spec:
      selector: {app: dns}
      ports:
      - {name: dns-tcp, port: 53, protocol: TCP}
      - {name: dns-udp, port: 53, protocol: UDP}
- says: Server-side apply tells the two ports apart.
  migrate: true
  change:
    apiVersion: v1
    kind: Service
    metadata: {name: dns}
    spec:
      selector: {app: dns}
      ports:
      - {name: dns-tcp, port: 53, protocol: TCP}
      - {name: dns-udp, port: 53, protocol: UDP}
---
title: "Trap: a repeated env name"
summary: >-
  Client-side apply accepts a name twice. Removing the spare one later deletes both.
played: 1
steps:
- says: kubectl apply creates a container that sets MODE twice.
  as: client-side
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - name: app
            image: web:1
            env: [{name: MODE, value: a}, {name: MODE, value: b}, {name: ZONE, value: z}]
- says: Someone tidies the file, and keeps one MODE.
  as: client-side
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - name: app
            image: web:1
            env: [{name: MODE, value: b}, {name: ZONE, value: z}]
---
title: "Trap: dropping replicas for an autoscaler"
summary: >-
  Client-side apply deletes what left the file, whoever owns it by now. Seven replicas become
  one.
played: 2
steps:
- says: kubectl apply creates a Deployment with 3 replicas.
  as: client-side
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "web:1"}]
- says: The autoscaler scales it to 7.
  by: autoscaler
  as: merge
  subresource: scale
  change: {spec: {replicas: 7}}
- says: replicas is taken out of the file, as an autoscaler runs now.
  as: client-side
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "web:1"}]
---
title: "Trap: which lists does a patch merge?"
summary: >-
  Four lists that look alike in one patch: env and ports merge, while args and tolerations are
  replaced.
played: 1
steps:
- says: ci creates a Deployment with one item in each list.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          tolerations: [{key: one, operator: Exists}]
          containers:
          - {name: app, image: "web:1", args: [--one], env: [{name: ONE}], ports: [{containerPort: 81}]}
- says: A patch states a second item for each.
  as: strategic
  change:
    spec:
      template:
        spec:
          tolerations: [{key: two, operator: Exists}]
          containers:
          - {name: app, args: [--two], env: [{name: TWO}], ports: [{containerPort: 82}]}
---
title: "Trap: a custom resource's lists"
summary: >-
  Only server-side apply reads the list types of a CRD. Client-side apply and patches replace
  every list whole.
played: 1
steps:
- says: north creates a Trail with one stop.
  by: north
  change:
    apiVersion: fieldguide.example/v1
    kind: Trail
    metadata: {name: ridge}
    spec:
      stops: [{name: heronry, minutes: 20}]
      seasons: [spring]
- says: south runs a plain kubectl apply with its own stop.
  as: client-side
  change:
    apiVersion: fieldguide.example/v1
    kind: Trail
    metadata: {name: ridge}
    spec:
      stops: [{name: old-mill}]
      seasons: [autumn]
---
title: "Trap: RollingUpdate to Recreate"
summary: >-
  The defaulted rollingUpdate block has no owner, so no apply removes it, and it clashes with
  Recreate. Two steps get there.
played: 1
steps:
- says: ci creates a Deployment and leaves the strategy to the server.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "web:1"}]
- says: ci switches to Recreate.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "web:1"}]
- says: ci first states the defaults as they are, to own them.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "web:1"}]
- says: Now the switch prunes them.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "web:1"}]
---
title: "Trap: from client-side to server-side"
summary: >-
  kubectl moves the old apply's fields to the new manager, and so deletes a key that the
  server's dry run shows as kept.
played: 1
steps:
- says: kubectl apply creates a ConfigMap with two keys.
  as: client-side
  change:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {keep: a, old: b}
- says: A dry run of the first server-side apply, with one key gone from the file.
  change:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {keep: a}
- says: What kubectl really does.
  migrate: true
  change:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {keep: a}
---
title: "Trap: the same text conflicts"
summary: >-
  The server stores 0.5 as 500m, and compares an apply with what it stored. Two managers with
  the same file conflict.
played: 1
steps:
- says: ci asks for half a CPU and 1024Mi.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - {name: app, image: "web:1", resources: {requests: {cpu: 0.5, memory: 1024Mi}}}
- says: ops applies the very same file.
  by: ops
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - {name: app, image: "web:1", resources: {requests: {cpu: 0.5, memory: 1024Mi}}}
---
title: A CEL rule judges the merged object
summary: >-
  A CRD's rules run after the merge. Two files that each pass can break one together.
played: 1
steps:
- says: The ranger opens a trail for the winter.
  by: ranger
  change:
    apiVersion: fieldguide.example/v1
    kind: Trail
    metadata: {name: ridge}
    spec: {code: AB7, seasons: [summer, winter]}
- says: The surveyor grades it steep, and says nothing of seasons.
  by: surveyor
  change:
    apiVersion: fieldguide.example/v1
    kind: Trail
    metadata: {name: ridge}
    spec: {grade: steep}
- says: The ranger tries a new code. A rule compares it with the live one.
  by: ranger
  change:
    apiVersion: fieldguide.example/v1
    kind: Trail
    metadata: {name: ridge}
    spec: {code: CD8, seasons: [summer, winter]}
---
title: "Trap: Pod Security takes the Deployment"
summary: >-
  A namespace enforces its standard on Pods. A Deployment that breaks it gets only a warning, and
  then no new Pods.
played: 1
steps:
- says: ci deploys to a namespace that enforces the baseline standard.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: locked}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "web:1"}]
- says: An injector adds a sidecar that wants to administer the network.
  by: injector
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: locked}
    spec:
      template:
        spec:
          containers:
          - {name: mesh, image: "mesh:1", securityContext: {capabilities: {add: [NET_ADMIN]}}}
---
title: "Refused: a changed selector"
summary: >-
  The merge goes well, and then validation refuses it: a selector cannot change. The Pods can
  still get new labels.
played: 1
steps:
- says: ci creates a Deployment.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "web:1"}]
- says: ci adds a tier to the labels, and to the selector.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web, tier: front}}
      template:
        metadata: {labels: {app: web, tier: front}}
        spec:
          containers: [{name: app, image: "web:1"}]
- says: ci leaves the selector alone, and labels only the Pods.
  by: ci
  change:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web, tier: front}}
        spec:
          containers: [{name: app, image: "web:1"}]
---
title: "Refused: a resized claim template"
summary: >-
  A StatefulSet's claim templates cannot change, not even to grow. The claims that were made from
  them can.
played: 1
steps:
- says: ci creates a StatefulSet with 10Gi for each Pod.
  by: ci
  change:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      replicas: 1
      serviceName: db
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec:
          containers: [{name: db, image: "db:1", volumeMounts: [{name: data, mountPath: /data}]}]
      volumeClaimTemplates:
      - metadata: {name: data}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
- says: ci asks for 20Gi, and a second Pod.
  by: ci
  change:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      replicas: 2
      serviceName: db
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec:
          containers: [{name: db, image: "db:1", volumeMounts: [{name: data, mountPath: /data}]}]
      volumeClaimTemplates:
      - metadata: {name: data}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}}
- says: ci keeps the template as it is, and will resize each claim by itself.
  by: ci
  change:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      replicas: 2
      serviceName: db
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec:
          containers: [{name: db, image: "db:1", volumeMounts: [{name: data, mountPath: /data}]}]
      volumeClaimTemplates:
      - metadata: {name: data}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
