import type { Build } from "./build.js";
import type { ObjectId } from "./identity.js";
import type { Place } from "./place.js";
import type { Policy } from "./policy.js";
import type { Resource } from "./resource.js";
import type { EngineName, Settings } from "./settings.js";
import type { Tree } from "./tree.js";
import { hidesObjects } from "./unknown.js";

export type RootKind = "config" | "self" | "bootstrap" | "stub" | "instance" | "helmfile" | "fallback";

/** An owner that no other applies. */
export interface Root {
  readonly kind: RootKind;
  readonly resource: Resource;
  /**
   * A controller makes it from the block of another object that its origin's `template` names. It resets the root to
   * that block, and prunes it when the block goes.
   */
  readonly generated?: boolean;
  /** For a generated root: the list of Kustomize patches that change it. */
  readonly patches?: Place;
  /** Absent for a loose file: those share one cluster, unless their names collide. */
  readonly cluster?: string;
  /** For a loose file: the directory that by convention is its cluster's. It counts if another loose file has another. */
  readonly clusterDirectory?: string;
  /** Its own build holds its manifest, so an edit reaches it only through the path that it has now. */
  readonly appliesItself?: boolean;
  /** It is only assumed to deploy this chart, which renders owners, and is dropped if anything else deploys that. */
  readonly chart?: { readonly directory: string; readonly valueFiles: readonly string[] };
  /** Objects that are on the cluster with it though no owner may render them, such as its source. */
  readonly companions?: readonly Resource[];
  /** The source that it uses for itself, which is thereby this repository, with the directory that is its top. */
  readonly source?: { readonly url: string; readonly branch?: string; readonly directory: string };
}

/** The objects on the cluster where an owner itself lives. */
export interface Lookup {
  find(kind: string, namespace: string, name: string): Resource | undefined;
  filter(kind: string, test: (resource: Resource) => boolean): readonly Resource[];
}

export interface RenderContext extends Lookup {
  readonly tree: Tree;
  readonly settings: Settings;
  /** The cluster where the owner itself lives. */
  readonly cluster: string;
  /** The root above it, or its own. */
  readonly root: Root;
  readonly isRoot: boolean;
  /** Which source is this repository? */
  locate(request: SourceRequest): SourceLocation;
}

export type ReleaseContext = Pick<RenderContext, "tree" | "find" | "locate">;

export interface SourceRequest {
  readonly url: string;
  /** The branch, or whatever may be one, that is asked for. Absent for the default. */
  readonly branch?: string;
  /** It names a tag, a commit, a digest or a version range. */
  readonly pinned?: boolean;
  /** The path that is asked of it, as evidence. Absent if it is not known. */
  readonly path?: string;
  readonly declaredIn: string;
}

/** `directory` is the source's top in this repository: `.`, or the subdirectory that an artifact is packed from. */
export type SourceLocation =
  | { readonly state: "local"; readonly directory: string }
  | { readonly state: "pinned"; readonly directory: string }
  | { readonly state: "external" };

/** Whether a source is this repository, and why. */
export interface SourceDecision {
  readonly url: string;
  /** The source's top in this repository. Absent if it is another repository. */
  readonly directory?: string;
  readonly reason: string;
}

/** Each engine adds its own fields. A release has `helm`, whichever engine declares it. */
export interface OwnerDetails {
  readonly engine: EngineName | "helm";
}

export interface Rendering<Details extends OwnerDetails = OwnerDetails> extends Build {
  /** The cluster that its objects go to. Default: its own. */
  readonly target?: string;
  /** The address of that cluster, by which it is known again under a new name. */
  readonly server?: string;
  /** For namespaced objects that name none. */
  readonly defaultNamespace?: string;
  readonly sources: readonly Source[];
  readonly policy: Policy;
  readonly dependsOn: readonly Dependency[];
  /** SOPS ciphertext in its inputs is decrypted, or may be. */
  readonly decrypts: boolean;
  /** It builds, but none of it can be applied. */
  readonly refusal?: ApplyRefusal;
  /** Nothing that is seen on the cluster is its `policy.source`. */
  readonly lacksSource?: boolean;

  /** Objects that it declares absent and so deletes whatever its policy, each with the field that says so. */
  readonly uninstalls?: readonly { readonly resource: Resource; readonly place: Place }[];
  /** What only this system's rules need. */
  readonly details: Details;
}

/** Why an owner that builds applies and prunes nothing. Its objects stay in view, and a rule reports the cause. */
export interface ApplyRefusal {
  /** Starts in lower case, has no full stop and quotes no value: `ConfigMap/settings has no namespace`. */
  readonly message: string;
  /** The objects that need a namespace and have none, so that no cluster can ever have held them. */
  readonly withoutNamespace?: readonly Resource[];
}

/** One path that an owner builds. */
export interface Source {
  /** As written, after variables. */
  readonly path: string;
  readonly place: Place;
  /** The repository directory, if it is exactly one. */
  readonly directory?: string;
  /** `empty` only if it exists, builds, and has neither objects nor unknowns. With one `missing`, the owner renders nothing. */
  readonly state: "rendered" | "empty" | "missing" | "failed" | "unknown";
  /** For `empty`: it is spelt `resources: []`. */
  readonly deliberate?: boolean;
  /** For `missing`: an existing path that is a near miss. */
  readonly suggestion?: string;
}

export function stateOf({ failure, resources, unknowns }: Build): Source["state"] {
  if (failure) return "failed";
  if (resources.length > 0) return "rendered";
  return unknowns.some(hidesObjects) ? "unknown" : "empty";
}

export interface Dependency {
  readonly id: ObjectId;
  readonly place: Place;
}
