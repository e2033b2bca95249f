import { type Change, isCrd, isNamespace, isWorkload } from "../../src/api/index.js";

/** It is torn down, whether or not it comes back. */
export function isDestroyed({ action }: Change): boolean {
  return action === "delete" || action === "replace";
}

/** Its pods stop. A suspended HelmRelease goes without its release. */
export function stopsWorkload({ action, before }: Change): boolean {
  return action === "delete" && before !== undefined && isWorkload(before) && before.release?.uninstalls !== false;
}

export function reinstalls(change: Change): boolean {
  return change.route === "reinstall" || (change.successor !== undefined && stopsWorkload(change));
}

/** 0 is the worst to lose. From `MINOR` on, a deletion is no finding by itself. */
export function weightOf(change: Change): number {
  if (change.holdsData) return 0;
  if (isNamespace(change.id) || isCrd(change.id)) return 1;
  return stopsWorkload(change) || reinstalls(change) || change.unknown ? 2 : MINOR;
}

export const MINOR = 3;
