export interface HelmfileDetails {
  readonly engine: "helmfile";
}
