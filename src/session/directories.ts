import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { findRepository, Repository } from "../git/repository.js";
import type { Registry } from "../lint/analyse.js";
import { pathFrom, realDirectory } from "../tree/disk-paths.js";
import { leavesRoot } from "../tree/paths.js";
import { RunError } from "../util/index.js";
import type { GraphOptions } from "./options.js";
import { openWorkspace, type Workspace } from "./workspace.js";

/** The widest root around some directories, since an overlay reaches above itself, and their paths in it. */
export function openDirectories(
  registry: Registry,
  directories: readonly string[],
  options: Omit<GraphOptions, "directory">,
): { workspace: Workspace; paths: string[] } {
  // A revision may have a directory that the working tree lacks.
  const onDisk = directories.map((named) =>
    options.head && !existsSync(named) ? resolve(named) : realDirectory(named),
  );
  const workspace = openWorkspace(registry, { ...options, root: options.root ?? rootAround(onDisk.find(existsSync)) });
  const paths = onDisk.map((directory, index) => {
    const path = pathFrom(workspace.root, directory);
    if (workspace.head.kind(path) === "directory") return path;
    const problem = leavesRoot(path)
      ? `lies outside the root, ${workspace.root}: name a wider one with --root`
      : `has no files ${options.head ? `in ${options.head}` : "that git would commit"}`;
    throw new RunError(`${directories[index]} ${problem}.`);
  });
  return { workspace, paths };
}

function rootAround(named: string | undefined): string {
  const current = realDirectory(".");
  const directory = named ?? current;
  const found = findRepository(directory);
  if (found instanceof Repository) return found.top;
  return leavesRoot(pathFrom(current, directory)) ? directory : current;
}
