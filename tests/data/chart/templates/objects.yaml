apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {tier: {{ .Values.tier }} } }
  template:
    metadata: {labels: {tier: {{ .Values.tier }} } }
    spec:
      containers:
      - name: app
        image: {{ .Values.image }}
        {{- if .Values.extras }}
        env: [{name: EXTRA, value: "1"}]
        {{- end }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {tier: db}}
  template:
    metadata: {labels: {tier: db}}
    spec: {containers: [{name: db, image: "db:1"}]}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: {{ .Values.size }} } } }
---
apiVersion: fieldguide.example/v1
kind: Trail
metadata: {name: ridge}
spec:
  grade: easy
  {{- if .Values.extras }}
  notices: [Mind the bull]
  {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: hook, annotations: {helm.sh/hook: pre-delete}}
{{- if .Values.extras }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: extra}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: kept, annotations: {helm.sh/resource-policy: keep}}
{{- end }}
