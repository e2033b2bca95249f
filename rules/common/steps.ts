import {
  applierOf,
  type Change,
  describeGuards,
  type Guard,
  guardsFor,
  listed,
  mustStay,
  type Owner,
  type Plan,
} from "../../src/api/index.js";
import { namesOf } from "./phrases.js";

export const MIGRATE_HINT = "`gitops-lint migrate --base REV` writes these merges for you.";

/** The merges, in order, that leave the objects on the cluster while the change goes ahead. */
export function stepsToKeep(plan: Plan, changes: readonly Change[], hits: readonly Change[]): string {
  const needed = changes.filter((change) => mustStay(plan, change));
  const guards = guardsFor(plan, [...hits, ...needed]);
  if (guards.length === 0) return `No guard stops this, so go on declaring ${namesOf(hits)}.`;
  const [only, ...others] = describeGuards(guards);
  const first = others.length > 0 ? `:${[only, ...others].map((step) => `\n   - ${step}`).join(";")}` : `, ${only}`;
  const waits = guards.map(awaitedOwner).map(({ name, policy }) => policy.advice.synced.replace("%s", () => name));
  return [
    `1. In a merge of its own${first}.`,
    `2. Wait until ${listed(waits)}.`,
    "3. Merge this change, and only then take off any guard that is left.",
    ...(hits.every((hit) => mustStay(plan, hit)) ? [MIGRATE_HINT] : []),
  ].join("\n");
}

/** A set passes its guard on to the owners that it makes. Any other guard is live once it is applied. */
function awaitedOwner({ subject, owner }: Guard): Owner {
  return "resource" in subject && subject !== owner ? subject : (applierOf(subject) ?? owner);
}
