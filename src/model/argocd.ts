export interface ArgocdDetails {
  readonly engine: "argocd";
}
