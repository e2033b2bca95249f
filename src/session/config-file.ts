import { dirname } from "node:path";
import { type Config, type ConfigSource, parseConfig } from "../config/config.js";
import type { Tree } from "../model/index.js";
import { pathFrom, readTextFile, realPath } from "../tree/disk-paths.js";
import { leavesRoot } from "../tree/paths.js";
import { RunError } from "../util/index.js";

export const CONFIG_FILE = ".gitops-lint.yaml";
const CONFIG_FILES = [CONFIG_FILE, ".gitops-lint.yml"];

/** A revision of the repository whose top lies at `top` on disk. */
interface TopTree {
  readonly tree: Tree;
  readonly top: string;
}

/** Where a run looks for its config. */
interface ConfigSearch {
  /** The file of `--config`. */
  readonly named?: string;
  /** The root on disk, and its files in the revision that holds the config. */
  readonly root: string;
  readonly tree: Tree;
  /** The revision of `--config-from`, in which a named file is looked up instead of on disk. */
  readonly revision?: TopTree;
}

export function readConfig({ named, root, tree, revision }: ConfigSearch): Config {
  return parseConfig(named === undefined ? configInRoot(tree, root) : namedConfig(named, root, revision));
}

/** The config as the base has it, unless the user names a config outside the repository. */
export function configOfBase(search: ConfigSearch & { readonly revision: TopTree }): Config {
  const { named, revision } = search;
  const isOutside = named !== undefined && leavesRoot(pathFrom(revision.top, realPath(named)));
  try {
    return readConfig(isOutside ? { ...search, revision: undefined } : search);
  } catch (error) {
    // The change may be the one that adds the config, or mends it.
    if (error instanceof RunError) return parseConfig(undefined);
    throw error;
  }
}

export function holdsConfig(tree: Tree): boolean {
  return CONFIG_FILES.some((name) => tree.kind(name) !== undefined);
}

/** The config in the root of a tree, if it has one. */
function configInRoot(tree: Tree, root: string): ConfigSource | undefined {
  const [file, second] = CONFIG_FILES.filter((name) => tree.kind(name) !== undefined);
  if (second) throw new RunError(`Both ${file} and ${second} exist: keep one.`);
  return file === undefined ? undefined : { file, directory: root, text: readIn(tree, file) };
}

function namedConfig(named: string, root: string, revision?: TopTree): ConfigSource {
  const path = realPath(named);
  const text = revision ? readIn(revision.tree, pathFrom(revision.top, path)) : readTextFile(named);
  const file = pathFrom(root, path);
  return { file: leavesRoot(file) ? named : file, directory: dirname(path), text };
}

function readIn(tree: Tree, path: string): string {
  const file = tree.resolve(path);
  if (file !== undefined && tree.kind(file) === "file") return tree.read(file);
  const isOutside = file !== undefined && leavesRoot(file);
  throw new RunError(`The config ${path} ${isOutside ? "leads out of the root" : "is not a file in that revision"}.`);
}
