import type { Revision } from "../graph/index.js";
import type { Inventory } from "../graph/pass.js";
import { localPlace } from "../graph/places.js";
import type { Change, Plan, Tree, Unknown } from "../model/index.js";
import { mapChanges } from "./change.js";
import { ChartVersions } from "./charts/versions.js";
import { InventoryHistory } from "./inventory.js";
import { reconcile } from "./reconcile.js";
import { strandedRoots } from "./roots.js";
import type { Sides } from "./sides.js";
import { newName, successorsOf } from "./successors.js";
import { uncheckedBy } from "./unchecked/index.js";
import { claimsOf } from "./unchecked/usual-keys.js";

/** What the controllers will do when `head` follows `base`, which is taken as live. */
export function buildPlan(base: Revision, head: Revision, ancestors: () => Iterable<Tree>): Plan {
  const changedFiles = filesChanged(base.graph.tree, head.graph.tree);
  const history = new InventoryHistory(base, head.graph, ancestors, changedFiles);
  const versions = new ChartVersions(base.graph, head.graph, ancestors);
  const inventory: Inventory = (key, rendering) =>
    history.matters(key, rendering) ? history.inventoryOf(key, rendering) : versions.atBase.get(key);
  const isBehind = versions.atBase.size > 0 || base.graph.owners.some((owner) => history.matters(owner.key, owner));
  const before = isBehind ? base.live(inventory) : base.graph;
  const { sides, changes, updates } = reconcile(before, head, versions);
  return {
    base: before,
    head: head.graph,
    changes: described(sides, changes),
    updates,
    changedFiles,
    unchecked: uncheckedBy(sides, history, changes).map((it) => ({
      ...it,
      place: localPlace(head.graph, it.place, it.owner),
    })),
    stranded: strandedRoots(before, head.graph),
    unreleased: versions.unreleased,
  };
}

/** Adds what the rules need to know of each entry. */
function described(sides: Sides, changes: readonly Change[]): Change[] {
  const successors = successorsOf(sides, changes);
  return mapChanges(changes, (change) => ({
    successor: successors.get(change),
    place: localPlace(sides.head.graph, newName(change, successors.get(change)) ?? change.place, change.owner),
    holdsData: change.before !== undefined && sides.before.holdsData(change.before),
    claimKeys: chartsRemovedBy(sides, change).flatMap(claimsOf),
  }));
}

/** The entry of a release stands for the objects of its chart, if that is not rendered. */
function chartsRemovedBy({ before: base }: Sides, { action, before, unknown }: Change): readonly Unknown[] {
  if (unknown) return [unknown];
  const release = action === "delete" && before?.release?.uninstalls ? base.ownerFor(before) : undefined;
  return release && !release.charts?.length ? release.unknowns : [];
}

function filesChanged(base: Tree, head: Tree): string[] {
  const isSame = (file: string): boolean => base.kind(file) === "file" && base.id(file) === head.id(file);
  return [
    ...head.files.filter((file) => !isSame(file)),
    ...base.files.filter((file) => head.kind(file) !== "file"),
  ].sort();
}
