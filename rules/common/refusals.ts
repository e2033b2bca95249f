import { type AppliedObject, fluxDetails, isRelease, isTestHook, type KeyPath } from "../../src/api/index.js";

/** What follows when the cluster refuses an object, as a clause. */
export function stallOf({ owner, manifest }: AppliedObject): string {
  if (isRelease(owner) || owner.engine === "helmfile") return `and the release of ${owner.name} fails`;
  if (!fluxDetails(owner)) return `and every sync of ${owner.name} fails`;
  const stall = `and ${owner.name} applies and prunes nothing`;
  return owner.policy.force(manifest) ? `${stall}. Under force, it first deletes the live object` : stall;
}

/** False if its owner is told to skip it, if it is one of a chart's tests, or if the chart may not render it at all. */
export function isCheckedByServer({ owner, manifest, origin }: AppliedObject): boolean {
  const isTest = isRelease(owner) && isTestHook(manifest);
  return !isTest && !origin.chart?.conditional && !owner.policy.skips?.(manifest);
}

/** Whether a chart makes a field of something that cannot be seen. */
export function isTainted({ origin }: AppliedObject, path: KeyPath): boolean {
  return origin.chart?.tainted.some((field) => field.every((key, depth) => key === (path[depth] ?? key))) ?? false;
}
