import { idOf, namespaceOf, resourcesIn } from "../../kubernetes/manifest.js";
import { build } from "../../kustomize/build.js";
import type { Declared } from "../../kustomize/outermost.js";
import { type Build, idKey, placeOf, type Resource, type Root, type Tree } from "../../model/index.js";
import { ancestorsOf, isInside, joinPath } from "../../tree/paths.js";
import { loadYaml } from "../../yaml/parse.js";
import { buildPath, overridesOf } from "../build.js";
import { sourceKey } from "../dependencies.js";
import { addressOf } from "../source/address.js";
import { artifactPath } from "../source/artifact.js";
import { sourceView } from "../source/view.js";
import { kustomizationSpec, sourceSpec } from "../spec.js";
import { findAmong } from "../substitution/variables.js";

/** A Kustomization that may be a root, with where its source would start in the repository. */
export interface Candidate {
  readonly resource: Resource;
  readonly top: string;
  /** Its source object, if the repository declares it. */
  readonly source?: Resource;
}

export function isSyncFile(file: string): boolean {
  return /(?:^|\/)gotk-sync\.yaml$/.test(file);
}

/** The directory of the repository that it builds. */
export function directoryOf({ resource, top }: Candidate): string {
  return joinPath(top, pathOf(resource));
}

export function pathOf(kustomization: Resource): string {
  return artifactPath(kustomizationSpec(kustomization.manifest).path);
}

/** A root whose source is this repository. Its cluster is named after its directory. */
export function rootOf(kind: Root["kind"], candidate: Candidate): Root {
  const { resource, source, top } = candidate;
  const key = sourceKey(kustomizationSpec(resource.manifest).sourceRef, namespaceOf(resource.manifest));
  const { url = key, branch } = addressOf(source?.manifest ?? {});
  const companions = source ? [source] : [];
  return { kind, resource, cluster: directoryOf(candidate), companions, source: { url, branch, directory: top } };
}

/** Where a path may start: the top, or a directory above the declaring file, from which an artifact may be packed. */
export function topsFor(tree: Tree, file: string, path: string): string[] {
  const tops = ancestorsOf(file)
    .reverse()
    .filter((top) => tree.kind(joinPath(top, path)) === "directory");
  const holdsFile = (top: string): number => Number(isInside(file, joinPath(top, path)));
  return tops.sort((a, b) => holdsFile(b) - holdsFile(a));
}

/** All that is applied together with a declared object: its outermost kustomization's build, or else its file. */
export function siblingsOf(tree: Tree, { resource, directory }: Declared): readonly Resource[] {
  const { file } = resource.origin.place;
  return directory === undefined ? resourcesIn(loadYaml(tree, file).documents, file) : build(tree, directory).resources;
}

export function sourceAmong(resources: readonly Resource[], kustomization: Resource): Resource | undefined {
  const { kind, name, namespace } = kustomizationSpec(kustomization.manifest).sourceRef;
  return findAmong(resources)(kind, namespace || namespaceOf(kustomization.manifest), name);
}

/** What it would build if its source were this repository, before substitution. */
export function buildOf(repository: Tree, { resource, top, source }: Candidate): Build {
  const tree = sourceView(repository, {
    directory: top,
    ignore: sourceSpec(source?.manifest ?? {}).ignore,
    sparse: [],
  });
  const directory = pathOf(resource);
  const overrides = overridesOf(resource, kustomizationSpec(resource.manifest), tree, directory);
  return buildPath({ tree, directory, repository, place: placeOf(resource), overrides });
}

/** Whether a build holds this very Kustomization. One that fails is judged by the files that it got to. */
export function contains(built: Build, { manifest, origin: { place } }: Resource): boolean {
  if (built.failure) return built.inputs.some(({ file }) => file === place.file);
  const key = idKey(idOf(manifest));
  return built.resources.some((other) => other.origin.place.file === place.file && idKey(idOf(other.manifest)) === key);
}
