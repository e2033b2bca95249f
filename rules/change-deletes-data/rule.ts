import { defineRule } from "../../src/api/index.js";
import { isDestroyed } from "../common/losses.js";
import { agree, fateOf, namesOf, stepsToKeep, storyOf } from "../common/phrases.js";
import { reportCauses } from "../common/report.js";

export default defineRule({
  id: "change-deletes-data",
  severity: "error",
  summary: "The change deletes a volume, a database or another object that holds data.",
  scope: "change",
  check: ({ plan }) =>
    reportCauses(
      plan,
      (change) => isDestroyed(change) && change.holdsData,
      ({ hits, lead }) => ({
        message: `${namesOf(hits)} ${fateOf(lead)} with ${agree(hits, "its", "their")} data${lead.after ? `, and ${agree(hits, "comes", "come")} back empty` : ""}. ${storyOf(lead)}`,
        label: "loses data",
        remedy:
          lead.route === "force"
            ? `Take force off ${namesOf(hits)} in a merge of its own, and off the live object too. To change what cannot be changed in place, add a second object, copy the data, and then remove the first.`
            : `To keep the data:\n${stepsToKeep(hits, lead)}`,
      }),
    ),
});
