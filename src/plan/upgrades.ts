import type { Change, Update } from "../model/index.js";
import { MANUAL, weakest } from "./likelihood.js";
import type { Sides } from "./sides.js";

/** What its owner does about an update that the API server is sure to refuse. */
export function afterRefusal({ before, after, refusal }: Update): "stop" | "reinstall" | undefined {
  const isSure = refusal?.certain && !before.assumed && !after.assumed && before.owner.key === after.owner.key;
  return isSure ? after.owner.policy.afterRefusal?.(after.manifest) : undefined;
}

/**
 * A release prunes only in an upgrade that succeeds. One that is reinstalled has no upgrade, and in one with a refused
 * update the deletions wait.
 */
export function whereUpgraded(
  sides: Sides,
  pruned: readonly Change[],
  replaced: readonly Change[],
  updates: readonly Update[],
): Change[] {
  const reinstalls = replaced.filter(({ route, certainty }) => route === "reinstall" && certainty === "certain");
  const reinstalled = new Set(reinstalls.map(({ before }) => before && sides.before.ownerFor(before)?.key));
  const stopped = new Set(updates.filter((it) => afterRefusal(it) === "stop").map(({ after }) => after.owner.key));
  return pruned
    .filter(({ owner }) => !reinstalled.has(owner.key))
    .map((change) =>
      change.action === "delete" && stopped.has(change.owner.key)
        ? { pending: "refused-update", ...change, ...weakest(change, MANUAL) }
        : change,
    );
}
