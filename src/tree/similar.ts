import { nearMiss, type Tree } from "../model/index.js";
import { baseName, joinPath, pathBelow } from "./paths.js";

/** An existing directory below `top` whose every segment is the same as that of `path`, or a near miss. */
export function similarPath(tree: Tree, path: string, top = "."): string | undefined {
  let found = top;
  for (const segment of joinPath(path).split("/")) {
    const names = tree
      .list(found)
      .filter((entry) => tree.kind(entry) === "directory")
      .map(baseName);
    const name = names.includes(segment) ? segment : nearMiss(segment, names);
    if (name === undefined) return undefined;
    found = joinPath(found, name);
  }
  return pathBelow(top, found);
}
