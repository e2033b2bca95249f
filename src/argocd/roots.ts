import { nearestKustomization } from "../kustomize/file-name.js";
import { declaredResources } from "../kustomize/outermost.js";
import type { ConfiguredRoot, Root, Settings, Tree } from "../model/index.js";
import { joinPath, parentOf } from "../tree/paths.js";
import { textOf } from "../tree/text.js";
import { ownersInValues } from "./helm-values.js";
import { API_VERSION, IN_CLUSTER, isOwner, isWholeOwner } from "./kinds.js";

export function findRoots(tree: Tree, settings: Settings): Root[] {
  return [
    ...settings.roots.filter(({ engine }) => engine === "argocd").map(configuredRoot),
    ...declaredResources(tree, ["argoproj.io/"], isOwner)
      .filter(({ resource }) => isWholeOwner(resource.manifest))
      .map(({ resource, directory }): Root => {
        const isGuess = directory === undefined && isCommentedOut(tree, resource.origin.place.file);
        return { kind: "fallback", resource: isGuess ? { ...resource, assumed: true } : resource, cluster: directory };
      }),
    ...ownersInValues(tree).map((resource): Root => ({ kind: "fallback", resource })),
  ];
}

/** It is switched off, or else applied by hand: the files do not say which. */
function isCommentedOut(tree: Tree, file: string): boolean {
  const kustomization = nearestKustomization(tree, file);
  if (kustomization === undefined) return false;
  const entries = textOf(tree, kustomization).matchAll(/^[ \t]*#[# \t]*-[ \t]*(\S+)/gm);
  return [...entries].some(([, entry = ""]) => joinPath(parentOf(kustomization), entry) === file);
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
