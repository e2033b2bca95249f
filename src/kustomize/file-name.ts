import type { Tree } from "../model/index.js";
import { baseName } from "../tree/paths.js";

const NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

export function isKustomizationFile(path: string): boolean {
  return NAMES.includes(baseName(path));
}

/** The kustomization files directly in a directory. More than one fails its build. */
export function kustomizationsIn(tree: Tree, directory: string): string[] {
  const prefix = directory === "." ? "" : `${directory}/`;
  return NAMES.map((name) => prefix + name).filter((path) => ["file", "symlink"].includes(tree.kind(path) ?? ""));
}
