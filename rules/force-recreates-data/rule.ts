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
        return [{ object, force, at: placeOf(force.on === "owner" ? resource : object, ...force.path) }];
      });
    for (const group of groupBy(forced, ({ at }) => placeKey(at)).values()) {
      const { object, force, at } = group[0];
      const objects = group.map((entry) => entry.object);
      const when =
        force.when === "every-sync" ? "on every sync" : "whenever the API server refuses an update, even for a typo";
      yield {
        message:
          `\`${force.setting}\` lets ${listed(objects.map(({ owner }) => owner.name))} delete and recreate ` +
          `${listed(objects.map(({ id }) => idText(id)))} ${when}. The data is lost, and no prune guard prevents it.`,
        remedy: remedyFor(force),
        at,
        label: "deletes, then creates anew",
        related: force.on === "owner" ? [{ at: placeOf(object), label: "holds data" }] : [],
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
