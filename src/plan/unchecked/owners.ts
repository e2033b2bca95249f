import { type Change, isStuck, type Owner, type Place, placeOf, type Unchecked } from "../../model/index.js";
import { atHead } from "../cause-place.js";
import type { InventoryHistory } from "../inventory.js";
import type { Sides } from "../sides.js";

/** Owners that apply again, and whose last inventory no revision in reach shows. */
export function* lostInventories({ before, head }: Sides, history: InventoryHistory): Iterable<Unchecked> {
  for (const key of history.lost) {
    const [old, owner] = [before.owner(key), head.graph.owner(key)];
    if (!old || !owner || isStuck(owner) || owner.policy.prune === "never") continue;
    if (!isStuck(old) && !old.policy.suspended) continue;
    yield {
      reason: "inventory",
      reference: owner.name,
      owner,
      place: owner.sources[0]?.place ?? placeOf(owner.resource),
      message: `${owner.name} applies again, but did so at no earlier revision in reach, so the plan cannot say what it now prunes.`,
      hint: "Compare its inventory on the cluster with `gitops-lint render --owner`. In a shallow clone, fetch more history.",
    };
  }
}

/** Roots that leave git, where nothing in the repository says what becomes of them. */
export function* unexplainedRoots(sides: Sides, changes: readonly Change[]): Iterable<Unchecked> {
  const names = new Set(sides.head.graph.owners.map(({ name }) => name));
  const arrivals = sides.head.graph.roots.filter(({ key }) => !sides.before.owner(key));
  for (const owner of sides.before.roots) {
    if (owner.root?.kind !== "fallback") continue;
    const isGone = !sides.head.graph.owner(owner.key);
    const sameName = isGone && owner.policy.prune !== "never" && arrivals.find(({ name }) => name === owner.name);
    if (sameName && owner.objects.some(({ key }) => !sameName.cluster.objects.has(key))) yield replacingRoot(sameName);
    if (owner.policy.cascade === "never" || names.has(owner.name)) continue;
    if (changes.some(({ before }) => before && sides.before.ownerFor(before) === owner)) continue;
    yield removedRoot(owner, atHead(sides, owner.sources, { file: placeOf(owner.resource).file }));
  }
}

/** The files of the change are planned as a root's next revision, which they are not if it turns to another branch. */
export function* switchedRoots({ before, head }: Sides): Iterable<Unchecked> {
  for (const owner of head.graph.roots) {
    const [old, next] = [before.owner(owner.key)?.root?.source, owner.root?.source];
    if (!old || !next?.branch || old.branch === next.branch) continue;
    yield {
      reason: "root",
      reference: owner.name,
      owner,
      place: placeOf(owner.root?.companions?.[0] ?? owner.resource, "spec", "ref"),
      message: `${owner.name} turns to the branch ${next.branch}, which was not read. It prunes all that that branch lacks.`,
      hint: `See that ${next.branch} has the files of this change, or check it with --head and --base.`,
    };
  }
}

function replacingRoot(owner: Owner): Unchecked {
  return {
    reason: "root",
    reference: owner.name,
    owner,
    place: placeOf(owner.resource),
    message: `${owner.name} is a new root, and another of that name leaves git. If they are for one cluster, it prunes what only the old one applied.`,
    hint: "To rename a cluster's directories, do so in a change that removes no object.",
  };
}

function removedRoot(owner: Owner, place: Place): Unchecked {
  return {
    reason: "root",
    reference: owner.name,
    owner,
    place,
    message: `${owner.name} leaves git, and nothing in the repository applies it. If something outside prunes it, it takes its objects along.`,
    hint: "Name what applies it under `roots` in .gitops-lint.yaml, so that the plan can follow.",
  };
}
