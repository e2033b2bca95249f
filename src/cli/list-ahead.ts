import { findRepository, type NoRepository, Repository } from "../git/repository.js";
import type { GraphOptions } from "../session/options.js";
import { givenDirectory } from "../tree/given.js";

/** The repository to read, once git has listed it. Git does that on another core while the command's code loads. */
export async function listAhead({ directory, root, head, staged }: GraphOptions): Promise<Repository | NoRepository> {
  const found = findRepository(givenDirectory(root ?? directory ?? "."));
  if (found instanceof Repository && head === undefined) await found.listAhead(staged ?? false);
  return found;
}
