apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: pdfmill
  annotations: # For ingress-nginx. Give another controller the same limits.
    nginx.ingress.kubernetes.io/proxy-body-size: "0" # pdfmill applies --max-size itself.
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600" # For ?wait.
spec:
  tls: # The key travels in a header.
    - hosts: [pdfmill.example.com]
      secretName: pdfmill-tls
  rules:
    - host: pdfmill.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: pdfmill
                port: { name: http }
