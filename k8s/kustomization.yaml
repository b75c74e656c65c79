# kubectl apply -k k8s        See docs/kubernetes.md for the image and the keys, which come first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - base # Or overlays/builtin, overlays/workers or overlays/s3.
images:
  - name: registry.example.com/pdfmill
    newName: registry.example.com/pdfmill # Where you pushed it. No image is published.
    newTag: 0.2.0
