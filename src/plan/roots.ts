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
import { baseName, isInside, joinPath, pathBelow } from "../tree/paths.js";
import { textOf } from "../tree/text.js";
import { valueAt } from "../util/index.js";
import { changeOf } from "./change.js";
import { CERTAIN } from "./likelihood.js";
import type { Sides } from "./sides.js";

const PATH_LINE = /^[ \t-]*(?:path: |\.\.\/).*/gm;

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
  return movedRoots(base, head).filter(({ root }) => !head.tree.kind(directoryOf(root)));
}

/** Roots that apply themselves and whose manifest moves to another directory, with most of the files beside it. */
export function movedRoots(base: Graph, head: Graph): StrandedRoot[] {
  return relocatedRoots(base, head).filter(({ root }) => !head.tree.kind(root.resource.origin.place.file));
}

/** Those, and the roots whose old manifest stays behind to point at the new directory. */
export function relocatedRoots(base: Graph, head: Graph): StrandedRoot[] {
  const built = new Set(head.roots.map(directoryOf));
  const leaving = base.roots.filter((root) => appliesItself(root) && !built.has(directoryOf(root)));
  const arrivals = head.roots.filter((root) => appliesItself(root) && !base.tree.kind(directoryOf(root)));
  const pairs = leaving.flatMap((root) =>
    arrivals
      .filter(({ name }) => name === root.name)
      .map((successor) => {
        const [from, to] = [directoryOf(root), directoryOf(successor)];
        const kept = shareKept(base.tree, from, head.tree, to);
        return { root, successor, kept, name: nameLikeness(baseName(from), baseName(to)) };
      }),
  );
  // A cluster that replaces another has files of its own, where a move keeps most as they were.
  const likely = pairs.filter(({ kept }) => kept >= 0.5);
  // The clusters of a fleet look alike, so the closest pairs choose first.
  likely.sort((a, b) => Number(b.name === 1) - Number(a.name === 1) || b.kept - a.kept || b.name - a.name);
  const moves: StrandedRoot[] = [];
  for (const { root, successor } of likely) {
    if (!moves.some((move) => move.root === root || move.successor === successor)) moves.push({ root, successor });
  }
  return moves;
}

/** Its own build holds its manifest, or the FluxInstance that it is made from. */
export function appliesItself({ root, resource, objects }: Owner): boolean {
  const generator = root?.generated ? resource.origin.template?.resource.origin.place : undefined;
  if (!generator) return root?.appliesItself === true;
  return objects.some(({ origin }) => placeKey(origin.place) === placeKey(generator));
}

export function directoryOf({ sources }: Owner): string {
  return sources[0]?.directory ?? ".";
}

/** The share of one directory's files that the other has too, but for the paths in them, which a move must change. */
function shareKept(base: Tree, from: string, head: Tree, to: string): number {
  const withoutPaths = (tree: Tree, file: string): string => textOf(tree, file).replace(PATH_LINE, "");
  const files = base.files.filter((file) => isInside(file, from));
  const kept = files.filter((file) => {
    const moved = joinPath(to, pathBelow(from, file));
    if (head.kind(moved) !== "file") return false;
    return head.id(moved) === base.id(file) || withoutPaths(head, moved) === withoutPaths(base, file);
  });
  return kept.length / files.length;
}

/** From 0 to 1: how much of two names is their common start. */
function nameLikeness(a: string, b: string): number {
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  return shared / Math.max(a.length, b.length);
}
