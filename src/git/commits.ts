import { RunError } from "../util/index.js";
import { isObjectId, type Repository } from "./repository.js";

const DEEPEN = "run git fetch --unshallow, or check out with fetch-depth: 0 on GitHub or GIT_DEPTH: 0 on GitLab";

/** The commit that a revision names. If the clone lacks it, the error says how to get it. */
export function requireCommit(repository: Repository, revision: string, flag: string): string {
  const commit = repository.resolve(revision);
  if (commit) return commit;
  throw new RunError(
    `The revision "${revision}" of ${flag} is not in this repository: ${remedy(repository, revision)}`,
  );
}

function remedy(repository: Repository, revision: string): string {
  if (repository.resolve(`origin/${revision}`)) return `did you mean origin/${revision}?`;
  if (repository.shallow) return `this clone is shallow, so ${DEEPEN}.`;
  // A plain fetch does not bring a commit that a forced push dropped.
  return isObjectId(revision) ? `run git fetch origin ${revision}.` : "check its spelling, or run git fetch.";
}

/** Where the heads left `commit`, which the user knows as `revision`. With no head, that commit itself. */
export function requireMergeBase(
  repository: Repository,
  revision: string,
  commit: string,
  heads: readonly string[],
): string {
  const shared = heads.length > 0 ? repository.mergeBase(commit, heads) : commit;
  if (shared) return shared;
  throw new RunError(
    repository.shallow
      ? `This shallow clone lacks the commit where the head left ${revision}: ${DEEPEN}.`
      : `${revision} and the head have no commit in common: give --base a revision that the head grew from.`,
  );
}
