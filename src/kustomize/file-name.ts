import { KUSTOMIZATION_FILES } from "../kubernetes/kinds.js";
import type { Tree } from "../model/index.js";
import { ancestorsOf, baseName } from "../tree/paths.js";

export function isKustomizationFile(path: string): boolean {
  return KUSTOMIZATION_FILES.includes(baseName(path));
}

/** Where a directory's kustomization may be. */
export function kustomizationPaths(directory: string): readonly string[] {
  return directory === "." ? KUSTOMIZATION_FILES : KUSTOMIZATION_FILES.map((name) => `${directory}/${name}`);
}

/** The kustomization files directly in a directory. More than one fails its build. */
export function kustomizationsIn(tree: Tree, directory: string): string[] {
  return kustomizationPaths(directory).filter((path) => ["file", "symlink"].includes(tree.kind(path) ?? ""));
}

/** The kustomization of a file's directory, or of the first above it that has one. */
export function nearestKustomization(tree: Tree, file: string): string | undefined {
  return ancestorsOf(file).flatMap((directory) => kustomizationsIn(tree, directory))[0];
}
