import type { Tree } from "../../../model/index.js";
import { globMatcher } from "../../../tree/glob.js";
import { baseName, isInside, joinPath, pathBelow } from "../../../tree/paths.js";
import type { CopyOperation } from "../spec.js";
import type { Staging } from "./staging.js";

/** One `copy` of an ArtifactGenerator, with its paths cleaned. */
export interface Copy {
  readonly operation: CopyOperation;
  readonly pattern: string;
  /** The part of the pattern before its first wildcard. */
  readonly base: string;
  readonly destination: string;
}

/** source-watcher's `applyCopyOperation`. False if nothing matches, which fails the generator. */
export function applyCopy(staging: Staging, tree: Tree, { operation, pattern, base, destination }: Copy): boolean {
  if (operation.strategy === "Extract") return true;
  const keeps = notExcluded(operation.exclude, base);
  const put = (path: string, target: string): void => {
    if (operation.strategy === "Merge" && tree.kind(path) === "file") staging.merge(tree, path, target);
    else staging.copy(tree, path, target, keeps);
  };

  if (pattern === base) {
    const kind = tree.kind(pattern);
    const isIntoDirectory = operation.to.endsWith("/") || staging.isDirectory(destination);
    const target = kind !== "file" || isIntoDirectory ? joinPath(destination, baseName(pattern)) : destination;
    if (kind && (kind !== "file" || keeps(pattern))) put(pattern, target);
    return kind !== undefined;
  }
  // Only `dir/**` strips its directory; any other match keeps its whole path.
  const stripped = pattern === joinPath(base, "**") ? base : ".";
  const matches = glob(tree, pattern).filter(keeps);
  for (const path of matches) put(path, joinPath(destination, pathBelow(stripped, path)));
  if (stripped === base) staging.mirror(destination, tree.origin(base));
  return matches.length > 0;
}

/** Go's `fs.Glob`, in which `**` is one level like `*`. Directories match too, and are copied whole. */
function glob(tree: Tree, pattern: string): string[] {
  let found = ["."];
  for (const segment of pattern.split("/")) {
    const matches = globMatcher(segment, "path");
    found = found.flatMap((directory) => tree.list(directory).filter((path) => matches(baseName(path))));
  }
  return found;
}

/** An exclusion matches from the source's top, from the copied directory or, if it has no slash, the name alone. */
function notExcluded(patterns: readonly string[], base: string): (path: string) => boolean {
  const tests = patterns.filter(Boolean).map((pattern) => {
    const isMatch = globMatcher(pattern, "doublestar");
    // `dir/**` also matches `dir`.
    const matches = (path: string): boolean => isMatch(path) || (pattern.endsWith("/**") && isMatch(`${path}/`));
    return (path: string): boolean =>
      matches(path) ||
      (!pattern.includes("/") && matches(baseName(path))) ||
      (isInside(path, base) && matches(pathBelow(base, path)));
  });
  return (path) => !tests.some((excludes) => excludes(path));
}
