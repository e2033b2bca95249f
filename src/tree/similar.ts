import type { Tree } from "../model/index.js";
import { nearMiss } from "../util/index.js";
import { baseName, joinPath, pathBelow } from "./paths.js";

/** An existing directory below `top` whose every segment is the same as that of `path`, or a near miss. */
export function similarPath(tree: Tree, path: string, top = "."): string | undefined {
  let found = top;
  for (const segment of joinPath(path).split("/")) {
    const isDirectory = (entry: string): boolean => tree.kind(entry) === "directory";
    const name = isDirectory(joinPath(found, segment))
      ? segment
      : nearMiss(segment, tree.list(found).filter(isDirectory).map(baseName));
    if (name === undefined) return undefined;
    found = joinPath(found, name);
  }
  return pathBelow(top, found);
}
