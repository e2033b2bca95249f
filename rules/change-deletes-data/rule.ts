import { defineRule, listed, type Plan, type Report } from "../../src/api/index.js";
import { rootCauseOf } from "../common/causes.js";
import { isDestroyed, reinstalls } from "../common/losses.js";
import { byNumber, explanationOf, namesOf, predictionOf } from "../common/phrases.js";
import { remedyToKeep } from "../common/reinstalls.js";
import { type CauseMatch, reportCauses } from "../common/report.js";
import { reportHazards } from "../common/value-hazards.js";

const KEEP_CLAIM =
  "Back the volume up, or first see that the live claim is kept: by the annotation `helm.sh/resource-policy: keep` under Helm, or the sync options `Prune=false,Delete=false` under Argo CD.";

function remedyFor({ hits, lead, steps }: CauseMatch): string {
  const start = rootCauseOf(lead);
  if (start.route === "scale")
    return "Set `persistentVolumeClaimRetentionPolicy.whenScaled: Retain` to keep the claims.";
  if (start.route !== "force") return remedyToKeep("the data", lead, steps);
  return `Take force off ${namesOf(lead === start ? hits : [start])} in a merge of its own, and off the live object too. To change what cannot be changed in place, add a second object, copy the data, and then remove the first.`;
}

function seenLosses(plan: Plan): Iterable<Report> {
  return reportCauses(
    plan,
    (change) => isDestroyed(change) && change.holdsData,
    ({ hits, lead, steps }) => ({
      message: `${namesOf(hits)} ${predictionOf(lead)} with ${byNumber(hits, "its", "their")} data${lead.after ? `, and ${byNumber(hits, "comes", "come")} back empty` : ""}. ${explanationOf(lead)}`,
      label: "loses data",
      remedy: remedyFor({ hits, lead, steps }),
    }),
  );
}

/** Charts that go without having been rendered, and whose values ask for a volume. */
function removedCharts(plan: Plan): Report[] {
  const reports = reportCauses(
    plan,
    (change) => !!change.claimKeys?.length && !reinstalls(change),
    ({ hits, lead }) => ({
      message: `${namesOf(hits)} ${predictionOf(lead)}, and probably data too: the chart is not rendered, but its values ask for a volume under ${listed(hits.flatMap(({ claimKeys = [] }) => claimKeys))}. ${explanationOf(lead)}`,
      label: "may lose data",
      remedy: KEEP_CLAIM,
    }),
  );
  return Array.from(reports, (report) => ({ ...report, severity: "warning" }));
}

export default defineRule({
  id: "change-deletes-data",
  severity: "error",
  summary: "The change deletes a volume, a database or another object that holds data.",
  scope: "change",
  check({ plan }) {
    const seen = [...seenLosses(plan)];
    const causes = new Set(seen.map(({ cause }) => cause));
    const edits = reportHazards(plan, "data", {
      consequence: "Most charts then drop the claim that they made, and it is deleted with its data.",
      label: "the chart may drop its claim",
      remedy: KEEP_CLAIM,
    });
    return [...seen, ...removedCharts(plan).filter(({ cause }) => !causes.has(cause)), ...edits];
  },
});
