import { type Change, defineRule, idText } from "../../src/api/index.js";
import { reinstalls } from "../common/losses.js";
import { namesOf, predictionOf } from "../common/phrases.js";
import { type CauseMatch, reportCauses } from "../common/report.js";

const FIELDS = [
  ["name", "release name"],
  ["targetNamespace", "target namespace"],
  ["storageNamespace", "storage namespace"],
  ["chart", "chart"],
] as const;

function reasonOf({ id, before, after, successor }: Change): string {
  if (successor)
    return `${idText(id)} becomes ${idText(successor.id)}, and deleting the old one uninstalls its release`;
  const changes = FIELDS.flatMap(([field, words]) => {
    const [old, next] = [before?.release?.[field]?.value, after?.release?.[field]?.value];
    return old === next ? [] : [`${words} changes from ${old} to ${next}`];
  });
  return `its ${changes.join(", and its ")}`;
}

function remedyFor({ lead: { before, successor }, steps }: CauseMatch): string {
  const release = before?.release;
  const pins = `releaseName: ${release?.name.value}, targetNamespace: ${release?.targetNamespace.value} and storageNamespace: ${release?.storageNamespace.value}`;
  if (!successor)
    return `Keep the chart's name, and the release as it is: ${pins}. If a reinstall is meant, back up the release's volumes first.`;
  return `To keep the release running, give ${idText(successor.id)} ${pins}. Then:\n${steps()}`;
}

export default defineRule({
  id: "change-replaces-release",
  severity: "error",
  summary: "The change uninstalls a Helm release that it keeps, and installs it anew.",
  scope: "change",
  check: ({ plan }) =>
    reportCauses(plan, reinstalls, ({ hits, lead, steps }) => ({
      message: `${namesOf(hits)} ${predictionOf(lead, "uninstalled and installed anew")}: ${reasonOf(lead)}. The uninstall deletes all that the chart made, its claims included.`,
      label: "a new release to Helm",
      remedy: remedyFor({ hits, lead, steps }),
    })),
});
