import { type Change, defineRule } from "../../src/api/index.js";
import { byNumber, namesOf } from "../common/phrases.js";
import { reportCauses } from "../common/report.js";

/** A generator makes a new object for each new content, which is routine. */
function isRotatedOut({ id, before }: Change): boolean {
  return before?.origin.generator !== undefined && /-[a-z0-9]{10}$/.test(id.name);
}

export default defineRule({
  id: "change-orphans-objects",
  severity: "info",
  summary: "Objects leave git but stay on the cluster.",
  scope: "change",
  check: ({ plan }) =>
    reportCauses(
      plan,
      (change) => change.action === "orphan" && !isRotatedOut(change),
      ({ hits, lead }) => ({
        message: `${namesOf(hits)} ${byNumber(hits, "leaves git but stays", "leave git but stay")} on the cluster: ${lead.owner.name} does not delete ${byNumber(hits, "it", "them")}.`,
        label: "left on the cluster",
        remedy: `If ${byNumber(hits, "it is", "they are")} not needed any more, delete ${byNumber(hits, "it", "them")} by hand after the merge.`,
      }),
    ),
});
