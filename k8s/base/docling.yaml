# docling-serve's API. It queues tasks in Redis, and converts nothing.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: docling
spec:
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: docling }
  template:
    metadata:
      labels: { app.kubernetes.io/name: docling }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: docling
          image: quay.io/docling-project/docling-serve-cpu:v1.38.2
          command: [docling-serve, run]
          env:
            - name: DOCLING_SERVE_API_KEY
              valueFrom:
                secretKeyRef: { name: pdfmill-keys, key: docling-key }
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: { name: pdfmill-keys, key: redis-password }
            - { name: DOCLING_SERVE_ENG_KIND, value: rq }
            - { name: DOCLING_SERVE_ENG_RQ_REDIS_URL, value: "redis://:$(REDIS_PASSWORD)@redis:6379/" }
            - { name: ORT_DISABLE_TELEMETRY, value: "1" }
            - { name: HF_HUB_DISABLE_TELEMETRY, value: "1" }
          ports:
            - { name: http, containerPort: 5001 }
          startupProbe:
            httpGet: { path: /livez, port: http }
            periodSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /livez, port: http }
            periodSeconds: 30
            timeoutSeconds: 20
          readinessProbe: # It asks Redis too.
            httpGet: { path: /ready, port: http }
            timeoutSeconds: 10
          resources:
            requests: { cpu: 250m, memory: 1Gi }
            limits: { cpu: "1", memory: 3Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: docling
spec:
  selector: { app.kubernetes.io/name: docling }
  ports:
    - { name: http, port: 5001, targetPort: http }
