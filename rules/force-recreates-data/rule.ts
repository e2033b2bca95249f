import {
  type AppliedObject,
  defineRule,
  type Force,
  groupBy,
  idText,
  listed,
  placeKey,
  placeOf,
} from "../../src/api/index.js";
import { requestedAt, templateOf } from "../common/charts.js";

const IN_CHART = "Give the chart a claim of your own, or take the setting off with a patch.";

export default defineRule({
  id: "force-recreates-data",
  severity: "error",
  summary: "A force or hook setting lets the controller delete and recreate an object that holds data.",
  *check({ graph }) {
    const forced = graph.objects
      .filter((object) => graph.holdsData(object))
      .flatMap((object) => {
        const { policy, resource } = object.owner;
        const force = policy.force(object.manifest);
        if (!force || !isStanding(object, force)) return [];
        const at = placeOf(force.on === "owner" ? resource : object, ...force.path);
        const isInChart = !!object.origin.chart && force.on === "object" && at.file === object.origin.place.file;
        return [{ object, force, at: isInChart ? requestedAt(object) : at, isInChart }];
      });
    for (const group of groupBy(forced, ({ at }) => placeKey(at)).values()) {
      const { object, force, at, isInChart } = group[0];
      const objects = group.map((entry) => entry.object);
      const when =
        force.when === "every-sync" ? "on every sync" : "whenever the API server refuses an update, even for a typo";
      yield {
        // What a chart sets on its own objects is not the author's doing.
        severity: isInChart ? "warning" : "error",
        message:
          `\`${force.setting}\` lets ${listed(objects.map(({ owner }) => owner.name))} delete and recreate ` +
          `${listed(objects.map(({ id }) => idText(id)))} ${when}. The data is lost, and no prune guard prevents it.`,
        remedy: isInChart ? IN_CHART : remedyFor(force),
        at,
        label: "deletes, then creates anew",
        related: force.on === "owner" ? [{ at: placeOf(object), label: "holds data" }] : templateOf(object),
        subjects: objects,
      };
    }
  },
});

/** Argo CD's `Force=true` alone acts only on an edit of that one object, where the plan shows it. */
function isStanding({ owner }: AppliedObject, { when }: Force): boolean {
  return when === "every-sync" || owner.engine !== "argocd";
}

function remedyFor({ when, on }: Force): string {
  if (when === "every-sync") {
    return (
      "1. Back the data up, and remove the setting from the live object by hand: the controller reads it there too.\n" +
      "2. Remove it in git before any other change is merged."
    );
  }
  return on === "owner"
    ? "Remove it, and set force only on the objects that need it, such as Jobs."
    : "Remove it. To change an immutable field, migrate the data to a new object.";
}
