# docling-serve's RQ workers. Each takes one chunk at a time.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: worker }
    spec:
      # A worker that is told to stop finishes its chunk first: --chunk-timeout and half again.
      terminationGracePeriodSeconds: 900
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: worker
          image: quay.io/docling-project/docling-serve-cpu:v1.38.2
          command: [docling-serve, rq-worker]
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: { name: pdfmill-keys, key: redis-password }
            - { name: DOCLING_SERVE_ENG_KIND, value: rq }
            - { name: DOCLING_SERVE_ENG_RQ_REDIS_URL, value: "redis://:$(REDIS_PASSWORD)@redis:6379/" }
            - { name: OMP_NUM_THREADS, value: "4" } # The CPU limit.
            - { name: ORT_DISABLE_TELEMETRY, value: "1" }
            - { name: HF_HUB_DISABLE_TELEMETRY, value: "1" }
          readinessProbe: # Once it has signed on in Redis.
            exec:
              command:
                - python
                - -c
                - |
                  import os, socket, redis, rq
                  queue = redis.from_url(os.environ["DOCLING_SERVE_ENG_RQ_REDIS_URL"])
                  assert socket.gethostname() in [worker.hostname for worker in rq.Worker.all(queue)]
            periodSeconds: 30
            timeoutSeconds: 20
          resources: # It leaks. At the limit it is restarted, and its chunk is submitted again.
            requests: { cpu: "2", memory: 4Gi }
            limits: { cpu: "4", memory: 5Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: worker
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: worker }
  minReplicas: 1
  maxReplicas: 8 # Keep PDFMILL_MAX_INFLIGHT in use-docling.yaml the same.
  metrics:
    - type: Resource
      resource:
        name: cpu
        # A busy worker uses a core or more, which is half of its request.
        target: { type: Utilization, averageUtilization: 40 }
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 600 # A new worker takes a while to load its models.
