import {
  type Change,
  type Graph,
  idKey,
  type Owner,
  placeKey,
  placeOf,
  type StrandedRoot,
  type Tree,
  type Update,
} from "../model/index.js";
import { isInside, joinPath, pathBelow } from "../tree/paths.js";
import { valueAt } from "../util/index.js";
import { changeOf } from "./change.js";
import { CERTAIN } from "./likelihood.js";
import type { Sides } from "./sides.js";

/** A root that is generated from a block of another object is pruned when that object stays but the block goes. */
export function* prunedRoots({ before: base, head }: Sides, updates: readonly Update[]): Iterable<Change> {
  for (const root of base.roots.filter((owner) => owner.root?.generated && !head.graph.owner(owner.key))) {
    const { manifest, origin } = root.resource;
    const { resource: generator, at = [] } = origin.template ?? {};
    const update =
      generator && updates.find(({ before }) => placeKey(before.origin.place) === placeKey(generator.origin.place));
    if (!update || valueAt(update.after.manifest, ...at) !== undefined) continue;
    const object = { manifest, origin, id: root.id, key: idKey(root.id), owner: update.before.owner };
    const place = placeOf(update.after, ...at.slice(0, -1));
    yield changeOf(object, CERTAIN, { action: "delete", route: "prune", place });
  }
}

/**
 * Roots that apply themselves and whose whole directory moves. The new path is written only in the new place, which the
 * live root never reads.
 */
export function strandedRoots(base: Graph, head: Graph): StrandedRoot[] {
  return movedRoots(base, head).filter(({ root }) => head.tree.kind(root.sources[0]?.directory ?? ".") === undefined);
}

/** Roots that apply themselves and whose manifest moves to another directory, with most of the files beside it. */
export function movedRoots(base: Graph, head: Graph): StrandedRoot[] {
  const appliesItself = ({ root }: Owner): boolean => root?.appliesItself === true;
  const arrivals = head.roots.filter((root) => appliesItself(root) && !base.owner(root.key));
  return base.roots.filter(appliesItself).flatMap((root) => {
    const from = root.sources[0]?.directory;
    if (from === undefined || head.tree.kind(root.resource.origin.place.file) !== undefined) return [];
    const successor = arrivals.find(({ name, sources: [source] }) => {
      const to = source?.directory;
      return name === root.name && to !== undefined && isMove(base.tree, from, head.tree, to);
    });
    return successor ? [{ root, successor }] : [];
  });
}

/** A cluster that replaces another has files of its own, where a move keeps most as they were. */
function isMove(base: Tree, from: string, head: Tree, to: string): boolean {
  const files = base.files.filter((file) => isInside(file, from));
  const kept = files.filter((file) => {
    const moved = joinPath(to, pathBelow(from, file));
    return head.kind(moved) === "file" && head.id(moved) === base.id(file);
  });
  return base.kind(to) === undefined && kept.length * 2 >= files.length;
}
