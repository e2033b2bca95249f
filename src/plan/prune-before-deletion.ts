import type { Change, Graph, Owner } from "../model/index.js";
import { keyOf } from "./change.js";
import { RACE } from "./likelihood.js";
import { renderedWithOldSpec } from "./old-spec.js";
import { prunedBy } from "./prune.js";
import type { Sides } from "./sides.js";

/** The head's clusters, with these owners still reconciling. */
type LiveWith = (owners: readonly Owner[]) => Graph;

/** What owners that the change deletes prune before they go. */
export function prunedBeforeDeletion(sides: Sides, changes: readonly Change[], liveWith: LiveWith): Change[] {
  const deletedOwners = (test: (change: Change) => boolean): Owner[] =>
    changes
      .filter(test)
      .flatMap(({ before }) => (before && sides.before.ownerFor(before)) ?? [])
      .filter(({ key, policy }) => policy.prune === "automatic" && !sides.after.owner(key));
  const deletedBy = (owners: readonly Owner[]): Change[] =>
    owners.length === 0
      ? []
      : prunedBy(owners, { ...sides, after: liveWith(owners) }).filter(({ action }) => action === "delete");

  // An owner whose deletion waits for a person goes on pruning until then.
  const waiting = deletedOwners(({ certainty, route }) => certainty === "manual" && route === "prune");

  // Any other owner sees the commit when its parent does, and can prune objects that its deletion would have spared.
  const spared = changes.filter(({ action, route }) => route === "owner" && (action === "orphan" || action === "move"));
  const sparing = new Set(spared.map(({ parent }) => parent));
  const racing = deletedOwners((change) => change.certainty !== "manual" && sparing.has(change)).filter((owner) =>
    losesObjects(sides, owner),
  );
  const places = new Map(spared.map((change) => [keyOf(change), change.place]));
  const raced = deletedBy(racing).flatMap((change) => {
    const place = places.get(keyOf(change));
    if (!place || change.certainty === "manual" || change.restsOnUnknown) return [];
    return { ...change, ...RACE, place, unless: `${change.owner.name} is deleted before it sees this commit` };
  });
  return [...deletedBy(waiting), ...raced];
}

function losesObjects(sides: Sides, owner: Owner): boolean {
  const withOldSpec = renderedWithOldSpec(sides, owner, sides.after.clusters.get(owner.cluster.name));
  const kept = new Set(withOldSpec?.objects.map(({ key }) => key));
  return withOldSpec !== undefined && owner.objects.some(({ key }) => !kept.has(key));
}
