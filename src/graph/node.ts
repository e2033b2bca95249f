import { idOf } from "../kubernetes/manifest.js";
import { type Engine, idKey, type Rendering, type Resource, type Root } from "../model/index.js";

/** Where the graph starts. */
export interface Start {
  readonly engine: Engine;
  readonly root: Root;
  readonly resource: Resource;
  readonly cluster: string;
  /** It is not declared in this revision, but lives on from the base. */
  readonly lingers?: boolean;
}

/** An owner on one cluster, before it is rendered. */
export interface Pending {
  readonly engine: Engine;
  readonly resource: Resource;
  readonly key: string;
  /** The cluster where it lives. */
  readonly home: string;
  readonly start: Start;
  readonly parent?: Node;
  readonly depth: number;
}

export interface Node extends Pending {
  readonly rendering: Rendering;
}

export function ownerKey(cluster: string, resource: Resource): string {
  return `${cluster}\0${idKey(idOf(resource.manifest))}`;
}

export function fileOf(resource: Resource): string {
  return resource.origin.place.file;
}
