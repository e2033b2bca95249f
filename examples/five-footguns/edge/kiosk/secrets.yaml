apiVersion: viaduct.ai/v1
kind: ksops
metadata:
  name: kiosk-secrets
  annotations:
    config.kubernetes.io/function: |
      exec:
        path: ksops
files:
  - card-reader.sops.yaml
