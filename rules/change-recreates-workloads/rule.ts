import { defineRule } from "../../src/api/index.js";
import { stopsWorkload } from "../common/losses.js";
import { byNumber, explanationOf, namesOf, predictionOf } from "../common/phrases.js";
import { reportCauses } from "../common/report.js";

export default defineRule({
  id: "change-recreates-workloads",
  severity: "error",
  summary: "Workloads that the change keeps are deleted on the way, by a rename or a move between owners.",
  scope: "change",
  check: ({ plan }) =>
    reportCauses(
      plan,
      (change) => stopsWorkload(change) && change.after !== undefined,
      ({ hits, lead, steps }) => ({
        message: `${namesOf(hits)} ${predictionOf(lead)} and created anew, although the change keeps ${byNumber(hits, "it", "them")}. ${explanationOf(lead)}`,
        label: "an outage on the way",
        remedy: `Move in stages:\n${steps()}`,
      }),
    ),
});
