import { findRepository, type NoRepository, Repository } from "../git/repository.js";
import { pathFrom, realDirectory } from "../tree/disk-paths.js";
import { leavesRoot } from "../tree/paths.js";
import { RunError } from "../util/index.js";
import type { GraphOptions } from "./options.js";

/** Where on disk a run takes place. Its paths are real ones. */
export interface RunLocation {
  /** The directory that the user asks about. */
  readonly directory: string;
  /** The root, if the user names it. */
  readonly root?: string;
  readonly repository: Repository | NoRepository;
}

export function findLocation(options: GraphOptions): RunLocation {
  if (options.root === undefined) {
    const directory = realDirectory(options.directory ?? ".");
    return { directory, repository: findRepository(directory) };
  }
  const root = realDirectory(options.root);
  const directory = options.directory === undefined ? root : realDirectory(options.directory);
  const isInRoot = !leavesRoot(pathFrom(root, directory));
  if (!isInRoot && leavesRoot(pathFrom(directory, root))) {
    throw new RunError(`${options.directory} is not inside the root, ${options.root}.`);
  }
  // `gitops-lint . --root fleet` asks about all of the root.
  return { directory: isInRoot ? directory : root, root, repository: findRepository(root) };
}

/** The location, once git has listed its files. Git does that on another core while the command's code loads. */
export async function findLocationAhead(options: GraphOptions): Promise<RunLocation> {
  const location = findLocation(options);
  if (location.repository instanceof Repository && options.head === undefined) {
    await location.repository.listAhead(options.staged ?? false);
  }
  return location;
}
