import {
  type AppliedObject,
  type Cluster,
  defineRule,
  failsToBuild,
  fluxDependencies,
  groupBy,
  hidesObjects,
  idKey,
  idText,
  isRelease,
  isRootedHere,
  isUnresolved,
  nearMiss,
  type ObjectId,
  type Owner,
  type Plan,
  type Report,
  type Tree,
} from "../../src/api/index.js";
import { wasHiddenByFailure } from "../common/references.js";
import { isInTemplate } from "../common/templates.js";

export default defineRule({
  id: "flux-dependency-missing",
  severity: "error",
  summary: "dependsOn names a Kustomization or a HelmRelease that is not on the cluster.",
  *check({ graph, plan }) {
    const owners = graph.owners.filter(({ engine, id }) => engine === "flux" && id.kind === "Kustomization");
    for (const [cluster, kustomizations] of groupBy(owners, (owner) => owner.home)) {
      // A root outside the repository may apply anything.
      if (!kustomizations.some(({ root }) => root && root.kind !== "fallback")) continue;
      yield* missing(graph.tree, plan, cluster, kustomizations);
      yield* missing(
        graph.tree,
        plan,
        cluster,
        cluster.ofKind("HelmRelease").filter(({ release }) => release),
      );
    }
  },
});

/** A dependency is always of the dependent's own kind, so `peers` are both who asks and what there is. */
function* missing(
  tree: Tree,
  plan: Plan | undefined,
  cluster: Cluster,
  peers: readonly (Owner | AppliedObject)[],
): Iterable<Report> {
  const ids = peers.map(({ id }) => id);
  const present = new Set(ids.map(idKey));
  const hidesSome = !isRootedHere(cluster) || ids.some(isUnresolved) || cluster.owners.some(maySupply);
  for (const peer of peers) {
    for (const { id, place } of fluxDependencies("resource" in peer ? peer.resource : peer)) {
      // An object with no namespace has a finding of its own.
      if (present.has(idKey(id)) || isUnresolved(id) || !id.namespace || present.has(idKey({ ...id, namespace: "" })))
        continue;
      const meant = similar(
        id,
        ids.filter((other) => other !== peer.id),
      );
      if (hidesSome && !meant) continue;
      const isPartlySeen = hidesSome || isInTemplate(tree, id);
      yield {
        severity: isPartlySeen ? "warning" : "error",
        message: isPartlySeen
          ? `${idText(peer.id)} depends on ${idText(id)}, which is not in what can be seen of the cluster. Unless something else supplies it, Flux waits for ever and applies nothing.`
          : `${idText(peer.id)} depends on ${idText(id)}, which nothing applies. Flux waits for it for ever and applies nothing.`,
        remedy: remedy(id, meant),
        at: place,
        label: `no such ${id.kind}`,
        subjects: [peer],
        key: id.name,
        existing: wasHiddenByFailure(plan, cluster, peer.id, id),
      };
    }
  }
}

function maySupply(owner: Owner): boolean {
  // What a chart makes is taken not to be a dependency; a build that fails has a finding of its own.
  const hides = owner.unknowns.some((unknown) => hidesObjects(unknown) && unknown.reason !== "helm-chart");
  return hides || (failsToBuild(owner) && !isRelease(owner));
}

function similar({ namespace, name }: ObjectId, ids: readonly ObjectId[]): ObjectId | undefined {
  const beside = ids.filter((id) => id.namespace === namespace);
  const spelt = nearMiss(
    name,
    beside.map((id) => id.name),
  );
  return ids.find((id) => id.name === name) ?? beside.find((id) => id.name === spelt);
}

function remedy(id: ObjectId, meant: ObjectId | undefined): string {
  if (!meant) return `Add ${idText(id)} to this cluster, or remove the entry.`;
  if (meant.name !== id.name) return `Did you mean ${meant.name}?`;
  return `Set namespace: ${meant.namespace} on the entry. It defaults to the namespace of the dependent.`;
}
