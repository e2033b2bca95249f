import type { Place } from "./place.js";

export interface FluxDetails {
  readonly engine: "flux";
  /** What `postBuild` substitution gets wrong. None of it fails the render, so that the objects stay in view. */
  readonly variables: readonly VariableProblem[];
}

export interface VariableProblem {
  /** `undefined`: no value and no default. `syntax`: an expression that Flux cannot parse. `name`: a key that no variable may have. */
  readonly cause: "undefined" | "syntax" | "name";
  /** Empty for `syntax`. */
  readonly name: string;
  readonly place: Place;
  /** A defined variable that is a near miss. */
  readonly suggestion?: string;
}
