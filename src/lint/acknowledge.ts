import type { Change, ObjectId, Plan } from "../model/index.js";
import { mapChanges } from "../plan/change.js";
import { parsePattern } from "./patterns.js";

/** A pattern covers what it matches and what that causes; but what the head still declares, only by its own name. */
export function acknowledge(plan: Plan, texts: readonly string[]): Plan {
  const patterns = texts.map(parsePattern);
  const matches = (id: ObjectId, cluster: string): boolean => patterns.some((pattern) => pattern(id, cluster));
  const isNamed = ({ id, cluster }: Change): boolean => matches(id, cluster);
  const isCaused = ({ parent }: Change): boolean => parent !== undefined && (isNamed(parent) || isCaused(parent));
  return {
    ...plan,
    changes: mapChanges(plan.changes, (change) => ({
      acknowledged: isNamed(change) || (!change.after && isCaused(change)),
    })),
    updates: plan.updates.map((update) => ({
      ...update,
      acknowledged: matches(update.after.id, update.after.owner.cluster.name),
    })),
    unchecked: plan.unchecked.map((entry) => ({
      ...entry,
      acknowledged: entry.owner && matches(entry.owner.id, entry.owner.home.name),
    })),
  };
}
