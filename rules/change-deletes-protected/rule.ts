import { defineRule } from "../../src/api/index.js";
import { byNumber, explanationOf, namesOf, predictionOf } from "../common/phrases.js";
import { remedyToKeep } from "../common/reinstalls.js";
import { reportCauses } from "../common/report.js";

export default defineRule({
  id: "change-deletes-protected",
  severity: "error",
  summary: "The change deletes an object that the config protects, or may.",
  scope: "change",
  check: ({ plan }) =>
    reportCauses(
      plan,
      ({ isProtected }) => isProtected === true,
      ({ hits, lead, steps }) => ({
        message: `${namesOf(hits)} ${predictionOf(lead)}. ${explanationOf(lead)}`,
        label: "deletes what is protected",
        remedy: remedyToKeep(byNumber(hits, "it", "them"), lead, steps),
      }),
    ),
});
