import { declaredResources } from "../kustomize/outermost.js";
import type { ConfiguredRoot, Root, Settings, Tree } from "../model/index.js";
import { ownersInValues } from "./helm-values.js";
import { API_VERSION, IN_CLUSTER, isOwner, isWholeOwner } from "./kinds.js";

export function findRoots(tree: Tree, settings: Settings): Root[] {
  return [
    ...settings.roots.filter(({ engine }) => engine === "argocd").map(configuredRoot),
    ...declaredResources(tree, ["argoproj.io/"], isOwner)
      .filter(({ resource }) => isWholeOwner(resource.manifest))
      .map(({ resource, directory }): Root => ({ kind: "fallback", resource, cluster: directory })),
    ...ownersInValues(tree).map((resource): Root => ({ kind: "fallback", resource })),
  ];
}

function configuredRoot({ name, path, prune, place }: ConfiguredRoot): Root {
  const manifest = {
    apiVersion: API_VERSION,
    kind: "Application",
    metadata: { name, namespace: "argocd" },
    spec: { source: { path }, destination: { server: IN_CLUSTER.server }, syncPolicy: { automated: { prune } } },
  };
  const template = { resource: { manifest: { path }, origin: { place } }, at: [], mirrors: ["spec", "source"] };
  return { kind: "config", cluster: name, resource: { manifest, origin: { place, template } } };
}
