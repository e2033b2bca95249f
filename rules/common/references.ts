import {
  type Cluster,
  failsToBuild,
  idKey,
  isRelease,
  isSameValue,
  type ObjectId,
  type Plan,
} from "../../src/api/index.js";

/**
 * Whether `dependent` lacked `needed` before the change too. A build that fails may hold anything, so that was not
 * reported, and the change that mends the build is not its cause.
 */
export function wasHiddenByFailure(
  plan: Plan | undefined,
  cluster: Cluster,
  dependent: ObjectId,
  needed: ObjectId,
): boolean {
  const before = plan?.base.clusters.get(cluster.name);
  if (!plan || !before?.owners.some((owner) => failsToBuild(owner) && !isRelease(owner))) return false;
  // What the change removes unseen may have been the object.
  if (before.objects.has(idKey(needed)) || plan.changes.some(({ unknown }) => unknown)) return false;
  const [old, current] = [before, cluster].map(({ objects }) => objects.get(idKey(dependent))?.[0]?.manifest);
  return old !== undefined && isSameValue(old, current);
}
