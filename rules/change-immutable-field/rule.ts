import {
  defineRule,
  groupBy,
  idText,
  immutableChange,
  listed,
  placeKey,
  placeOf,
  valueAt,
} from "../../src/api/index.js";
import { reportHazards } from "../common/value-hazards.js";

export default defineRule({
  id: "change-immutable-field",
  severity: "warning",
  summary: "The change edits a field that cannot be changed, so the apply is refused.",
  scope: "change",
  *check({ plan }) {
    const recreated = new Set(
      plan.changes.filter(({ action }) => action === "delete" || action === "replace").map(({ before }) => before),
    );
    const refused = plan.updates.flatMap(({ before, after }) => {
      // A Job that cleans up after itself is created anew, not updated.
      const isGone = recreated.has(before) || valueAt(before.manifest, "spec", "ttlSecondsAfterFinished") !== undefined;
      const field = isGone ? undefined : immutableChange(before.manifest, after.manifest);
      return field ? [{ after, field, at: placeOf(after, ...field) }] : [];
    });
    for (const group of groupBy(refused, ({ at }) => placeKey(at)).values()) {
      const [{ after, field, at }] = group;
      const names = listed(group.map((update) => idText(update.after.id)));
      const name = field.slice(0, field[0] === "spec" ? 2 : 1).join(".");
      yield {
        message: `${name} of ${names} cannot be changed. The API server refuses the update, and ${after.owner.name} keeps failing until that is resolved.`,
        label: "immutable",
        remedy: plan.head.holdsData(after)
          ? "Restore the field. To change it, add an object under a new name, copy the data, and then remove the old one."
          : "Restore the field, give the object a new name, or delete the live object by hand once this is merged.",
        at,
        related: [{ at: placeOf(after), label: `${idText(after.id)} is declared here` }].filter(
          (related) => related.at.file !== at.file,
        ),
        subjects: group.map((update) => update.after),
      };
    }
    yield* reportHazards(plan, "immutable", {
      consequence: "If it has made a claim from that, the API server refuses the update, and each upgrade fails.",
      label: "a claim cannot be changed so",
      remedy: "Restore the value. To change it, make a second claim, copy the data, and point the chart at that.",
    });
  },
});
