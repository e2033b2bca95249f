import type { ObjectId } from "./identity.js";
import type { Release } from "./policy.js";
import type { Rendering, Root, SourceDecision } from "./rendering.js";
import type { Resource } from "./resource.js";
import type { EngineName, Settings } from "./settings.js";
import type { Tree } from "./tree.js";

/** What the controllers would apply from one revision. */
export interface Graph {
  readonly tree: Tree;
  readonly settings: Settings;
  readonly roots: readonly Owner[];
  /** One for each owner and cluster, parents first. */
  readonly owners: readonly Owner[];
  /** Of all owners, in their order. */
  readonly objects: readonly AppliedObject[];
  readonly clusters: ReadonlyMap<string, Cluster>;
  /** Which of the repositories that owners read are this one. */
  sourceDecisions(): SourceDecision[];
  /** The owner with that `key`, which may be one of another revision. */
  owner(key: string): Owner | undefined;
  /** The owner that an object is, if it is one. */
  ownerFor(object: AppliedObject): Owner | undefined;
  /** Whether deleting it loses data. */
  holdsData(object: AppliedObject): boolean;
}

export interface Cluster {
  readonly name: string;
  /** The owners whose objects go here. */
  readonly owners: readonly Owner[];
  /** By `idKey`. More than one means that owners overlap. */
  readonly objects: ReadonlyMap<string, readonly AppliedObject[]>;
  ofKind(kind: string): readonly AppliedObject[];
  inNamespace(namespace: string): readonly AppliedObject[];
}

/** Whatever applies and prunes a set of objects. */
export interface Owner extends Omit<Rendering, "resources" | "target"> {
  readonly engine: EngineName;
  readonly id: ObjectId;
  /** `Kustomization/flux-system/apps` */
  readonly name: string;
  /** The same in every revision, and unique in one. */
  readonly key: string;
  /** Its own manifest, after its parents' patches and variables. */
  readonly resource: Resource;
  /** Where it lives. */
  readonly home: Cluster;
  /** Where its objects go. */
  readonly cluster: Cluster;
  /** Set if it is a root. */
  readonly root?: Root;
  /** The root above it, or its own. */
  readonly top: Root;
  readonly parent?: Owner;
  readonly children: readonly Owner[];
  readonly objects: readonly AppliedObject[];
  /** How many more objects it renders that have no name, and so no identity. */
  readonly nameless: number;
  /** It, or an owner above it, rests on a guess. */
  readonly assumed: boolean;
}

/** A rendered object on one cluster, under one owner. */
export interface AppliedObject extends Resource {
  readonly id: ObjectId;
  /** `idKey(id)` */
  readonly key: string;
  readonly owner: Owner;
  readonly release?: Release;
  /** For one that only a plan holds: the StatefulSet for which Kubernetes has made it. */
  readonly madeBy?: AppliedObject;
}

/** Its build fails or its path is missing, so what it is meant to apply cannot be seen. */
export function failsToBuild(owner: Pick<Owner, "failure" | "sources">): boolean {
  return owner.failure !== undefined || owner.sources.some((source) => source.state === "missing");
}

/** It fails to build, or its apply is refused, so it applies and prunes nothing. */
export function isStuck(owner: Pick<Owner, "failure" | "sources" | "refusal">): boolean {
  return owner.refusal !== undefined || failsToBuild(owner);
}

/** It is a HelmRelease or a Helmfile release: its objects are its chart's, and its policy is Helm's. */
export function isRelease({ details }: Pick<Owner, "details">): boolean {
  return details.engine === "helm";
}
