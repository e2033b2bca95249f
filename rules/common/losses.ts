import { type Change, isCrd, isNamespace, isWorkload, type Plan } from "../../src/api/index.js";

/** The object is torn down, whether or not it comes back. */
export function isDestroyed({ action }: Change): boolean {
  return action === "delete" || action === "replace";
}

/** A workload's pods stop. A suspended HelmRelease goes without its release. */
export function stopsWorkload({ action, before }: Change): boolean {
  return action === "delete" && before !== undefined && isWorkload(before) && before.release?.uninstalls !== false;
}

export function reinstalls(change: Change): boolean {
  return change.route === "reinstall" || (change.successor !== undefined && stopsWorkload(change));
}

/** It is a release whose chart is not seen in full, so the plan cannot list its claims. */
export function hidesClaims({ base }: Plan, { before }: Change): boolean {
  return before?.release !== undefined && base.ownerFor(before)?.unknowns.length !== 0;
}

/** The rank of a loss, from 0 for the worst. From `MINOR` on, a deletion is no finding by itself. */
export function harmOf(change: Change): number {
  if (change.holdsData) return 0;
  if (isNamespace(change.id) || isCrd(change.id)) return 1;
  return stopsWorkload(change) || reinstalls(change) || change.unknown ? 2 : MINOR;
}

export const MINOR = 3;
