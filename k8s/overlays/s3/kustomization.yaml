# The whole stack, with PDFs taken from a bucket and results mirrored to it.
# Build the image with --build-arg EXTRAS=s3.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
patches:
  - path: use-s3.yaml
