import { namespaceOf } from "../kubernetes/manifest.js";
import { nearestKustomization } from "../kustomize/file-name.js";
import { declaredResources } from "../kustomize/outermost.js";
import {
  type ConfiguredRoot,
  listAt,
  type Resource,
  type Root,
  type Settings,
  stringAt,
  type Tree,
  valueAt,
  withValue,
} from "../model/index.js";
import { isInside, joinPath, parentOf } from "../tree/paths.js";
import { textOf } from "../tree/text.js";
import { ownersInValues } from "./helm-values.js";
import { API_VERSION, IN_CLUSTER, isOwner, isWholeOwner } from "./kinds.js";

export function findRoots(tree: Tree, settings: Settings): Root[] {
  const declared = declaredResources(tree, ["argoproj.io/"], isOwner).filter(({ resource }) =>
    isWholeOwner(resource.manifest),
  );
  const listed = new Set(
    declared.flatMap(({ resource, directory }) => (directory === undefined ? [] : resource.origin.place.file)),
  );
  return [
    ...settings.roots.filter(({ engine }) => engine === "argocd").map(configuredRoot),
    ...declared.map(({ resource: written, directory }): Root => {
      const resource = asSelfApplied(written, directory);
      const isGuess = directory === undefined && seemsSwitchedOff(tree, resource.origin.place.file, listed);
      return { kind: "fallback", resource: isGuess ? { ...resource, assumed: true } : resource, cluster: directory };
    }),
    ...ownersInValues(tree).map((resource): Root => ({ kind: "fallback", resource })),
  ];
}

/** One that names no namespace, and lies in its own path, puts itself in its destination's. */
function asSelfApplied(resource: Resource, directory: string | undefined): Resource {
  const { manifest, origin } = resource;
  const namespace = stringAt(manifest, "spec", "destination", "namespace");
  if (!namespace || namespaceOf(manifest)) return resource;
  const holdsIt = [valueAt(manifest, "spec", "source"), ...listAt(manifest, "spec", "sources")]
    .flatMap((source) => stringAt(source, "path") ?? [])
    .some((path) => isInside(origin.place.file, joinPath(path)) || directory === joinPath(path));
  return holdsIt ? { ...resource, manifest: withValue(manifest, ["metadata", "namespace"], namespace) } : resource;
}

/** It is commented out, or left out of a list of its like. The files do not say whether it is applied by hand instead. */
function seemsSwitchedOff(tree: Tree, file: string, listed: ReadonlySet<string>): boolean {
  const kustomization = nearestKustomization(tree, file);
  if (kustomization === undefined) return false;
  const entries = textOf(tree, kustomization).matchAll(/^[# \t]*-[ \t]*(\S+)/gm);
  const named = Array.from(entries, ([, entry = ""]) => joinPath(parentOf(kustomization), entry));
  return named.includes(file) || named.filter((other) => listed.has(other)).length >= 3;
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
