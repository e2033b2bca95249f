import { count, type Graph, groupBy, hidesObjects, idKey, type ObjectId, type Owner } from "../../model/index.js";

export const ENGINES = { flux: "Flux", argocd: "Argo CD", helmfile: "Helmfile" } as const;

/** How much of an owner was seen. With `failed` and `missing` the controller applies nothing either. */
export function stateOf(owner: Owner): "complete" | "partial" | "unknown" | "failed" | "missing" {
  if (owner.sources.some((source) => source.state === "missing")) return "missing";
  if (owner.failure) return "failed";
  if (owner.unknowns.length === 0) return "complete";
  return owner.objects.length === 0 && owner.unknowns.some(hidesObjects) ? "unknown" : "partial";
}

export function pathsOf({ sources }: Owner): string[] {
  return [...new Set(sources.map(({ directory, path }) => directory ?? path))].filter(Boolean);
}

export function pruningText({ policy }: Owner): string {
  if (policy.suspended) return "suspended";
  return { automatic: "prunes", manual: "prunes by hand", never: "never prunes" }[policy.prune];
}

/** What it holds, or why that is not known. */
export function contentText(owner: Owner): string {
  const objects = count(owner.objects.length, "object");
  return {
    complete: owner.objects.length > 0 ? objects : "empty",
    partial: owner.unknowns.some(hidesObjects) ? `at least ${objects}` : objects,
    unknown: "not seen",
    failed: "build fails",
    missing: "path missing",
  }[stateOf(owner)];
}

export function dataCount(graph: Graph, { objects }: Owner): number {
  return objects.filter((object) => graph.holdsData(object)).length;
}

/** Finds the owner that a dependency names, which lives on the same cluster as the dependent. */
export function dependencyFinder({ owners }: Graph): (dependent: Owner, id: ObjectId) => Owner | undefined {
  const index = groupBy(owners, ({ home, id }) => `${home.name}\0${idKey(id)}`);
  return ({ home }, id) => index.get(`${home.name}\0${idKey(id)}`)?.[0];
}
