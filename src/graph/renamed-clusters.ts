import type { Graph, Rendering } from "../model/index.js";
import { remember } from "../util/index.js";

const names = new WeakMap<Graph, Map<string, string>>();

/** A cluster that keeps its server keeps the name that the base has for it, or its objects would seem to move. */
export function onBaseCluster(rendering: Rendering, home: string, base: Graph | undefined): Rendering {
  const { server, target } = rendering;
  if (!base || !server || !target || base.clusters.has(target)) return rendering;
  const byServer = remember(
    names,
    base,
    () => new Map(base.owners.map((owner) => [`${owner.home.name}\0${owner.server ?? ""}`, owner.cluster.name])),
  );
  return { ...rendering, target: byServer.get(`${home}\0${server}`) ?? target };
}
