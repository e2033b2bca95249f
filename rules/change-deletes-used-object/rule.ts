import {
  type AppliedObject,
  type Change,
  configNeededBy,
  defineRule,
  idText,
  isWorkload,
  listed,
  type Place,
  type Plan,
  placeOf,
  productionOf,
  remember,
} from "../../src/api/index.js";
import { byNumber, explanationOf, namesOf, predictionOf } from "../common/phrases.js";
import { reportCauses } from "../common/report.js";

interface Use {
  readonly workload: AppliedObject;
  readonly at: Place;
}

/** The head's workloads that need a deleted Secret or ConfigMap, unless something else makes it. */
function usesOf({ head, changes }: Plan, { action, id, cluster, after }: Change): Use[] {
  if (action !== "delete" || after || id.group !== "" || (id.kind !== "Secret" && id.kind !== "ConfigMap")) return [];
  const target = head.clusters.get(cluster);
  // That an operator may make it is not enough: a ServiceMonitor mostly has the name of the workload's Secret too.
  if (!target || productionOf(target, id) === "known") return [];
  const neighbours = target.inNamespace(id.namespace);
  const isIt = ({ kind, name }: { kind: string; name: string }): boolean => kind === id.kind && name === id.name;
  if (neighbours.some((object) => isIt(object.id))) return [];
  const goes = ({ key }: AppliedObject): boolean =>
    changes.some((change) => change.action === "delete" && change.cluster === cluster && change.before?.key === key);
  return neighbours.filter(isWorkload).flatMap((workload) => {
    const need = configNeededBy(workload.manifest).find(isIt);
    return need && !goes(workload) ? [{ workload, at: placeOf(workload, ...need.path) }] : [];
  });
}

export default defineRule({
  id: "change-deletes-used-object",
  severity: "warning",
  summary: "The change deletes a Secret or a ConfigMap that a workload still needs.",
  scope: "change",
  *check({ plan }) {
    const known = new Map<Change, Use[]>();
    const uses = (change: Change): Use[] => remember(known, change, () => usesOf(plan, change));
    yield* reportCauses(
      plan,
      (change) => uses(change).length > 0,
      ({ hits, lead }) => {
        const users = new Set(hits.flatMap(uses).map(({ workload }) => idText(workload.id)));
        const it = byNumber(hits, "it", "them");
        return {
          message: `${namesOf(hits)} ${predictionOf(lead)}, but ${listed(users)} still ${users.size === 1 ? "needs" : "need"} ${it}, and will fail at the next start or upgrade. ${explanationOf(lead)}`,
          label: "deletes what is still in use",
          remedy: `Keep ${it}, or take the reference out in the same change. If something outside git is to supply ${it}, use a new name: this one is deleted whoever has written to it since.`,
          related: uses(lead)
            .slice(0, 1)
            .map(({ workload, at }) => ({ at, label: `${idText(workload.id)} needs it` })),
        };
      },
    );
  },
});
