import type { Revision } from "../graph/index.js";
import type { Inventory } from "../graph/pass.js";
import { type Change, type Graph, isStuck, type Owner, type Update } from "../model/index.js";
import { cascade } from "./cascade.js";
import { mapChanges } from "./change.js";
import { type ChartVersions, deletedAtNextVersion } from "./charts/versions.js";
import { scaledDownClaims } from "./claims.js";
import { unserved } from "./components.js";
import { heldUp, obstaclesOf } from "./held-up.js";
import { prunedBy } from "./prune.js";
import { prunedBeforeDeletion } from "./prune-before-deletion.js";
import { removedSources } from "./removed-sources.js";
import { prunedRoots } from "./roots.js";
import type { Sides } from "./sides.js";
import { replacements, uninstalls, updatesOf } from "./updates.js";
import { whereUpgraded } from "./upgrades.js";

/** The clusters once every owner has reconciled the head, and what happened on the way. */
interface Reconciled {
  readonly sides: Sides;
  readonly changes: readonly Change[];
  readonly updates: readonly Update[];
}

/** Repeats the comparison until no new owner is orphaned, since each goes on reconciling and may prune in turn. */
export function reconcile(before: Graph, head: Revision, { atHead, unreleased }: ChartVersions): Reconciled {
  const inventory: Inventory = (key, rendering) => (isStuck(rendering) ? before.owner(key) : atHead.get(key));
  const orphanedOwners = new Set(before.roots.filter(({ key }) => !head.graph.owner(key)));
  const keepsInventory =
    atHead.size > 0 || head.graph.owners.some((owner) => isStuck(owner) && before.owner(owner.key)?.objects.length);
  const sources = removedSources(before, head.graph, head.engines);
  const liveWith = (owners: readonly Owner[]): Graph => head.live(inventory, [...orphanedOwners, ...owners], sources);
  for (;;) {
    const after = keepsInventory || orphanedOwners.size > 0 || sources.length > 0 ? liveWith([]) : head.graph;
    const result = compare({ before, after, head, unreleased });
    const known = orphanedOwners.size;
    for (const { action, before: object } of result.changes) {
      const owner = action === "orphan" && object && before.ownerFor(object);
      if (owner && !after.owner(owner.key)) orphanedOwners.add(owner);
    }
    if (orphanedOwners.size > known) continue;
    const early = prunedBeforeDeletion(result.sides, result.changes, liveWith);
    return early.length > 0 ? withoutDeletedOrphans(compare(result.sides, early)) : result;
  }
}

/**
 * An orphaned owner stays in `after`, even if its parent can win a race and delete it. The head does not declare that
 * owner, so the objects that go with it are not re-created.
 */
function withoutDeletedOrphans(result: Reconciled): Reconciled {
  const goesWithOrphan = ({ action, route, before, after }: Change): boolean =>
    action === "delete" &&
    route === "owner" &&
    after !== undefined &&
    after.owner.key === before?.owner.key &&
    !result.sides.head.graph.owner(after.owner.key);
  return {
    ...result,
    changes: mapChanges(result.changes, (change) => (goesWithOrphan(change) ? { after: undefined } : {})),
  };
}

function compare(sides: Sides, early: readonly Change[] = []): Reconciled {
  const updates = updatesOf(sides);
  const pruned = [...prunedRoots(sides, updates), ...prunedBy(sides.before.owners, sides), ...early];
  const replaced = [...replacements(sides, updates)];
  const byUpdates = updates.flatMap((update) => [...scaledDownClaims(sides, update), ...unserved(sides, update)]);
  const upgraded = whereUpgraded(sides, [...pruned, ...byUpdates, ...deletedAtNextVersion(sides)], replaced, updates);
  const direct = [...uninstalls(sides), ...upgraded, ...replaced];
  const unhindered = cascade(sides, direct);
  const obstacles = direct.length > 0 ? obstaclesOf(sides, updates, unhindered) : new Map();
  const hindered = direct.map((change) => heldUp(change, obstacles));
  return { sides, updates, changes: obstacles.size > 0 ? cascade(sides, hindered) : unhindered };
}
