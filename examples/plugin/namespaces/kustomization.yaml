apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - search.yaml
  - shop.yaml
patches:
  - patch: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: shop
        labels:
          example.com/team: checkout
