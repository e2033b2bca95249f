import {
  type AppliedObject,
  type Cluster,
  definedKind,
  defineRule,
  fluxDetails,
  type Graph,
  groupBy,
  hidesObjects,
  idKey,
  idText,
  listed,
  type Owner,
  placeOf,
  type Report,
  remember,
  type Unknown,
} from "../../src/api/index.js";
import { requestedAt } from "../common/charts.js";

export default defineRule({
  id: "flux-crd-order",
  severity: "warning",
  summary: "A custom resource is applied before whatever brings its CRD can run.",
  *check({ graph }) {
    for (const cluster of graph.clusters.values()) {
      if (cluster.owners.some(fluxDetails) && !cluster.owners.some(({ unknowns }) => unknowns.some(mayHoldCrds)))
        yield* deadlocks(graph, cluster);
    }
  },
});

/** A chart is taken to bring another's CRDs only if its name says so. Flux's manifests have only its own. */
function mayHoldCrds(unknown: Unknown): boolean {
  return unknown.reason === "helm-chart"
    ? /crd/i.test(unknown.reference)
    : hidesObjects(unknown) && !unknown.reference.endsWith("/flux-manifests");
}

function* deadlocks(graph: Graph, cluster: Cluster): Iterable<Report> {
  const known = new Map<Owner, ReadonlySet<Owner>>();
  const waitsFor = (owner: Owner, other: Owner): boolean =>
    remember(known, owner, () => awaitedBy(graph, owner)).has(other);
  for (const crds of groupBy(cluster.ofKind("CustomResourceDefinition"), ({ key }) => key).values()) {
    const defined = definedKind(crds[0].manifest);
    // Flux is installed before it takes over its own CRDs.
    if (!defined || /fluxcd\.(?:io|controlplane\.io)$/.test(defined.group)) continue;
    const instances = cluster
      .ofKind(defined.kind)
      .filter(({ id, owner }) => id.group === defined.group && fluxDetails(owner));
    for (const [owner, objects] of groupBy(instances, (object) => object.owner)) {
      if (crds.every((crd) => crd.owner !== owner && waitsFor(crd.owner, owner))) yield report(owner, objects, crds[0]);
    }
  }
}

/** The owners that must have applied before this one can: its parents and dependencies, and theirs. */
function awaitedBy(graph: Graph, owner: Owner): ReadonlySet<Owner> {
  const reached = new Set([owner]);
  for (const { parent, dependsOn, home } of reached) {
    const dependencies = dependsOn.map(({ id }) => graph.owner(`${home.name}\0${idKey(id)}`));
    for (const next of [parent, ...dependencies]) if (next) reached.add(next);
  }
  return reached;
}

function report(owner: Owner, objects: readonly [AppliedObject, ...AppliedObject[]], crd: AppliedObject): Report {
  const [first] = objects;
  const relation = crd.owner.parent === owner ? "which it applies in the same step" : "which waits for it";
  return {
    message: `${owner.name} applies ${listed(objects.map(({ id }) => idText(id)))}, but the CRD comes from ${crd.owner.name}, ${relation}. On a cluster that lacks the CRD the dry run fails, and neither is ever applied.`,
    remedy: `Move each ${first.id.kind} to a Kustomization of its own, which depends on the one that brings the CRD.`,
    at: placeOf(first, "kind"),
    label: "its CRD comes later",
    related: [{ at: requestedAt(crd), label: "brings the CRD" }],
    subjects: objects,
  };
}
