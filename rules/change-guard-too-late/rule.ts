import { type Change, defineRule, type Graph, isNamespace } from "../../src/api/index.js";
import { byNumber, explanationOf, namesOf, predictionOf } from "../common/phrases.js";
import { reportCauses } from "../common/report.js";

function isLate(base: Graph, { lateGuard, id, holdsData, before, route }: Change): boolean {
  const isOwner = before !== undefined && !before.release && base.ownerFor(before) !== undefined;
  return lateGuard && (holdsData || isNamespace(id) || isOwner || route === "owner");
}

export default defineRule({
  id: "change-guard-too-late",
  severity: "error",
  summary: "A guard arrives in the same change as the removal that it was to protect against.",
  scope: "change",
  check: ({ plan }) =>
    reportCauses(
      plan,
      (change) => isLate(plan.base, change),
      ({ hits, lead, steps }) => ({
        message: `${namesOf(hits)} ${predictionOf(lead)} in spite of the guard, on ${byNumber(hits, "it or its owner", "them or their owner")}, that arrives in this same change: only a guard that is already on the cluster counts. ${explanationOf(lead)}`,
        label: "removed before the guard is live",
        remedy: `Split the change in two:\n${steps()}`,
      }),
    ),
});
