import type { Owner, Place, Placed } from "../../model/index.js";
import type { Value } from "../../util/index.js";

export interface FluxDetails {
  readonly engine: "flux";
  /** What `postBuild` substitution gets wrong. None of it fails the render, so that the objects stay in view. */
  readonly variables: readonly VariableProblem[];
  /** The stored text of a variable that is encrypted. */
  ciphertextOf?(variable: string): Placed<Value> | undefined;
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

/** What is particular to a Kustomization or a ResourceSet. Undefined for any other owner. */
export function fluxDetails({ details }: Pick<Owner, "details">): FluxDetails | undefined {
  return details.engine === "flux" ? (details as FluxDetails) : undefined;
}
