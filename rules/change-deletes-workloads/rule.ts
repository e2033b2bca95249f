import { defineRule } from "../../src/api/index.js";
import { stopsWorkload } from "../common/losses.js";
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
      (change) => stopsWorkload(change) && !change.after,
      ({ hits, lead, steps }) => ({
        message: `${namesOf(hits)} ${predictionOf(lead)}${hits.some(({ before }) => before?.release) ? ", and an uninstall takes the chart's claims along" : ""}. ${explanationOf(lead)}`,
        label: `removes ${namesOf(hits, 1)}`,
        remedy:
          lead.route === "uninstall"
            ? "To stop managing a release and leave it running, remove its entry instead."
            : `To leave ${byNumber(hits, "it", "them")} running:\n${steps()}`,
      }),
    ),
});
