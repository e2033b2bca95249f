import { namespaceOf } from "../../../kubernetes/manifest.js";
import { nearestKustomization } from "../../../kustomize/file-name.js";
import { declaredResources, type HandApplied } from "../../../kustomize/outermost.js";
import type { Resource, Root, Settings, Tree } from "../../../model/index.js";
import { baseName, isExamplePath, isInside, joinPath, parentOf } from "../../../tree/paths.js";
import { textOf } from "../../../tree/text.js";
import { listAt, stringAt, valueAt, withValue } from "../../../util/index.js";
import { isOwner, isWholeOwner } from "../kinds.js";
import { ownersInValues } from "./chart-values.js";
import { chartRoots } from "./charts.js";
import { configuredRoot } from "./configured.js";

export function findRoots(tree: Tree, settings: Settings): Root[] {
  const declared = declaredResources(tree, ["argoproj.io/"], isOwner).filter(({ resource }) =>
    isWholeOwner(resource.manifest),
  );
  const listed = new Set(
    declared.flatMap(({ resource, directory }) => (directory === undefined ? [] : resource.origin.place.file)),
  );
  const hasOthers = !declared.every(isExample);
  const installations = ownInstallations(declared);
  return [
    ...settings.roots.filter(({ engine }) => engine === "argocd").map(configuredRoot),
    ...declared.map((it): Root => {
      const { directory } = it;
      const resource = asSelfApplied(it);
      const isGuess =
        (hasOthers && isExample(it)) ||
        (directory === undefined && seemsSwitchedOff(tree, resource.origin.place.file, listed));
      return {
        kind: "fallback",
        resource: isGuess ? { ...resource, assumed: true } : resource,
        cluster: directory ?? installations.get(it),
      };
    }),
    ...ownersInValues(tree, settings).map((resource): Root => ({ kind: "fallback", resource })),
    ...chartRoots(tree, settings),
  ];
}

function isExample({ resource, directory }: HandApplied): boolean {
  return isExamplePath(`${directory ?? parentOf(resource.origin.place.file)}/`);
}

function appliesItself({ resource: { manifest, origin }, directory }: HandApplied): boolean {
  return [valueAt(manifest, "spec", "source"), ...listAt(manifest, "spec", "sources")]
    .flatMap((source) => stringAt(source, "path") ?? [])
    .some((path) => isInside(origin.place.file, joinPath(path)) || directory === joinPath(path));
}

/** One that names no namespace, and applies itself, puts itself in its destination's. */
function asSelfApplied(declared: HandApplied): Resource {
  const { resource } = declared;
  const namespace = stringAt(resource.manifest, "spec", "destination", "namespace");
  if (!namespace || namespaceOf(resource.manifest) || !appliesItself(declared)) return resource;
  return { ...resource, manifest: withValue(resource.manifest, ["metadata", "namespace"], namespace) };
}

/** Loose roots that each apply themselves from a directory of their own under `clusters` run on an Argo CD each. */
function ownInstallations(declared: readonly HandApplied[]): Map<HandApplied, string> {
  const homes = declared
    .filter((it) => it.directory === undefined && appliesItself(it))
    .map((it) => [it, parentOf(it.resource.origin.place.file)] as const)
    .filter(([, home]) => baseName(parentOf(home)) === "clusters");
  return new Map(new Set(homes.map(([, home]) => home)).size > 1 ? homes : []);
}

/** It is commented out, or left out of a list of its like. The files do not say whether it is applied by hand instead. */
function seemsSwitchedOff(tree: Tree, file: string, listed: ReadonlySet<string>): boolean {
  const kustomization = nearestKustomization(tree, file);
  if (kustomization === undefined) return false;
  const entries = textOf(tree, kustomization).matchAll(/^[# \t]*-[ \t]*(\S+)/gm);
  const named = Array.from(entries, ([, entry = ""]) => joinPath(parentOf(kustomization), entry));
  return named.includes(file) || named.filter((other) => listed.has(other)).length >= 3;
}
