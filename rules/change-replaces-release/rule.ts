import { defineRule } from "../../src/api/index.js";
import { hidesClaims, reinstalls } from "../common/losses.js";
import { namesOf, predictionOf } from "../common/phrases.js";
import { reinstallReason, reinstallRemedy } from "../common/reinstalls.js";
import { reportCauses } from "../common/report.js";

export default defineRule({
  id: "change-replaces-release",
  severity: "error",
  summary: "The change uninstalls a Helm release that it keeps, and installs it anew.",
  scope: "change",
  check: ({ plan }) =>
    reportCauses(plan, reinstalls, ({ hits, lead, steps }) => ({
      message: `${namesOf(hits)} ${predictionOf(lead, "uninstalled and installed anew")}: ${reinstallReason(lead)}. The uninstall deletes all that the chart made${hidesClaims(plan, lead) ? ", its claims included" : ""}.`,
      label: "a new release to Helm",
      remedy: reinstallRemedy(lead, steps),
    })),
});
