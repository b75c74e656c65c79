apiVersion: apps/v1
kind: Deployment
metadata:
  name: pdfmill
  namespace: pdfmill
spec:
  template:
    spec:
      containers:
        - name: pdfmill
          env:
            - { name: PDFMILL_URL, value: "http://docling:5001" }
            - name: PDFMILL_API_KEY
              valueFrom:
                secretKeyRef: { name: pdfmill-keys, key: docling-key }
            # The autoscaler's maxReplicas. With fewer, the last workers would never get a task.
            - { name: PDFMILL_MAX_INFLIGHT, value: "8" }
            # The server is ours alone.
            - { name: PDFMILL_RATE_LIMIT, value: "0" }
            # There is no Docker to ask. The kubelet holds the workers to their memory limit.
            - { name: PDFMILL_CONTAINER, value: "[]" }
