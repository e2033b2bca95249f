import { defineRule, groupBy, idText, listed } from "../../src/api/index.js";
import { unseenChartFaults } from "./chart-values.js";
import { isMarked, markerFaults } from "./markers.js";
import { routeFaults } from "./routes.js";
import { settingFaults } from "./settings.js";
import { overriddenGuards, skippedGuard } from "./unreached.js";

export default defineRule({
  id: "ineffective-guard",
  severity: "warning",
  summary: "A guard against deletion does nothing, or does not cover the way in which the object would go.",
  *check({ graph, plan }) {
    const faults = graph.owners.flatMap((owner) => [
      ...settingFaults(owner),
      ...unseenChartFaults(owner),
      ...owner.objects
        .filter(isMarked)
        .flatMap((object) => [...markerFaults(object), ...routeFaults(graph, object)].slice(0, 1)),
      ...owner.objects.filter(({ origin }) => origin.edit).flatMap((object) => [...overriddenGuards(object)]),
    ]);
    faults.push(...(plan?.updates.flatMap(skippedGuard) ?? []));
    // A file of CRDs repeats one marker many times.
    for (const group of groupBy(faults, ({ at, problem }) => `${at.file}\n${problem}`).values()) {
      const { at, problem, remedy, related } = group[0];
      const subjects = group.map(({ subject }) => subject);
      yield {
        message: `${problem}, so it does not protect ${listed(group.map(({ subject, protects }) => protects ?? idText(subject.id)))}.`,
        remedy,
        at,
        label: "does not protect",
        related,
        subjects,
      };
    }
  },
});
