# pdfmill on its built-in engine, with Redis and autoscaled workers to read the pages.
# Build the image with --build-arg EXTRAS=workers.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pdfmill
resources:
  - ../../base/pdfmill
  - ../../base/redis
  - worker.yaml
patches:
  - path: use-workers.yaml
