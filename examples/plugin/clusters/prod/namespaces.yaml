apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: namespaces
  namespace: flux-system
spec:
  interval: 1h
  path: ./namespaces
  prune: false
  sourceRef:
    kind: GitRepository
    name: flux-system
