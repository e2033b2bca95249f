import { defineRule, groupBy, listed } from "../../src/api/index.js";
import { pendingDeletions } from "../common/phrases.js";

export default defineRule({
  id: "change-chart-not-released",
  severity: "warning",
  summary: "The change edits a chart in git but not its version, so Flux does not ship the edit.",
  scope: "change",
  *check({ plan }) {
    for (const group of groupBy(plan.unreleased, ({ version }) => version.place.file).values()) {
      const [{ owner, version, place }] = group;
      const owners = group.map((entry) => entry.owner);
      yield {
        message: `The chart ${owner.sources[0]?.directory} is edited, but its version stays ${version.value}. Under \`reconcileStrategy: ChartVersion\`, the edit reaches ${listed(owners.map(({ name }) => name))} only with the next version.${pendingDeletions(plan, owners, "chart-version")}`,
        label: "not shipped",
        remedy: "Raise `version` in Chart.yaml, or set `reconcileStrategy: Revision` beside the chart's `sourceRef`.",
        at: place,
        related: [{ at: version.place, label: "the version stays the same" }],
        subjects: owners,
      };
    }
  },
});
