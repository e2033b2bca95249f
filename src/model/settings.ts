import type { Mapping, Value } from "../util/value.js";
import { type Artifacts, NO_ARTIFACTS } from "./artifact.js";
import { type Cache, NO_CACHE } from "./cache.js";
import type { Place } from "./place.js";
import type { Severity } from "./severity.js";

export type EngineName = "flux" | "argocd" | "helmfile";

/** A root that is declared outside the repository. */
export interface ConfiguredRoot {
  readonly name: string;
  /** Default: its name. */
  readonly cluster?: string;
  readonly engine: EngineName;
  readonly path: string;
  /** The whole Application, ApplicationSet or Kustomization, which then says all that the other fields would. */
  readonly manifest?: Mapping;
  /** For the objects that name none. */
  readonly namespace?: string;
  readonly valueFiles?: readonly string[];
  readonly values?: Mapping;
  /** The Helmfile environments that count. */
  readonly environments?: readonly string[];
  readonly prune: boolean;
  readonly variables: Readonly<Record<string, string>>;
  readonly place: Place;
}

/** What the config says of a cluster. */
export interface ConfiguredCluster {
  readonly name: string;
  /** Set if Argo CD has it registered, so that a `clusters` generator finds it. */
  readonly registration?: {
    readonly server?: string;
    readonly labels: Readonly<Record<string, string>>;
    readonly annotations: Readonly<Record<string, string>>;
    /** The cluster whose Argo CD that is. Absent for every Argo CD. */
    readonly managedBy?: string;
  };
  readonly kubernetes?: string;
  /** `group/version` or `group/version/Kind`, served beside the built-in ones and the CRDs in sight. */
  readonly apis: readonly string[];
  /** What Flux's `substituteFrom` gets from objects that cannot be read. */
  readonly variables: Readonly<Record<string, string>>;
}

/** What the graph needs besides the files. */
export interface Settings {
  readonly roots: readonly ConfiguredRoot[];
  readonly clusters: readonly ConfiguredCluster[];
  /** The names of Argo CD's plugins that only run `kustomize build`. `*` stands for all. */
  readonly kustomizePlugins: readonly string[];
  /** The Helmfile environments that count. Absent for all. */
  readonly helmfileEnvironments?: readonly string[];
  readonly sources: readonly { readonly url: string; readonly path?: string; readonly external?: boolean }[];
  /** `group/Kind` of further kinds whose deletion loses data. */
  readonly dataKinds: readonly string[];
  /** Patterns of the objects whose deletion is always an error. */
  readonly protect: readonly string[];
  readonly versions: { readonly flux?: string; readonly argocd?: string; readonly kubernetes?: string };
  /** URLs of the git remotes. */
  readonly remotes: readonly string[];
  /** The sources for which the user names a checkout, as `normaliseUrl` spells them. */
  readonly checkouts: readonly string[];
  /** Branches that the compared revisions stand for, besides `main`, `master` and a root's own. */
  readonly branches: readonly string[];
  /** The root is the top of a git repository, so a source that starts there holds nothing above it. */
  readonly isRepositoryTop?: boolean;
  /** Render charts with the `helm` on `PATH`, in place of the built-in renderer. */
  readonly helm: boolean;
  /** Charts, other repositories and whatever else lies outside this one. */
  readonly artifacts: Artifacts;
  /** Keeps the renders of charts between runs. */
  readonly cache: Cache;
}

export const DEFAULT_SETTINGS: Settings = {
  roots: [],
  clusters: [],
  kustomizePlugins: [],
  sources: [],
  dataKinds: [],
  protect: [],
  versions: {},
  remotes: [],
  checkouts: [],
  branches: [],
  helm: false,
  artifacts: NO_ARTIFACTS,
  cache: NO_CACHE,
};

export function configuredCluster({ clusters }: Settings, name: string): ConfiguredCluster | undefined {
  return clusters.find((cluster) => cluster.name === name);
}

/** Whether a branch is one that the compared revisions stand for. With no name, it is the default branch. */
export function followsChange({ branches }: Settings, branch: string): boolean {
  return ["", "HEAD", "main", "master", ...branches].includes(branch);
}

export interface RuleSetting {
  readonly severity?: Severity | "off";
  readonly options?: Value;
}

/** Hides findings; the files stay in the graph. With no `rules`, it hides all. */
export interface IgnoreEntry {
  readonly paths: readonly string[];
  readonly rules?: readonly string[];
}
