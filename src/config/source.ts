import { dirname } from "node:path";
import type { Tree } from "../model/index.js";
import { givenPath, pathFrom, readGivenFile } from "../tree/given.js";
import { leavesRoot } from "../tree/paths.js";
import { RunError } from "../util/index.js";
import type { ConfigSource } from "./config.js";

export const CONFIG_FILE = ".gitops-lint.yaml";
export const CONFIG_FILES = [CONFIG_FILE, ".gitops-lint.yml"];

/** The config in the root of a tree, if it has one. `root` is where that tree lies on disk. */
export function configInRoot(tree: Tree, root: string): ConfigSource | undefined {
  const [file, second] = CONFIG_FILES.filter((name) => tree.kind(name) !== undefined);
  if (second) throw new RunError(`Both ${file} and ${second} exist: keep one.`);
  return file === undefined ? undefined : { file, directory: root, text: readIn(tree, file) };
}

/** The file of `--config`: on disk or, for `--config-from`, in `trusted`, a revision of the repository at `top`. */
export function namedConfig(given: string, root: string, trusted?: { tree: Tree; top: string }): ConfigSource {
  const path = givenPath(given);
  const text = trusted ? readIn(trusted.tree, pathFrom(trusted.top, path)) : readGivenFile(given);
  const file = pathFrom(root, path);
  return { file: leavesRoot(file) ? given : file, directory: dirname(path), text };
}

function readIn(tree: Tree, path: string): string {
  const file = tree.resolve(path);
  if (file !== undefined && tree.kind(file) === "file") return tree.read(file);
  const isOutside = file !== undefined && leavesRoot(file);
  throw new RunError(`The config ${path} ${isOutside ? "leads out of the root" : "is not a file in that revision"}.`);
}
