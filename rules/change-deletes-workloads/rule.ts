import { defineRule } from "../../src/api/index.js";
import { rootCauseOf } from "../common/causes.js";
import { hidesClaims, stopsWorkload } from "../common/losses.js";
import { byNumber, explanationOf, namesOf, predictionOf } from "../common/phrases.js";
import { reportCauses } from "../common/report.js";

export default defineRule({
  id: "change-deletes-workloads",
  severity: "warning",
  summary: "Workloads or Helm releases that leave git are deleted.",
  scope: "change",
  check: ({ plan }) =>
    reportCauses(
      plan,
      // The finding on what holds up an upgrade lists what is pending.
      (change) => stopsWorkload(change) && !change.after && !rootCauseOf(change).pending,
      ({ hits, lead, steps }) => ({
        message: `${namesOf(hits)} ${predictionOf(lead)}${hits.some((hit) => hidesClaims(plan, hit)) ? ", and an uninstall takes the chart's claims along" : ""}. ${explanationOf(lead)}`,
        label: `removes ${namesOf(hits, 1)}`,
        remedy:
          lead.route === "uninstall"
            ? "To stop managing a release and leave it running, remove its entry instead."
            : `To leave ${byNumber(hits, "it", "them")} running:\n${steps()}`,
      }),
    ),
});
