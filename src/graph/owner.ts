import { idOf } from "../kubernetes/manifest.js";
import { type Engine, idKey, type Rendering, type Resource, type Root } from "../model/index.js";

/** A root on one cluster, from which a pass walks down. */
export interface ClusterRoot {
  readonly engine: Engine;
  readonly root: Root;
  readonly resource: Resource;
  readonly cluster: string;
  /** This revision does not declare it, but it lives on from the base. */
  readonly orphaned?: boolean;
}

/** An owner on one cluster, before it is rendered. */
export interface PendingOwner {
  readonly engine: Engine;
  readonly resource: Resource;
  readonly key: string;
  /** The cluster where it lives. */
  readonly home: string;
  readonly clusterRoot: ClusterRoot;
  readonly parent?: RenderedOwner;
  readonly depth: number;
}

export interface RenderedOwner extends PendingOwner {
  readonly rendering: Rendering;
}

export function ownerKey(cluster: string, resource: Resource): string {
  return `${cluster}\0${idKey(idOf(resource.manifest))}`;
}

export function fileOf(resource: Resource): string {
  return resource.origin.place.file;
}
