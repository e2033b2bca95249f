import ignore, { type Ignore } from "ignore";
import picomatch from "picomatch";
import { remember, type Tree, type UnknownReason, UnreadableFile } from "../model/index.js";
import { ancestorsOf, baseName, joinPath, leavesRoot, pathBelow } from "../tree/paths.js";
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
    const isMatch = picomatch(segment, { dot: true, nobrace: true, noextglob: true, nonegate: true });
    matches = matches
      .filter((directory) => kindAt(tree, directory) === "directory")
      .flatMap((directory) => {
        const names = tree.list(realPath(tree, directory)).map(baseName);
        return names.filter((name) => isMatch(name)).map((name) => joinPath(directory, name));
      });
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

const ignoreFiles = (): Map<string, Ignore> => new Map();

/** The nearest `.gitignore` that speaks of the path decides. */
function isGitIgnored(tree: Tree, path: string): boolean {
  for (const directory of ancestorsOf(path)) {
    const text = ignoreText(tree, joinPath(directory, ".gitignore"));
    if (!text) continue;
    const rules = remember(tree.memo.table(ignoreFiles), text, () => ignore({ allowRelativePaths: true }).add(text));
    const { ignored, unignored } = rules.test(pathBelow(directory, path));
    if (ignored || unignored) return ignored;
  }
  return false;
}

function ignoreText(tree: Tree, file: string): string | undefined {
  try {
    return tree.kind(file) === "file" ? tree.read(file) : undefined;
  } catch (error) {
    if (error instanceof UnreadableFile) return undefined;
    throw error;
  }
}
