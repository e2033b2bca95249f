import type { Tree } from "../model/index.js";
import { baseName } from "../tree/paths.js";

const NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

export function isKustomizationFile(path: string): boolean {
  return NAMES.includes(baseName(path));
}

/** Where a directory's kustomization may be. */
export function kustomizationPaths(directory: string): string[] {
  return directory === "." ? NAMES : NAMES.map((name) => `${directory}/${name}`);
}

/** The kustomization files directly in a directory. More than one fails its build. */
export function kustomizationsIn(tree: Tree, directory: string): string[] {
  return kustomizationPaths(directory).filter((path) => ["file", "symlink"].includes(tree.kind(path) ?? ""));
}
