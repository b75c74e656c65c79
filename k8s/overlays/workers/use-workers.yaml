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
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: { name: pdfmill-keys, key: redis-password }
            - { name: PDFMILL_WORKERS, value: "redis://:$(REDIS_PASSWORD)@redis:6379" }
