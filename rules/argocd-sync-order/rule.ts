import {
  type AppliedObject,
  argocdDetails,
  configMadeBy,
  configNeededBy,
  defineRule,
  groupBy,
  idText,
  isEarlierStep,
  listAt,
  type Manifest,
  type NeededConfig,
  type Owner,
  placeOf,
  podTemplatePath,
  type Report,
  remember,
  type SyncStep,
  stringAt,
  syncStepOf,
} from "../../src/api/index.js";

export default defineRule({
  id: "argocd-sync-order",
  severity: "warning",
  summary: "A hook or a workload needs an object that its Application applies only in a later phase or wave.",
  *check({ graph }) {
    // Many Applications share their manifests.
    const steps = new Map<Manifest, SyncStep | undefined>();
    const stepOf = ({ manifest }: AppliedObject): SyncStep | undefined =>
      remember(steps, manifest, () => syncStepOf(manifest));
    for (const owner of graph.owners) {
      const [first] = owner.objects;
      if (first && argocdDetails(owner) && owner.objects.some((object) => stepOf(object) !== stepOf(first)))
        yield* lateObjects(owner, stepOf);
    }
  },
});

function* lateObjects(owner: Owner, stepOf: (object: AppliedObject) => SyncStep | undefined): Iterable<Report> {
  // A sync does not wait for the pods of a CronJob.
  const workloads = owner.objects.filter(({ id, manifest }) => id.kind !== "CronJob" && podTemplatePath(manifest));
  if (workloads.length === 0) return;
  const offers = owner.objects.flatMap((object) =>
    [object.id, ...configMadeBy(object.manifest)].map((it) => ({ object, key: keyOf(it, object) })),
  );
  const suppliers = groupBy(offers, ({ key }) => key);
  for (const workload of workloads) {
    const step = stepOf(workload);
    for (const need of step ? neededBy(workload.manifest) : []) {
      const all = suppliers.get(keyOf(need, workload))?.map(({ object }) => object) ?? [];
      const [supplier] = all;
      const later = supplier && stepOf(supplier);
      if (!step || !later || !all.every((it) => isEarlierStep(step, stepOf(it) ?? step))) continue;
      if ((owner.cluster.objects.get(supplier.key)?.length ?? 0) > 1) continue;
      yield {
        message: `${idText(workload.id)} is applied in ${nameOf(step)} and needs ${idText(supplier.id)}, which comes only in ${nameOf(later)}. Where that does not exist yet, its pods never start and the sync of ${owner.name} never gets that far.`,
        remedy: `Give ${idText(supplier.id)} the same phase and an earlier wave, or move ${workload.id.name} to a later one.`,
        at: placeOf(workload, ...need.path),
        label: "not there yet",
        related: [{ at: placeOf(supplier), label: `applied in ${nameOf(later)}` }],
        subjects: [workload],
      };
      break;
    }
  }
}

function keyOf({ kind, name }: { kind: string; name: string }, { id }: AppliedObject): string {
  return `${kind}/${id.namespace}/${name}`;
}

/** Kubernetes makes the ServiceAccount `default` itself. */
function neededBy(manifest: Manifest): NeededConfig[] {
  const pod = [...(podTemplatePath(manifest) ?? []), "spec"];
  const claims = listAt(manifest, ...pod, "volumes").map((_, index) => ({
    kind: "PersistentVolumeClaim",
    path: [...pod, "volumes", index, "persistentVolumeClaim", "claimName"],
  }));
  const others = [{ kind: "ServiceAccount", path: [...pod, "serviceAccountName"] }, ...claims].flatMap((need) => {
    const name = stringAt(manifest, ...need.path);
    return name && name !== "default" ? [{ ...need, name }] : [];
  });
  return [...others, ...configNeededBy(manifest)];
}

function nameOf({ phase, wave }: SyncStep): string {
  return wave === 0 ? `the ${phase} phase` : `wave ${wave} of the ${phase} phase`;
}
