import { enforceLimit, type Tree, type UnknownReason } from "../../model/index.js";
import { type IgnorePattern, parseGitignore } from "../../tree/gitignore.js";
import { globMatcher } from "../../tree/glob.js";
import { ancestorsOf, baseName, joinPath, leavesRoot, pathBelow } from "../../tree/paths.js";
import { textOf } from "../../tree/text.js";
import { remember } from "../../util/index.js";
import { HIDDEN } from "./node.js";

export type Resolved =
  | { readonly state: "found"; readonly paths: readonly string[] }
  | { readonly state: "missing"; readonly path: string }
  | { readonly state: "unknown"; readonly reason: UnknownReason };

const REMOTE = /^[a-z][a-z0-9+]*:(?::|\/\/)|^git@/i;
const GLOB = /[*?[]/;

/** The files and directories that a path or a glob names. One that git ignores is meant to come from elsewhere. */
export function resolvePath(tree: Tree, directory: string, written: string): Resolved {
  if (REMOTE.test(written)) return { state: "unknown", reason: "remote-base" };
  if (written.includes(HIDDEN)) return { state: "unknown", reason: "unresolved-path" };
  const path = joinPath(directory, written);
  const real = /^[/~]/.test(written) || leavesRoot(path) ? ".." : (tree.resolve(path) ?? path);
  if (leavesRoot(real)) return { state: "unknown", reason: "outside-root" };
  if (tree.kind(real) === "submodule") return { state: "unknown", reason: "submodule" };
  const paths = (GLOB.test(path) ? expand(tree, path) : [path]).filter((match) => kindAt(tree, match) !== undefined);
  if (paths.length > 0) return { state: "found", paths };
  const isIgnored = isGitIgnored(tree, path) || isGitIgnored(tree, real);
  return isIgnored ? { state: "unknown", reason: "unresolved-path" } : { state: "missing", path };
}

/** What a path is once its symlinks are followed. */
export function kindAt(tree: Tree, path: string): "file" | "directory" | undefined {
  const kind = tree.kind(realPath(tree, path));
  return kind === "file" || kind === "directory" ? kind : undefined;
}

export function realPath(tree: Tree, path: string): string {
  return tree.resolve(path) ?? path;
}

/** Go's `filepath.Glob`, which has no `**` and no braces. */
function expand(tree: Tree, pattern: string): string[] {
  let matches = ["."];
  for (const segment of pattern.split("/")) {
    const isMatch = GLOB.test(segment) ? globMatcher(segment, "path") : undefined;
    const namesIn = (directory: string): string[] =>
      isMatch ? tree.list(realPath(tree, directory)).map(baseName).filter(isMatch) : [segment];
    const directories = matches.filter((path) => kindAt(tree, path) === "directory");
    matches = [];
    for (const directory of directories) {
      for (const name of namesIn(directory)) matches.push(joinPath(directory, name));
      // Symlinks to a directory above can multiply the matches with each segment.
      enforceLimit("buildVisits", matches.length, pattern);
    }
  }
  return matches;
}

/** The state files of a directory, in the order that helmfile takes them. */
export function statesIn(tree: Tree, directory: string): string[] {
  return tree
    .list(realPath(tree, directory))
    .map((entry) => joinPath(directory, baseName(entry)))
    .filter((file) => /\.ya?ml(?:\.gotmpl)?$/.test(file) && kindAt(tree, file) === "file");
}

const ignoreFiles = (): Map<string, IgnorePattern[]> => new Map();

/** The nearest `.gitignore` that speaks of the path decides. */
function isGitIgnored(tree: Tree, path: string): boolean {
  for (const directory of ancestorsOf(path)) {
    const file = joinPath(directory, ".gitignore");
    if (tree.kind(file) !== "file") continue;
    const text = textOf(tree, file);
    // Git folds letter case on macOS and Windows.
    const patterns = remember(tree.memo.table(ignoreFiles), text, () => parseGitignore(text.toLowerCase()));
    const below = pathBelow(directory, path).toLowerCase();
    const lastMatch = (part: string): IgnorePattern | undefined =>
      patterns.findLast(({ matches }) => matches(part, part !== below));
    // Nothing below an ignored directory can be restored.
    if ([below, ...ancestorsOf(below).slice(0, -1)].some((part) => lastMatch(part)?.restores === false)) return true;
    if (lastMatch(below)) return false;
  }
  return false;
}
