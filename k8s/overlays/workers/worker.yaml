# Each reads as many chunks at once as its CPU limit allows, and pdfmill sends as many as they take.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pdfmill-worker
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: pdfmill-worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: pdfmill-worker }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # They would add variables named PDFMILL_…
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: pdfmill-worker
          image: registry.example.com/pdfmill:0.2.0 # It must be the daemon's.
          args: [worker]
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: { name: pdfmill-keys, key: redis-password }
            - { name: PDFMILL_WORKERS, value: "redis://:$(REDIS_PASSWORD)@redis:6379" }
          resources:
            requests: { cpu: "2", memory: 2Gi }
            limits: { cpu: "2", memory: 5Gi } # The daemon's --chunk-memory for each core, and 1 GiB.
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: pdfmill-worker
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: pdfmill-worker }
  minReplicas: 1
  maxReplicas: 16
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 60 }
