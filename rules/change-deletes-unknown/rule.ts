import { defineRule } from "../../src/api/index.js";
import { explanationOf, namesOf, predictionOf } from "../common/phrases.js";
import { reportCauses } from "../common/report.js";

export default defineRule({
  id: "change-deletes-unknown",
  severity: "warning",
  summary: "The change removes or renames a remote base, a chart or another unknown, whose objects are then deleted.",
  scope: "change",
  check: ({ plan }) =>
    reportCauses(
      plan,
      ({ unknown }) => unknown !== undefined,
      ({ hits, lead }) => ({
        message: `All that came from ${namesOf(hits)} ${predictionOf(lead)}, and the repository does not show what that is. ${explanationOf(lead)}`,
        label: "removes objects that cannot be seen",
        remedy: `Before merging, look on the cluster at what ${lead.owner.name} holds, and guard any Namespace, CRD or claim that must stay.`,
      }),
    ),
});
