import type { Place } from "./place.js";
import type { Resource } from "./resource.js";
import type { Unknown } from "./unknown.js";

/** What rendering a source gives, whatever the tool. */
export interface Build {
  /** Empty after a failure, unless the build itself worked and only its apply is refused. */
  readonly resources: readonly Resource[];
  readonly unknowns: readonly Unknown[];
  readonly failure?: Failure;
  readonly dropped: readonly Dropped[];
  /** Objects that a patch or an annotation took out on purpose, each with the place that did it. */
  readonly removed: readonly { readonly resource: Resource; readonly place: Place }[];
  /** The files read, also by a build that failed, up to its failure. */
  readonly inputs: readonly Input[];
  readonly ksops: readonly KsopsGenerator[];
  /** Values from Secrets that went into its objects, and so may be in a name or a path. */
  readonly secretValues?: readonly string[];
}

export const EMPTY_BUILD: Build = { resources: [], unknowns: [], dropped: [], removed: [], inputs: [], ksops: [] };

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

/** Content that the controller leaves out with no error. */
export interface Dropped {
  readonly cause:
    | "repeated-key"
    | "unknown-key"
    | "no-api-version"
    | "extension"
    | "symlink"
    | "broken-file"
    | "document-end"
    | "encoding";
  readonly place: Place;
  /** The key or file concerned. */
  readonly name: string;
  /** What was probably meant, such as the right spelling of a key. */
  readonly suggestion?: string;
}

export interface Input {
  readonly file: string;
  readonly role: "kustomization" | "resource" | "patch" | "secretGenerator" | "configMapGenerator" | "ksops" | "other";
  /** The entry that names it. */
  readonly place?: Place;
}

export interface KsopsGenerator {
  readonly resource: Resource;
  /** The kustomization entry that names it. */
  readonly entry: Place;
  /** It carries the `config.kubernetes.io/function` annotation, and so needs `--enable-exec`. */
  readonly exec: boolean;
  /** Files that it names and that are not there, from the kustomization's directory. */
  readonly missing: readonly { readonly file: string; readonly place: Place }[];
}

/** Several sources as one. A failure of one fails all. */
export function concatBuilds(builds: readonly Build[]): Build {
  if (builds.length === 1 && builds[0]) return builds[0];
  const failure = builds.find((build) => build.failure)?.failure;
  return {
    resources: failure ? [] : builds.flatMap((build) => build.resources),
    unknowns: builds.flatMap((build) => build.unknowns),
    failure,
    dropped: builds.flatMap((build) => build.dropped),
    removed: builds.flatMap((build) => build.removed),
    inputs: builds.flatMap((build) => build.inputs),
    ksops: builds.flatMap((build) => build.ksops),
    secretValues: builds.flatMap((build) => build.secretValues ?? []),
  };
}
