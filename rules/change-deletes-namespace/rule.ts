import { defineRule, isNamespace } from "../../src/api/index.js";
import { isDestroyed } from "../common/losses.js";
import { agree, fateOf, namesOf, stepsToKeep, storyOf } from "../common/phrases.js";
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
      ({ hits, lead }) => ({
        message: `${namesOf(hits)} ${fateOf(lead)} with all that is in ${agree(hits, "it", "them")}, whoever put it there. ${storyOf(lead)}`,
        label: `takes ${namesOf(hits, 1)} away`,
        remedy: `To keep ${agree(hits, "the Namespace", "the Namespaces")}:\n${stepsToKeep(hits, lead)}`,
      }),
    ),
});
