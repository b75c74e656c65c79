# pdfmill alone, on its built-in engine. It converts as many chunks at once as its CPU limit allows.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base/pdfmill
patches:
  - target: { kind: Deployment, name: pdfmill }
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value:
          requests: { cpu: "2", memory: 2Gi }
          limits: { cpu: "4", memory: 11Gi } # Five children of 2 GiB, and the daemon.
