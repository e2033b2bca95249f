import type { Change, Plan } from "../model/index.js";
import { keyOf } from "./change.js";

/** The owner lets go of the object, and does not delete it unasked. A guard may be the reason. */
export function isSpared({ action, certainty }: Change): boolean {
  return action === "orphan" || action === "move" || certainty === "manual";
}

/**
 * The plan without the guards that are committed but not deployed. `fromDeployed` leads from the deployed revision to
 * the same head. Of its deletions only those count that `plan` spares: the others belong to earlier commits.
 * Undefined if every guard is deployed.
 */
export function withoutUnpushedGuards(plan: Plan, fromDeployed: Plan): Plan | undefined {
  const spared = new Set(plan.changes.filter(isSpared).map(keyOf));
  const isLate = (change: Change): boolean =>
    change.action === "delete" && !isSpared(change) && spared.has(keyOf(change));
  const followsLate = (change: Change | undefined): boolean =>
    !!change && (isLate(change) || followsLate(change.parent));
  const lost = fromDeployed.changes.filter(followsLate);
  if (lost.length === 0) return undefined;

  // A lost object takes the place of its own entry, so that parents still come before their children.
  const merged = new Map([...plan.changes, ...lost].map((change) => [keyOf(change), change]));
  const linked = new Map<string, Change>();
  for (const [key, change] of merged) {
    const parent = change.parent && linked.get(keyOf(change.parent));
    linked.set(key, { ...change, parent, lateGuard: change.lateGuard || isLate(change) });
  }
  return { ...plan, changes: [...linked.values()] };
}
