import { defineRule, groupBy, idText, type KeyPath, listed, placeKey, placeOf } from "../../src/api/index.js";
import { templateOf } from "../common/charts.js";
import { pendingDeletions } from "../common/phrases.js";
import { reportHazards } from "../common/value-hazards.js";

function nameOf(field: KeyPath): string {
  return field.slice(0, field[0] === "spec" ? 2 : 1).join(".");
}

export default defineRule({
  id: "change-immutable-field",
  severity: "warning",
  summary: "The change edits a field that cannot be changed, so the apply is refused.",
  scope: "change",
  *check({ plan }) {
    const recreated = new Set(
      plan.changes.filter(({ action }) => action === "delete" || action === "replace").map(({ before }) => before),
    );
    const refused = plan.updates.flatMap(({ before, after, refusal }) =>
      refusal?.certain && !recreated.has(before) ? [{ after, field: refusal.path, at: refusal.place }] : [],
    );
    for (const group of groupBy(refused, ({ at }) => placeKey(at)).values()) {
      const [{ after, field, at }] = group;
      const objects = group.map((update) => update.after);
      const alike = group.filter((update) => nameOf(update.field) === nameOf(field));
      const names = listed(alike.map((update) => idText(update.after.id)));
      const owners = objects.map(({ owner }) => owner);
      const declaration = { at: placeOf(after), label: `${idText(after.id)} is declared here` };
      yield {
        message: `${nameOf(field)} of ${names} cannot be changed. The API server refuses the update, and ${after.owner.name} keeps failing until that is resolved.${pendingDeletions(plan, owners, "refused-update")}`,
        label: "immutable",
        remedy: plan.head.holdsData(after)
          ? "Restore the field. To change it, add an object under a new name, copy the data, and then remove the old one."
          : "Restore the field, give the object a new name, or delete the live object by hand once this is merged.",
        at,
        related: after.origin.chart ? templateOf(after) : [declaration].filter((it) => it.at.file !== at.file),
        subjects: objects,
      };
    }
    yield* reportHazards(plan, "immutable", {
      consequence: "If it has made a claim from that, the API server refuses the update, and each upgrade fails.",
      label: "a claim cannot be changed so",
      remedy: "Restore the value. To change it, make a second claim, copy the data, and point the chart at that.",
    });
  },
});
