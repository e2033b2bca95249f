import {
  type Change,
  hidesObjects,
  idText,
  type Plan,
  type PlanEntry,
  placeKey,
  type UncheckedEntry,
} from "../model/index.js";
import { remember } from "../util/index.js";
import { locate } from "../yaml/locate.js";

/** The plan as reports show it. */
export function planEntries({ changes, base, head }: Plan): PlanEntry[] {
  const lines = new Map<string, number>();
  return changes.map((change) => ({
    action: change.action,
    certainty: change.certainty,
    cluster: change.cluster,
    object: change.id,
    owner: change.owner.name,
    cause: causesOf(change),
    acknowledged: change.acknowledged,
    route: change.route,
    pending: pendingOf(change),
    data: change.holdsData,
    hidesObjects: !!change.unknown || !!(change.before && base.ownerFor(change.before)?.unknowns.some(hidesObjects)),
    declaredBy: change.after?.owner.name,
    file: change.place.file,
    line: remember(lines, placeKey(change.place), () => locate(head.tree, change.place).line),
  }));
}

/** What was not checked as reports show it, the routine last. */
export function uncheckedEntries({ unchecked, head }: Plan): UncheckedEntry[] {
  const lines = new Map<string, number>();
  return unchecked
    .toSorted((a, b) => Number(!!a.routine) - Number(!!b.routine))
    .map(({ owner, reason, reference, hint, place }) => ({
      owner: owner?.name,
      cluster: owner?.cluster.name,
      reason,
      reference,
      hint,
      file: place.file,
      line: remember(lines, placeKey(place), () => locate(head.tree, place).line),
    }));
}

function pendingOf({ pending, parent }: Change): Change["pending"] {
  return parent ? pendingOf(parent) : pending;
}

function causesOf({ parent }: Change): string[] {
  return parent ? [...causesOf(parent), idText(parent.id)] : [];
}
