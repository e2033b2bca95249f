import { type Change, groupBy, type Plan, placeKey } from "../../src/api/index.js";

/** The unacknowledged entries of a plan that come from one edit, on however many clusters. */
export interface Cause {
  readonly key: string;
  readonly changes: readonly Change[];
}

const known = new WeakMap<Plan, readonly Cause[]>();

/** The deletion at the start of the chain. */
export function rootCauseOf(change: Change): Change {
  return change.parent ? rootCauseOf(change.parent) : change;
}

/** Entries have one cause if they point at one line, or if they start with one document that leaves several overlays. */
export function causesOf(plan: Plan): readonly Cause[] {
  const causes = known.get(plan) ?? findCauses(plan.changes.filter(({ acknowledged }) => !acknowledged));
  known.set(plan, causes);
  return causes;
}

function findCauses(changes: readonly Change[]): Cause[] {
  const leaders = new Map<string, string>();
  const leaderOf = (key: string): string => {
    const leader = leaders.get(key);
    return leader === undefined ? key : leaderOf(leader);
  };
  for (const { place, before } of new Set(changes.map(rootCauseOf))) {
    const line = leaderOf(placeKey(place));
    // One template serves many releases, each with an edit of its own.
    const document = before && !before.origin.chart ? leaderOf(`document\0${placeKey(before.origin.place)}`) : line;
    if (document !== line) leaders.set(document, line);
  }
  const groups = groupBy(changes, ({ place }) => leaderOf(placeKey(place)));
  return Array.from(groups, ([key, group]) => ({ key, changes: group }));
}
