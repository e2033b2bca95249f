import type { Tree } from "../../../model/index.js";
import { joinPath, parentOf } from "../../../tree/paths.js";
import { textOf } from "../../../tree/text.js";

const IMPORT = /\bimport(?:str|bin)?\s*@?["']([^"'\n]+)["']/g;

/** The files that a Jsonnet file imports, directly or through others. Jsonnet allows only a literal as an import's path. */
export function jsonnetImports(tree: Tree, entry: string, searched: readonly string[]): string[] {
  const files = new Set([entry]);
  for (const file of files) {
    for (const [, path = ""] of textOf(tree, file).matchAll(IMPORT)) {
      const candidates = [parentOf(file), ...searched].map((directory) => joinPath(directory, path));
      const found = candidates.find((candidate) => tree.kind(candidate) === "file");
      if (found) files.add(found);
    }
  }
  return [...files].slice(1);
}
