export interface FluxDetails {
  readonly engine: "flux";
}
