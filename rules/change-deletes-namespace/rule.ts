import { defineRule, isNamespace } from "../../src/api/index.js";
import { isDestroyed } from "../common/losses.js";
import { byNumber, explanationOf, namesOf, predictionOf } from "../common/phrases.js";
import { reportCauses } from "../common/report.js";

export default defineRule({
  id: "change-deletes-namespace",
  severity: "error",
  summary: "The change deletes a Namespace, with all that is in it.",
  scope: "change",
  check: ({ plan }) =>
    reportCauses(
      plan,
      (change) => isDestroyed(change) && isNamespace(change.id),
      ({ hits, lead, steps }) => ({
        message: `${namesOf(hits)} ${predictionOf(lead)} with all that is in ${byNumber(hits, "it", "them")}, whoever put it there. ${explanationOf(lead)}`,
        label: `takes ${namesOf(hits, 1)} away`,
        remedy: `To keep ${byNumber(hits, "the Namespace", "the Namespaces")}:\n${steps()}`,
      }),
    ),
});
