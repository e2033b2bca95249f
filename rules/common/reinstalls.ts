import { type Change, idText } from "../../src/api/index.js";
import { rootCauseOf } from "./causes.js";
import { reinstalls } from "./losses.js";

const FIELDS = [
  ["name", "release name"],
  ["targetNamespace", "target namespace"],
  ["storageNamespace", "storage namespace"],
  ["chart", "chart"],
] as const;

/** Why a release is uninstalled and installed anew, as a clause. */
export function reinstallReason({ id, before, after, successor, refused }: Change): string {
  if (refused) {
    const field = refused.refusal?.path.slice(0, 2).join(".");
    return `${field} of ${idText(refused.after.id)} cannot be changed, and the release is set to be uninstalled if its upgrade fails`;
  }
  if (successor)
    return `${idText(id)} becomes ${idText(successor.id)}, and deleting the old one uninstalls its release`;
  const changes = FIELDS.flatMap(([field, words]) => {
    const [old, next] = [before?.release?.[field]?.value, after?.release?.[field]?.value];
    return old === next ? [] : [`${words} changes from ${old} to ${next}`];
  });
  return changes.length > 0 ? `its ${changes.join(", and its ")}` : "its chart has another name";
}

export function reinstallRemedy({ before, successor, refused }: Change, steps: () => string): string {
  if (refused)
    return "Restore the field, or take out the setting that reinstalls: `upgrade.remediation.strategy` in a HelmRelease, `updateStrategy` in a helmfile.";
  const release = before?.release;
  const pins = `releaseName: ${release?.name.value}, targetNamespace: ${release?.targetNamespace.value} and storageNamespace: ${release?.storageNamespace.value}`;
  if (!successor)
    return `Keep the chart's name, and the release as it is: ${pins}. If a reinstall is meant, back up the release's volumes first.`;
  return `To keep the release running, give ${idText(successor.id)} ${pins}. Then:\n${steps()}`;
}

/** `what` is the thing to keep, as in `the data`. What goes by a reinstall is best kept by not reinstalling. */
export function remedyToKeep(what: string, lead: Change, steps: () => string): string {
  const root = rootCauseOf(lead);
  return reinstalls(root) ? reinstallRemedy(root, steps) : `To keep ${what}:\n${steps()}`;
}
