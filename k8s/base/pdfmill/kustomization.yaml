apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pdfmill
resources:
  - namespace.yaml
  - pdfmill.yaml
  - ingress.yaml
