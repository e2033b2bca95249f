import { idOf, nameOf } from "../kubernetes/manifest.js";
import { claimsOf, deletesClaims, replicasOf } from "../kubernetes/stateful-set.js";
import { type AppliedObject, type Change, idKey, idText, placeOf, type Update } from "../model/index.js";
import { changeOf } from "./change.js";
import { ASSUMED, CERTAIN, weakest } from "./likelihood.js";
import { applyLikelihood } from "./old-spec.js";
import { declared, type Sides } from "./sides.js";

/** The claims of a StatefulSet's pods. Git has no manifest for them, unless someone made one ahead of the set. */
export function podClaims(set: AppliedObject): AppliedObject[] {
  const { origin, owner, assumed } = set;
  return claimsOf(set.manifest).map((manifest) => {
    const id = { ...idOf(manifest), namespace: set.id.namespace };
    const key = idKey(id);
    return owner.cluster.objects.get(key)?.[0] ?? { manifest, origin, assumed, id, key, owner, madeBy: set };
  });
}

/** What the garbage collector deletes along with a StatefulSet. */
export function dependentClaims(sides: Sides, parent: Change): Change[] {
  if (!parent.before || !deletesClaims(parent.before.manifest, "whenDeleted")) return [];
  const fields = { action: "delete", route: "dependent", place: parent.place, parent } as const;
  return podClaims(parent.before).map((claim) =>
    changeOf(claim, weakest(parent), { ...fields, after: declared(sides.after, claim) }),
  );
}

/** The claims of the pods that an update of their StatefulSet takes away. The policy that counts is the new one. */
export function scaledDownClaims(sides: Sides, { before, after, refusal }: Update): Change[] {
  const { manifest, owner } = after;
  if (!deletesClaims(manifest, "whenScaled") || owner.policy.skips?.(manifest) || refusal?.certain) return [];
  const kept = new Set(claimsOf(manifest).map(nameOf));
  const likelihood = weakest(applyLikelihood(sides, owner), replicasOf(manifest) === undefined ? ASSUMED : CERTAIN);
  const place = placeOf(after, "spec", replicasOf(before.manifest) === replicasOf(manifest) ? "ordinals" : "replicas");
  const reason = `${idText(after.id)} is scaled down under \`whenScaled: Delete\``;
  return podClaims(before)
    .filter(({ id }) => !kept.has(id.name))
    .map((claim) =>
      changeOf(claim, likelihood, {
        action: "delete",
        route: "scale",
        place,
        reason,
        after: declared(sides.after, claim),
      }),
    );
}
