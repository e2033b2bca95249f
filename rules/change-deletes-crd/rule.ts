import {
  defineRule,
  idText,
  isCrd,
  type KeyPath,
  placeOf,
  type Report,
  type Update,
  valueAt,
} from "../../src/api/index.js";
import { isDestroyed } from "../common/losses.js";
import { agree, fateOf, namesOf, stepsToKeep, storyOf } from "../common/phrases.js";
import { reportCauses } from "../common/report.js";

/** The values by which charts commonly template their CRDs. */
const SWITCHES: readonly KeyPath[] = [["installCRDs"], ["crds", "enabled"], ["crds", "install"], ["crds", "create"]];

function* switchedOff({ before, after, acknowledged }: Update): Iterable<Report> {
  if (!after.release || acknowledged) return;
  const old = valueAt(before.manifest, "spec", "values");
  const next = valueAt(after.manifest, "spec", "values");
  // One switch may have given way to another, and `keep` marks the CRDs for Helm to leave.
  if (SWITCHES.some((path) => valueAt(next, ...path) === true) || valueAt(old, "crds", "keep") === true) return;
  const wasOff = SWITCHES.some((path) => valueAt(old, ...path) === false);
  const path = SWITCHES.find((key) => valueAt(old, ...key) === true || (!wasOff && valueAt(next, ...key) === false));
  if (!path) return;
  const change =
    valueAt(next, ...path) === false ? "is turned off" : "falls back to the chart's default, which may be off";
  yield {
    severity: "warning",
    message: `${path.join(".")} of ${idText(after.id)} ${change}. If the chart templates its CRDs, Helm deletes them, and Kubernetes every instance.`,
    label: "the chart may drop its CRDs",
    remedy:
      "First see that the live CRDs carry the annotation `helm.sh/resource-policy: keep`, then merge this change.",
    at: placeOf(after, "spec", "values", ...path),
    subjects: [after],
    allowDelete: [idText(after.id)],
  };
}

export default defineRule({
  id: "change-deletes-crd",
  severity: "error",
  summary: "The change deletes a CustomResourceDefinition, with every instance.",
  scope: "change",
  *check({ plan }) {
    yield* reportCauses(
      plan,
      (change) => isDestroyed(change) && isCrd(change.id),
      ({ hits, lead }) => ({
        message: `${namesOf(hits)} ${fateOf(lead)} with every instance on the cluster. ${storyOf(lead)}`,
        label: `takes ${agree(hits, "a CRD", "CRDs")} away`,
        remedy: `To keep ${agree(hits, "it", "them")}:\n${stepsToKeep(hits, lead)}`,
      }),
    );
    for (const update of plan.updates) yield* switchedOff(update);
  },
});
