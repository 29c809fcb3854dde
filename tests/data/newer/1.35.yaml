apiVersion: v1
kind: Pod
metadata: {name: retried, namespace: default}
spec:
  hostnameOverride: worker.example
  initContainers:
  - {name: setup, image: setup:1, restartPolicy: Never, restartPolicyRules: [&rule {action: Restart, exitCodes: {operator: In, values: [42]}}]}
  containers:
  - name: app
    image: app:1
    restartPolicy: Never
    restartPolicyRules: [*rule]
    env: [{name: TOKEN, valueFrom: {fileKeyRef: {volumeName: scratch, path: app.env, key: TOKEN}}}]
    volumeMounts: [{name: model, mountPath: /model}]
  volumes: [{name: scratch, emptyDir: {}}, {name: model, image: {reference: "example.com/model:3"}}]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: vault.example.com}
spec: {tokenRequests: [{audience: vault}], serviceAccountTokenInSecrets: true, nodeAllocatableUpdatePeriodSeconds: 60}
