import { kindOf } from "../kubernetes/manifest.js";
import { placeKey, type Resource } from "../model/index.js";
import { isSameValue, valueAt } from "../util/index.js";
import { type ClusterRoot, ownerKey } from "./owner.js";
import type { Pass } from "./pass.js";

/**
 * A root is generated on the cluster where its generator is applied. If that cluster has a root of the same name, the
 * controller overwrites it. The result is the roots after that, or undefined if none is overwritten.
 */
export function withTakeovers(clusterRoots: readonly ClusterRoot[], pass: Pass): ClusterRoot[] | undefined {
  const generated = clusterRoots.filter(({ root }) => root.generated && root.source);
  const successors = new Map<ClusterRoot, ClusterRoot>();
  for (const live of generated.length > 0 ? clusterRoots.filter(({ root }) => !root.generated) : []) {
    const key = ownerKey(live.cluster, live.resource);
    const successor = generated.find(
      ({ resource }) => ownerKey(live.cluster, resource) === key && isGeneratedOn(live.cluster, resource, pass),
    );
    if (successor) successors.set(live, successor);
  }
  if (successors.size === 0) return undefined;
  const moved = new Set(successors.values());
  return clusterRoots
    .filter((clusterRoot) => !moved.has(clusterRoot))
    .map((clusterRoot) => ({ ...(successors.get(clusterRoot) ?? clusterRoot), cluster: clusterRoot.cluster }));
}

/** Overlays give one document another block for each cluster, so the block must be equal too. */
function isGeneratedOn(cluster: string, { origin: { template } }: Resource, pass: Pass): boolean {
  if (!template) return false;
  const { resource: generator, at } = template;
  const isGenerator = (resource: Resource): boolean =>
    placeKey(resource.origin.place) === placeKey(generator.origin.place) &&
    isSameValue(valueAt(resource.manifest, ...at), valueAt(generator.manifest, ...at)) &&
    pass.owners.get(ownerKey(cluster, resource))?.rendering.target === undefined;
  return pass.lookup(cluster).filter(kindOf(generator.manifest), isGenerator).length > 0;
}
