import type { Revision } from "../graph/index.js";
import {
  type Change,
  type Graph,
  isStuck,
  type Owner,
  type Plan,
  type Rendering,
  type Tree,
  type Unknown,
  type Update,
} from "../model/index.js";
import { cascade } from "./cascade.js";
import { prunedBeforeGoing } from "./departing.js";
import { History } from "./history.js";
import { strandedRoots, withdrawnRoots } from "./roots.js";
import type { Sides } from "./sides.js";
import { removedSources } from "./sources.js";
import { prunedBy } from "./stale.js";
import { newName, successorsOf } from "./successors.js";
import { uncheckedBy } from "./unchecked/index.js";
import { claimsOf } from "./unchecked/usual-keys.js";
import { replacements, uninstalls, updatesOf } from "./updates.js";

/** What the controllers will do when `head` follows `base`, which is taken as live. */
export function buildPlan(base: Revision, head: Revision, ancestors: () => Iterable<Tree>): Plan {
  const changedFiles = filesChanged(base.graph.tree, head.graph.tree);
  const history = new History(base, head.graph, ancestors, changedFiles);
  const before = base.graph.owners.some((owner) => history.matters(owner.key, owner))
    ? base.live((key, rendering) => (history.matters(key, rendering) ? history.inventoryOf(key, rendering) : undefined))
    : base.graph;
  const { sides, changes, updates } = settle(before, head);
  return {
    base: before,
    head: head.graph,
    changes: described(sides, changes),
    updates,
    changedFiles,
    unchecked: uncheckedBy(sides, history, changes),
    stranded: strandedRoots(before, head.graph),
  };
}

interface Outcome {
  readonly sides: Sides;
  readonly changes: readonly Change[];
  readonly updates: readonly Update[];
}

/** An owner that is neither declared nor deleted goes on reconciling, and may prune in turn. */
function settle(before: Graph, head: Revision): Outcome {
  const inventory = (key: string, rendering: Rendering): Owner | undefined =>
    isStuck(rendering) ? before.owner(key) : undefined;
  const lingering = new Set(before.roots.filter(({ key }) => !head.graph.owner(key)));
  const holdsOver = head.graph.owners.some((owner) => isStuck(owner) && before.owner(owner.key)?.objects.length);
  const sources = removedSources(before, head.graph, head.engines);
  const liveWith = (owners: readonly Owner[]): Graph => head.live(inventory, [...lingering, ...owners], sources);
  for (;;) {
    const after = holdsOver || lingering.size > 0 || sources.length > 0 ? liveWith([]) : head.graph;
    const outcome = compare({ before, after, head });
    const known = lingering.size;
    for (const { action, before: object } of outcome.changes) {
      const owner = action === "orphan" && object && before.ownerFor(object);
      if (owner && !after.owner(owner.key)) lingering.add(owner);
    }
    if (lingering.size > known) continue;
    const early = prunedBeforeGoing(outcome.sides, outcome.changes, liveWith);
    return early.length > 0 ? withoutGhosts(compare(outcome.sides, early)) : outcome;
  }
}

/** An orphan that a race deletes instead lives on in `after`, but nothing brings it or its objects back. */
function withoutGhosts(outcome: Outcome): Outcome {
  const isGhost = ({ action, route, before, after }: Change): boolean =>
    action === "delete" &&
    route === "owner" &&
    after !== undefined &&
    after.owner.key === before?.owner.key &&
    !outcome.sides.head.graph.owner(after.owner.key);
  return {
    ...outcome,
    changes: mapChanges(outcome.changes, (change) => (isGhost(change) ? { after: undefined } : {})),
  };
}

function compare(sides: Sides, early: readonly Change[] = []): Outcome {
  const updates = updatesOf(sides);
  const pruned = [...withdrawnRoots(sides, updates), ...prunedBy(sides.before.owners, sides), ...early];
  return {
    sides,
    updates,
    changes: cascade(sides, [...uninstalls(sides), ...pruned, ...replacements(sides, updates)]),
  };
}

function described(sides: Sides, changes: readonly Change[]): Change[] {
  const successors = successorsOf(sides, changes);
  return mapChanges(changes, (change) => ({
    successor: successors.get(change),
    place: newName(change, successors.get(change)) ?? change.place,
    holdsData: change.before !== undefined && sides.before.holdsData(change.before),
    claimKeys: chartsRemovedBy(sides, change).flatMap(claimsOf),
  }));
}

/** The entry of a release stands for the objects of its chart, if that is not rendered. */
function chartsRemovedBy({ before: base }: Sides, { action, before, unknown }: Change): readonly Unknown[] {
  if (unknown) return [unknown];
  return (action === "delete" && before?.release?.uninstalls && base.ownerFor(before)?.unknowns) || [];
}

/** Copies of changes with further fields, each under the copy of its parent. */
export function mapChanges(changes: readonly Change[], fields: (change: Change) => Partial<Change>): Change[] {
  const copies = new Map<Change | undefined, Change>();
  for (const change of changes) copies.set(change, { ...change, ...fields(change), parent: copies.get(change.parent) });
  return [...copies.values()];
}

function filesChanged(base: Tree, head: Tree): string[] {
  const isSame = (file: string): boolean => base.kind(file) === "file" && base.id(file) === head.id(file);
  return [
    ...head.files.filter((file) => !isSame(file)),
    ...base.files.filter((file) => head.kind(file) !== "file"),
  ].sort();
}
