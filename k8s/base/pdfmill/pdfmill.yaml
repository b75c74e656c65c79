apiVersion: apps/v1
kind: Deployment
metadata:
  name: pdfmill
spec:
  replicas: 1 # One daemon owns the queue. For more, shard: docs/kubernetes.md.
  strategy: { type: Recreate }
  selector:
    matchLabels: { app.kubernetes.io/name: pdfmill }
  template:
    metadata:
      labels: { app.kubernetes.io/name: pdfmill }
    spec:
      # pdfmill stops within seconds, and takes up unfinished chunks at its next start.
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false # They would add variables named PDFMILL_…
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch # Or each start would walk every file.
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: pdfmill
          image: registry.example.com/pdfmill:0.2.0
          args: [run]
          workingDir: /data
          env: # Any setting can be added, as PDFMILL_NAME.
            - { name: PDFMILL_LISTEN, value: "0.0.0.0:8080" }
            - { name: PDFMILL_FAILED, value: failed }
            - { name: PDFMILL_CHUNK_MEMORY, value: 2GiB }
            - name: PDFMILL_HTTP_KEY
              valueFrom:
                secretKeyRef: { name: pdfmill-keys, key: http-key }
          ports:
            - { name: http, containerPort: 8080 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            failureThreshold: 60
          livenessProbe: # An outage of the engine is not ill health.
            httpGet: { path: /healthz, port: http }
            periodSeconds: 30
            timeoutSeconds: 10
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 10
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            # --chunk-memory for each core and once more, and 1 GiB for the daemon, so that pdfmill
            # ends one child before the kernel kills the whole container.
            limits: { cpu: "2", memory: 7Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: pdfmill }
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: pdfmill
spec: # The folders and the queue. The queue is SQLite, so use a block volume, not NFS.
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 50Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: pdfmill
spec:
  selector: { app.kubernetes.io/name: pdfmill }
  # While the engine is away, uploads still queue and the status page says why.
  publishNotReadyAddresses: true
  ports:
    - { name: http, port: 8080, targetPort: http }
