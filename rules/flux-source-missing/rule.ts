import {
  type AppliedObject,
  absenceOf,
  defineRule,
  groupBy,
  idText,
  type ObjectId,
  type Plan,
  placeOf,
  productionOf,
  type Report,
  type RequiredObject,
  requiredObjects,
  SOURCE_FIELDS,
  specProblems,
  type Tree,
} from "../../src/api/index.js";
import { wasHiddenByFailure } from "../common/references.js";
import { isInTemplate } from "../common/templates.js";

export default defineRule({
  id: "flux-source-missing",
  severity: "error",
  summary: "A sourceRef, a chartRef or a required valuesFrom names nothing on the cluster.",
  *check({ graph, plan }) {
    for (const cluster of graph.clusters.values()) {
      if (!cluster.owners.some(({ engine }) => engine === "flux")) continue;
      for (const object of Object.keys(SOURCE_FIELDS).flatMap((kind) => cluster.ofKind(kind))) {
        // One that the cluster refuses has a finding of its own.
        if (!object.id.group.endsWith(".toolkit.fluxcd.io") || specProblems(object).some((it) => it.certain)) continue;
        const required = object.id.namespace ? requiredObjects(object.manifest, object.id.namespace) : [];
        // A release may take several keys from one Secret.
        for (const [first] of groupBy(required, ({ id }) => idText(id)).values()) {
          yield* missing(graph.tree, plan, object, first);
        }
      }
    }
  },
});

function* missing(
  tree: Tree,
  plan: Plan | undefined,
  object: AppliedObject,
  { id, path }: RequiredObject,
): Iterable<Report> {
  const { cluster } = object.owner;
  const absence = absenceOf(cluster, id);
  const isValues = path[1] === "valuesFrom";
  if (!absence || (isValues && productionOf(cluster, id))) return;
  const mayBeByHand = isValues || (!absence.meant && isInTemplate(tree, id));
  const outcome = mayBeByHand ? "Unless it is made by hand, Flux" : "Flux";
  yield {
    severity: mayBeByHand ? "warning" : undefined,
    message: `${idText(object.id)} needs ${idText(id)}, which nothing applies. ${outcome} retries for ever, and no change to it reaches the cluster.`,
    remedy: remedy(id, absence.meant, isValues),
    at: placeOf(object, ...path, "name"),
    label: `no such ${id.kind}`,
    subjects: [object],
    key: idText(id),
    existing: wasHiddenByFailure(plan, cluster, object.id, id),
  };
}

function remedy(id: ObjectId, meant: ObjectId | undefined, isValues: boolean): string {
  if (meant && meant.name !== id.name) return `Did you mean ${meant.name}?`;
  if (meant && meant.kind !== id.kind) return `Did you mean the ${meant.kind} of that name?`;
  if (isValues) return `Add ${idText(id)}, or mark the entry optional. Flux looks only in the release's own namespace.`;
  return meant
    ? `Set namespace: ${meant.namespace} on the reference. It defaults to the namespace of the object that has it.`
    : `Add ${idText(id)} to this cluster, or name a source that is there.`;
}
