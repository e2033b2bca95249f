import type { RenderedChart } from "./chart.js";
import type { Failure } from "./failure.js";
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
  readonly charts?: readonly RenderedChart[];
}

export const EMPTY_BUILD: Build = { resources: [], unknowns: [], dropped: [], removed: [], inputs: [], ksops: [] };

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
  /** Set if it is what the owner asks of a source outside the repository. */
  readonly external?: ExternalInput;
}

export interface ExternalInput {
  /** The identity of the unknown that stands for it where it is not read. */
  readonly identity: string;
  /** The field that chooses its version, if that is not the entry. */
  readonly version?: Place;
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
    charts: builds.flatMap((build) => build.charts ?? []),
  };
}
