# pdfmill, with docling-serve's API, Redis and workers to convert the pages.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pdfmill
resources:
  - pdfmill
  - docling.yaml
  - redis
  - worker.yaml
patches:
  - path: use-docling.yaml
