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
            - { name: PDFMILL_S3_INPUT, value: "s3://example-bucket/inbox" }
            - { name: PDFMILL_S3_OUTPUT, value: "s3://example-bucket/converted" }
          envFrom: # AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, and for another store AWS_ENDPOINT_URL.
            - secretRef: { name: pdfmill-s3 }
