import { kindOf, nameOf } from "../kubernetes/manifest.js";
import { type Graph, type Resource, remember } from "../model/index.js";
import { fileOf, ownerKey, type Start } from "./node.js";

/**
 * The head's roots as the base's clusters see them. A root stays on its cluster though its path or its file moves, and
 * an owner that its parent dropped does not become a root because its file is still there.
 */
export function continuing(starts: readonly Start[], base: Graph): Start[] {
  const declared = (resource: Resource): string =>
    `${fileOf(resource)}\0${kindOf(resource.manifest)}\0${nameOf(resource.manifest)}`;
  const keys = new Set(starts.map((start) => ownerKey(start.cluster, start.resource)));
  const baseRoots = new Set(base.roots.map((owner) => declared(owner.resource)));
  const children = new Set(base.owners.filter((owner) => owner.parent).map((owner) => declared(owner.resource)));
  const left = base.roots.filter((owner) => !keys.has(owner.key));
  const renamed = new Map<string, string>();
  const kept = starts.filter(({ root, resource }) => {
    return root.kind !== "fallback" || baseRoots.has(declared(resource)) || !children.has(declared(resource));
  });
  const moved = kept.map((start) => {
    const live = base.owner(ownerKey(start.cluster, start.resource));
    // What the base knew for sure is better than a guess, which is all that a broken overlay leaves.
    if (live?.root && start.resource.assumed && !live.assumed)
      return { ...start, root: live.root, resource: live.root.resource };
    if (live?.root) return start;
    const namesakes = left.filter((owner) => ownerKey(owner.home.name, start.resource) === owner.key);
    const same =
      namesakes.find((owner) => fileOf(owner.resource) === fileOf(start.resource)) ??
      (start.root.kind === "fallback" && namesakes.length === 1 ? namesakes[0] : undefined);
    if (!same) return start;
    left.splice(left.indexOf(same), 1);
    remember(renamed, start.cluster, () => same.home.name);
    return { ...start, cluster: same.home.name };
  });
  // New roots go where the old roots beside them went.
  return moved.map((start) => {
    const isNew = !base.clusters.has(start.cluster);
    return isNew ? { ...start, cluster: renamed.get(start.cluster) ?? start.cluster } : start;
  });
}
