import { isNamespace } from "../kubernetes/kinds.js";
import { type Change, idKey, idText, isStuck, type Owner, type Update } from "../model/index.js";
import { isSameValue } from "../util/index.js";
import { RACE, weakest } from "./likelihood.js";
import type { Sides } from "./sides.js";

/** By key, the owners that may not get as far as pruning, each with what is in the way. */
export type Obstacles = ReadonlyMap<string, string>;

/**
 * An owner that applies before it prunes stops at an apply that fails, and so do those that wait for it or get a new
 * spec from it. kustomize-controller, `reconcile` and `checkDependencies`.
 */
export function obstaclesOf(sides: Sides, updates: readonly Update[], changes: readonly Change[]): Obstacles {
  const obstacles = new Map<string, string>();
  const fail = (owner: Owner, obstacle: string): void => {
    if (owner.policy.appliesBeforePruning) obstacles.set(owner.key, obstacle);
  };
  for (const { after, refusal } of updates) {
    if (refusal?.certain && !after.owner.policy.force(after.manifest))
      fail(after.owner, `the refused update of ${idText(after.id)}`);
  }
  for (const { id, cluster, owner } of changes.filter((it) => it.action === "delete" && isNamespace(it.id))) {
    for (const object of sides.after.clusters.get(cluster)?.inNamespace(id.name) ?? [])
      if (object.owner.key !== owner.key) fail(object.owner, `the deletion of ${idText(id)}`);
  }

  const waiting = sides.after.owners.filter(({ dependsOn, parent }) => dependsOn.length > 0 || parent);
  for (let known = -1; known < obstacles.size; ) {
    known = obstacles.size;
    for (const owner of waiting) {
      const obstacle = obstacles.get(owner.key) ?? inheritedBy(owner, sides, obstacles);
      if (obstacle) obstacles.set(owner.key, obstacle);
    }
  }
  return obstacles;
}

function inheritedBy(owner: Owner, { before, after }: Sides, obstacles: Obstacles): string | undefined {
  const { key, parent, home, dependsOn, policy, resource } = owner;
  const above = parent && obstacles.get(parent.key);
  if (above && !isSameValue(before.owner(key)?.resource.manifest, resource.manifest)) return above;
  for (const { id } of policy.appliesBeforePruning ? dependsOn : []) {
    const awaited = `${home.name}\0${idKey(id)}`;
    const next = after.owner(awaited);
    const stays = next ? isStuck(next) || next.policy.suspended || obstacles.has(awaited) : before.owner(awaited);
    if (stays) return `its wait for ${idText(id)}`;
  }
  return undefined;
}

/** The deletion comes as soon as the obstacle is out of the way, when no plan shows it. So it stays as grave. */
export function heldUp(change: Change, obstacles: Obstacles): Change {
  const { action, route, owner, after, certainty } = change;
  const obstacle = obstacles.get((action === "replace" && after ? after.owner : owner).key);
  if (!obstacle || certainty !== "certain" || (action !== "delete" && action !== "replace")) return change;
  const unless = route === "prune" ? `${obstacle} holds that up` : undefined;
  return { ...change, ...weakest(change, RACE), unless };
}
