apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: kiosk
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/corner-shop/platform.git
    targetRevision: main
    path: edge/kiosk
    directory:
      recurse: true
  destination:
    server: https://kubernetes.default.svc
    namespace: kiosk
  syncPolicy:
    automated:
      prune: true
    syncOptions:
      - CreateNamespace=true
