import type { OrphanedObject } from "../graph/index.js";
import { idOf } from "../kubernetes/manifest.js";
import { type Engine, type Graph, idKey, type Owner, type Resource } from "../model/index.js";
import type { Sides } from "./sides.js";

/**
 * The source objects that leave git. Until one is deleted its owners go on with it, and afterwards they stall: in
 * neither case do they read something else.
 */
export function removedSources(before: Graph, head: Graph, engines: readonly Engine[]): OrphanedObject[] {
  const isSource = ({ manifest }: Resource): boolean => engines.some((engine) => engine.isSource?.(manifest));
  const applied = before.objects
    .filter(isSource)
    .map((resource) => ({ resource, cluster: resource.owner.cluster.name, namespace: resource.id.namespace }));
  const byHand = (graph: Graph): OrphanedObject[] =>
    graph.roots.flatMap(({ top, home }) =>
      (top.companions ?? [])
        .filter(isSource)
        .map((resource) => ({ resource, cluster: home.name, namespace: idOf(resource.manifest).namespace })),
    );
  const keyOf = ({ resource, namespace }: OrphanedObject): string => idKey({ ...idOf(resource.manifest), namespace });
  const kept = new Set(byHand(head).map((source) => `${source.cluster}\0${keyOf(source)}`));
  const isKept = (source: OrphanedObject): boolean =>
    kept.has(`${source.cluster}\0${keyOf(source)}`) || !!head.clusters.get(source.cluster)?.objects.has(keyOf(source));
  return [...applied, ...byHand(before)].filter((source) => !isKept(source));
}

/** Whether another owner prunes this owner's source, so that it may stall before it sees the commit. */
export function mayStall({ before, after }: Sides, { policy: { source }, home, key }: Owner): boolean {
  if (!source || after.clusters.get(home.name)?.objects.has(idKey(source))) return false;
  const applied = before.clusters.get(home.name)?.objects.get(idKey(source)) ?? [];
  return applied.some(
    ({ owner, manifest }) =>
      owner.key !== key && owner.policy.prune === "automatic" && !owner.policy.guard(manifest, "prune"),
  );
}
