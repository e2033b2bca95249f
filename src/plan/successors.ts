import { type AppliedObject, type Change, remember } from "../model/index.js";
import { declared, type Sides } from "./sides.js";

type Likeness = (old: AppliedObject, next: AppliedObject) => boolean;

const sameChart: Likeness = (old, next) => old.release?.chart?.value === next.release?.chart?.value;

/** Ways to know a release again under a new identity, the surest first. */
const LIKENESSES: readonly Likeness[] = [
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
  const successors = new Map<Change, AppliedObject>();
  for (const isAlike of LIKENESSES) {
    for (const change of changes) {
      const { before, after, action, cluster, route } = change;
      if (!before?.release || after || action !== "delete" || route === "uninstall" || successors.has(change)) continue;
      const successor = [...arrivalsOn(cluster)].find((next) => isAlike(before, next));
      if (successor && arrivalsOn(cluster).delete(successor)) successors.set(change, successor);
    }
  }
  return successors;
}
