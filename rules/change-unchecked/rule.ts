import { defineRule, groupBy, isRelease, listed, type Plan, placeKey, type Unchecked } from "../../src/api/index.js";
import { harmOf, isDestroyed, MINOR } from "../common/losses.js";

/** Another change rule reports the same edit: by a usual key, or because the plan tears the unknown or its owner down. */
function isReportedElsewhere({ base, changes }: Plan, { owner, before: unknown, hazards = [] }: Unchecked): boolean {
  if (!owner || !unknown) return false;
  // A release is nothing but its chart, so the warning on a usual key speaks for all of it.
  if (hazards.length > 0 && isRelease(owner)) return true;
  return changes.some(
    (change) =>
      isDestroyed(change) &&
      harmOf(change) < MINOR &&
      (change.unknown === unknown ||
        change.before?.origin.place === unknown.place ||
        (change.before && base.ownerFor(change.before)?.key === owner.key)),
  );
}

export default defineRule({
  id: "change-unchecked",
  severity: "warning",
  summary: "The change touches something that could not be seen: its files, values, version or ref.",
  scope: "change",
  check({ plan }) {
    const entries = plan.unchecked.filter((entry) => !entry.routine && !isReportedElsewhere(plan, entry));
    const keyOf = ({ before, reference }: Unchecked): string => (before ? "" : reference);
    // One edit, such as to a source that many owners share, is one finding.
    const groups = groupBy(entries, (entry) => `${placeKey(entry.place)}\0${keyOf(entry)}`);
    return Array.from(groups.values(), (group) => {
      const [first] = group;
      const owners = group.flatMap(({ owner }) => owner ?? []);
      const others = owners.map(({ name }) => name).filter((name) => name !== first.owner?.name);
      return {
        message: others.length > 0 ? `${first.message} The same holds for ${listed(others)}.` : first.message,
        label: "not checked",
        remedy: first.hint,
        at: first.place,
        subjects: owners,
        key: keyOf(first),
      };
    });
  },
});
