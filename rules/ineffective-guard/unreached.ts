import { type AppliedObject, type Manifest, type Place, placeOf, type Update, valueAt } from "../../src/api/index.js";
import type { IneffectiveGuard } from "./guard.js";
import { placeOfGuard } from "./markers.js";

/** A guard that this change adds to an object that its owner does not update. */
export function skippedGuard({ before, after }: Update): IneffectiveGuard[] {
  const skip = after.owner.policy.skips?.(after.manifest);
  const at = skip && !placeOfGuard(before) ? placeOfGuard(after) : undefined;
  if (!at) return [];
  const remedy = `Take \`${skip}\` off until the guard has synced, or annotate the live object by hand.`;
  return [{ subject: after, at, problem: `Under \`${skip}\` this guard never reaches the cluster`, remedy }];
}

/** The fields by which a Flux Kustomization spares its objects. */
const SETTINGS = [
  { path: ["spec", "deletionPolicy"], value: "Orphan" },
  { path: ["spec", "prune"], value: false },
];

/** A guard that the spec of the object's owner takes off again, by a patch or by common metadata. */
export function* overriddenGuards(subject: AppliedObject): Iterable<IneffectiveGuard> {
  const { manifest, origin, owner } = subject;
  const annotation = owner.policy.advice.guard?.annotation ?? "";
  for (let edit = origin.edit; edit; edit = edit.previous) {
    // An overlay that overrides its base does so on purpose, and in plain sight.
    if (!isInSpec(edit.place)) continue;
    const written = { manifest: edit.before, origin: { ...origin, edit: edit.previous } };
    const isLost = (has: (form: Manifest) => boolean): boolean =>
      has(written.manifest) && !has(edit.after) && !has(manifest);
    const settings = subject.id.kind === "Kustomization" ? SETTINGS : [];
    const path = isLost((form) => owner.policy.guard(form, "prune") === "keep")
      ? ["metadata", "annotations", annotation]
      : settings.find(({ path, value }) => isLost((form) => valueAt(form, ...path) === value))?.path;
    if (!path) continue;
    yield {
      subject,
      at: placeOf(written, ...path),
      problem: `This guard is overridden by ${owner.name}`,
      remedy: "Exempt the object there, as by a `labelSelector` in the target of a patch, and let that sync first.",
      related: [{ at: edit.place, label: "overrides it" }],
    };
  }
}

function isInSpec({ path }: Place): boolean {
  return path?.[0] === "spec";
}
