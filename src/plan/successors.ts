import { type AppliedObject, type Change, type Place, placeOf } from "../model/index.js";
import { forEachLeaf, remember } from "../util/index.js";
import { declared, type Sides } from "./sides.js";

type SuccessorTest = (old: AppliedObject, next: AppliedObject) => boolean;

const sameChart: SuccessorTest = (old, next) => old.release?.chart?.value === next.release?.chart?.value;

/** Ways to know a release again under a new identity, the surest first. */
const MATCHERS: readonly SuccessorTest[] = [
  ({ release: a }, { release: b }) =>
    a?.name.value === b?.name.value && a?.targetNamespace.value === b?.targetNamespace.value,
  (old, next) => old.id.name === next.id.name && sameChart(old, next),
  (old, next) =>
    old.origin.place.file === next.origin.place.file && old.release?.chart !== undefined && sameChart(old, next),
];

/** Pairs each release that goes with the new one that takes its place, if there is one. */
export function successorsOf(sides: Sides, changes: readonly Change[]): Map<Change, AppliedObject> {
  const newReleases = new Map<string, Set<AppliedObject>>();
  const arrivalsOn = (cluster: string): Set<AppliedObject> =>
    remember(newReleases, cluster, () => {
      const objects = sides.after.clusters.get(cluster)?.owners.flatMap((owner) => owner.objects) ?? [];
      return new Set(objects.filter((object) => object.release && !declared(sides.before, object)));
    });
  const leaving = changes.flatMap((change) => {
    const { before, after, action, route } = change;
    return before?.release && !after && action === "delete" && route !== "uninstall" ? [{ change, old: before }] : [];
  });
  const traits = new Map<AppliedObject, Set<string>>();
  const traitsOfOnce = (object: AppliedObject): Set<string> => remember(traits, object, () => traitsOf(object));
  const successors = new Map<Change, AppliedObject>();
  for (const isAlike of MATCHERS) {
    const pairs = leaving.flatMap(({ change, old }) =>
      [...arrivalsOn(change.cluster)]
        .filter((next) => !successors.has(change) && isAlike(old, next))
        .map((next) => ({ change, next, closeness: overlap(traitsOfOnce(old), traitsOfOnce(next)) })),
    );
    // One chart often serves many releases, so the closest pairs choose first.
    for (const { change, next } of pairs.sort((a, b) => b.closeness - a.closeness)) {
      if (!successors.has(change) && arrivalsOn(change.cluster).delete(next)) successors.set(change, next);
    }
  }
  return successors;
}

/** The line that renames a release within its file. A document's position may point at a neighbour. */
export function newName({ before, parent }: Change, successor: AppliedObject | undefined): Place | undefined {
  if (!before || !successor || parent || before.id.name === successor.id.name) return undefined;
  return before.origin.place.file === successor.origin.place.file ? placeOf(successor, "metadata", "name") : undefined;
}

/** What a rename tends to keep: the fields, and words of the name. */
function traitsOf({ id, manifest }: AppliedObject): Set<string> {
  const traits = new Set(id.name.split("-"));
  forEachLeaf(manifest, (leaf, path) => traits.add(JSON.stringify([path, leaf])));
  return traits;
}

/** From 0, for nothing in common, to 1. */
function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((trait) => b.has(trait)).length;
  return shared / (a.size + b.size - shared);
}
