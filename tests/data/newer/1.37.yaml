apiVersion: certificates.k8s.io/v1
kind: ClusterTrustBundle
metadata: {name: "example.com:signer:roots"}
spec:
  signerName: example.com/signer
  trustBundle: |
    -----BEGIN CERTIFICATE-----
    MIIBODCB66ADAgECAhRwA94+rg7PQNBkzc7eUUItZhQ4ETAFBgMrZXAwEjEQMA4G
    A1UEAwwHZXhhbXBsZTAeFw0yNjEyMjYwOTQyNTBaFw0zNjEyMjMwOTQyNTBaMBIx
    EDAOBgNVBAMMB2V4YW1wbGUwKjAFBgMrZXADIQCy+tshXcfgmJCiELwxJMngbTTY
    lsHNbd3S6SD8Xqy+GqNTMFEwHQYDVR0OBBYEFLCbJCxGC5BPpSJWcoyklpp6D4Dt
    MB8GA1UdIwQYMBaAFLCbJCxGC5BPpSJWcoyklpp6D4DtMA8GA1UdEwEB/wQFMAMB
    Af8wBQYDK2VwA0EAoeHFeyxZoVH4hz7w6NbEnRW+RqcpfX2VyADAeOXgPDXfCPBh
    8m3yoh9+BjlPCQPD4Wy0avSbFZXndgqhQXfIAQ==
    -----END CERTIFICATE-----
---
apiVersion: certificates.k8s.io/v1
kind: PodCertificateRequest
metadata: {name: web, namespace: default}
spec:
  {signerName: example.com/signer, podName: web, podUID: a1, serviceAccountName: web, serviceAccountUID: b2, nodeName: rack-4, nodeUID: c3,
   stubPKCS10Request: MH8wMwIBADAAMCowBQYDK2VwAyEAC3fwbnIQDsg5VidTeskY278TYJoXNqJuONhU6W7er0igADAFBgMrZXADQQAhyR8AbGCHhxZ05hN/fClQbOEA39OJmLt9q6jdgZxnjjTa3ynPdvcTWi268CIy50+Olmg4FBoU023g+fy44roD}
---
apiVersion: resource.k8s.io/v1
kind: DeviceTaintRule
metadata: {name: hot}
spec:
  deviceSelector: {driver: card.example.com, pool: rack, device: half-0}
  taint: {key: example.com/hot, effect: NoExecute, timeAdded: "2026-01-01T00:00:00Z"}
---
apiVersion: storagemigration.k8s.io/v1
kind: StorageVersionMigration
metadata: {name: kettles}
spec: {resource: {group: tea.example, resource: kettles}}
---
apiVersion: v1
kind: Pod
metadata: {name: certified, namespace: default}
spec:
  containers: [{name: app, image: app:1}]
  volumes:
  - name: identity
    projected:
      sources:
      - clusterTrustBundle: {signerName: example.com/signer, labelSelector: {}, path: roots.pem}
      - podCertificate: {signerName: example.com/signer, keyType: ED25519, credentialBundlePath: own.pem, userAnnotations: {example.com/use: web}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: idle, namespace: default}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 0
  maxReplicas: 4
  metrics: [{type: External, external: {metric: {name: queue}, target: {type: Value, value: "30"}}}]
  behavior: {scaleUp: {tolerance: 50m}}
