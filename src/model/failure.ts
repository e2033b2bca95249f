import type { Place } from "./place.js";

/** Why the real build stops. The message quotes no value, since a value may be a secret. */
export interface Failure {
  /** Starts in lower case and has no full stop: `worker.yaml does not exist`. */
  readonly message: string;
  readonly place: Place;
  /** A second place that takes part, such as the first of two duplicates. */
  readonly other?: Place;
  /** For a chart in the repository: the template's line at which Helm stops. */
  readonly template?: Place;
  readonly remedy?: string;
  /** A build that only stands in for the real one has failed, so the real one may still work. */
  readonly assumed?: boolean;
  /** Kustomize 4 builds this. */
  readonly sinceKustomize5?: boolean;
  /** Kustomize 5.3 builds this. */
  readonly sinceKustomize54?: boolean;
  /** Set where a rule more specific than `build-failure` reports it. */
  readonly cause?: "ksops" | "directory" | "ciphertext" | "collision" | "helmfile-secrets";
}
