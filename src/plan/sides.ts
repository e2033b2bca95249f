import type { Revision } from "../graph/index.js";
import { type AppliedObject, type Graph, idKey, type Owner, type UnreleasedChart } from "../model/index.js";

/** The clusters before and after a change. */
export interface Sides {
  /** The base, with what its broken owners last applied. */
  readonly before: Graph;
  /** The head, with the owners that are orphaned or broken and so stay as they are. */
  readonly after: Graph;
  readonly head: Revision;
  readonly unreleased: readonly UnreleasedChart[];
}

/** The same object in another graph, under any owner. A CRD that only one side has may have changed its known scope. */
export function counterparts(graph: Graph, { id, key, owner }: AppliedObject): readonly AppliedObject[] {
  const cluster = graph.clusters.get(owner.cluster.name);
  const same = cluster?.objects.get(key);
  if (same || !cluster) return same ?? [];
  if (id.namespace) return cluster.objects.get(idKey({ ...id, namespace: "" })) ?? [];
  return cluster.ofKind(id.kind).filter((other) => other.id.name === id.name && other.id.group === id.group);
}

/** The object as the head declares it: under its own owner if it stays there. */
export function declared(graph: Graph, object: AppliedObject): AppliedObject | undefined {
  const all = counterparts(graph, object);
  return all.find((other) => other.owner.key === object.owner.key) ?? all[0];
}

/** Whether `owner` waits for `other`, directly or through others, before it applies a revision. */
export function appliesAfter(graph: Graph, owner: Owner, other: Owner): boolean {
  const reached = new Set([owner]);
  for (const { policy, home } of reached) {
    for (const id of policy.appliesAfter) {
      const dependency = graph.owner(`${home.name}\0${idKey(id)}`);
      if (dependency?.key === other.key) return true;
      if (dependency) reached.add(dependency);
    }
  }
  return false;
}
