import type { Repository } from "../git/repository.js";
import type { Tree } from "../model/index.js";
import { listed, RunError } from "../util/index.js";

/** The changed files of which a partial clone lacks one copy. Nothing can be said of what their change deletes. */
function missingFiles(repository: Repository, base: Tree, head: Tree): string[] {
  if (!repository.isPartial()) return [];
  const missingIn = (tree: Tree, other: Tree): string[] =>
    tree.files.filter(
      (file) => repository.lacks(tree.id(file)) && (other.kind(file) !== "file" || other.id(file) !== tree.id(file)),
    );
  return [...missingIn(base, head), ...missingIn(head, base)];
}

/** `revisions` are those to give `git diff`, which fetches in one request all that it compares. */
export function requireChangedFiles(repository: Repository, base: Tree, head: Tree, revisions: string): void {
  const missing = missingFiles(repository, base, head);
  if (missing.length === 0) return;
  throw new RunError(
    `This partial clone lacks a copy of ${listed(missing)}, so the change cannot be checked. To fetch what is missing, run: git diff --shortstat ${revisions}`,
  );
}
