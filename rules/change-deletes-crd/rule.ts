import { defineRule, isCrd } from "../../src/api/index.js";
import { isDestroyed } from "../common/losses.js";
import { byNumber, explanationOf, namesOf, predictionOf } from "../common/phrases.js";
import { remedyToKeep } from "../common/reinstalls.js";
import { reportCauses } from "../common/report.js";
import { reportHazards } from "../common/value-hazards.js";

export default defineRule({
  id: "change-deletes-crd",
  severity: "error",
  summary: "The change deletes a CustomResourceDefinition, with every instance.",
  scope: "change",
  *check({ plan }) {
    yield* reportCauses(
      plan,
      (change) => isDestroyed(change) && isCrd(change.id),
      ({ hits, lead, steps }) => ({
        message: `${namesOf(hits)} ${predictionOf(lead)} with every instance on the cluster. ${explanationOf(lead)}`,
        label: `takes ${byNumber(hits, "a CRD", "CRDs")} away`,
        remedy: remedyToKeep(byNumber(hits, "it", "them"), lead, steps),
      }),
    );
    yield* reportHazards(plan, "crd", {
      consequence: "If it templates its CRDs, they can be deleted, and every instance with them.",
      label: "the chart may drop its CRDs",
      remedy:
        "First see that the live CRDs are kept: by the annotation `helm.sh/resource-policy: keep` under Helm, or the sync option `Prune=false` under Argo CD. Then merge this change.",
    });
  },
});
