import { type Change, idText, type ObjectId, type Plan } from "../model/index.js";
import { mapChanges } from "../plan/change.js";
import { parsePattern } from "./patterns.js";

/**
 * A pattern covers what it matches and what that causes. What the head still declares needs a pattern of its own, and
 * what is protected its exact name.
 */
export function acknowledge(plan: Plan, texts: readonly string[]): Plan {
  const patterns = texts.map(parsePattern);
  const matches = (id: ObjectId, cluster: string): boolean => patterns.some((pattern) => pattern(id, cluster));
  const protections = plan.head.settings.protect.map(parsePattern);
  const isProtected = ({ action, id, cluster }: Change): boolean =>
    (action === "delete" || action === "replace") && protections.some((pattern) => pattern(id, cluster));
  const isNamed = (change: Change): boolean =>
    isProtected(change) ? texts.some((text) => namesExactly(text, change)) : matches(change.id, change.cluster);
  const isCaused = ({ parent }: Change): boolean => parent !== undefined && (isNamed(parent) || isCaused(parent));
  return {
    ...plan,
    changes: mapChanges(plan.changes, (change) => ({
      isProtected: isProtected(change),
      acknowledged: isNamed(change) || (!change.after && !isProtected(change) && isCaused(change)),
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

export function namesExactly(text: string, { id, cluster }: Change): boolean {
  const written = text
    .trim()
    .replace(/^\w+/, (kind) => (kind.toLowerCase() === id.kind.toLowerCase() ? id.kind : kind));
  return written === idText(id) || written === `${idText(id)}@${cluster}`;
}
