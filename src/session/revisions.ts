import type { Listing } from "../git/listing.js";
import { isObjectId, type Repository } from "../git/repository.js";
import { RunError } from "../util/index.js";
import { type CiBase, ciBase } from "./ci-base.js";
import type { LintOptions } from "./options.js";

const MOST_ANCESTORS = 20;
const DEEPEN = "run git fetch --unshallow, or check out with fetch-depth: 0 on GitHub or GIT_DEPTH: 0 on GitLab";

/** The revisions of one run, as listings from the top of the repository. */
export interface Revisions {
  readonly head: Listing;
  readonly base?: BaseRevision;
  /** The branches that they stand for. */
  readonly branches: readonly string[];
  readonly notes: readonly string[];
}

export interface BaseRevision {
  /** Absent before the first commit. */
  readonly commit?: string;
  readonly listing: Listing;
  /** The other parent of a merge in progress. */
  readonly merged?: Listing;
  /** The remote-tracking branch that is deployed, given the branches that the manifests follow. */
  readonly deployed?: (followed: readonly string[]) => { name: string; listing: Listing } | undefined;
  /** Nearest first, each listed when it is reached. */
  ancestors(): Iterable<Listing>;
  /** The messages of the commits between the base and the head. */
  readonly messages: string;
}

export interface RevisionOptions extends Pick<LintOptions, "base" | "head" | "staged" | "messageFile"> {
  /** Compare even if no base is named: the working tree or the index with `HEAD`, a commit with its parent. */
  readonly alwaysCompare?: boolean;
}

export function openRevisions(repository: Repository, options: RevisionOptions): Revisions {
  if (options.staged && options.head !== undefined) {
    throw new RunError("--staged and --head both name the head: give only one of them.");
  }
  const named = options.head === undefined ? undefined : requireCommit(repository, options.head, "--head");
  const head = named ? repository.commit(named) : options.staged ? repository.index() : repository.workingTree();
  const branches = repository.branches(options.head);
  if (options.base === undefined && !options.staged && !options.alwaysCompare) return { head, branches, notes: [] };

  const tip = named ?? repository.resolve("HEAD");
  const mergeHeads = named ? [] : repository.mergeHeads();
  const { revision, branch, isReplaced } = chooseBase(repository, options.base, tip);
  if (branch) branches.push(branch);
  if (revision !== undefined) {
    const heads = tip ? [tip, ...mergeHeads] : [];
    const target = requireCommit(repository, revision, "--base");
    // A shallow clone must reach the merge base even so, or old commits would pass for part of the change.
    const shared = isReplaced && !repository.shallow ? target : mergeBase(repository, revision, target, heads);
    const commit = isReplaced ? target : shared;
    const ahead = `${revision} is ahead of the head. What only ${revision} has was not compared, and a forced push would delete it.`;
    const base = { ...baseAt(repository, commit), messages: repository.messages(commit, heads) };
    return { head, base, branches, notes: commit === tip && commit !== target ? [ahead] : [] };
  }
  const notes =
    options.base === "auto" ? ["This job is for no pull request or push, so --base auto found no base."] : [];
  if (!options.staged && !options.alwaysCompare) return { head, branches, notes };
  if (named) return { head, base: parentOf(repository, named), branches, notes };

  const base: BaseRevision = {
    ...baseAt(repository, tip),
    merged: mergeHeads.slice(0, 1).map((id) => repository.commit(id))[0],
    deployed: options.staged ? (followed) => deployedRevision(repository, followed, tip) : undefined,
  };
  // A message with nothing staged, as in `git commit --amend`, is a commit that changes nothing.
  const isCommit = options.messageFile !== undefined || mergeHeads.length > 0 || !isSame(head, base.listing);
  if (options.alwaysCompare || isCommit) return { head, base, branches, notes };
  return { head, branches, notes: [...notes, "Nothing is staged, so the whole repository was checked."] };
}

/** The revision of `--config-from`, unless that is `auto` in a job that has no base. */
export function trustedRevision(repository: Repository, { configFrom, head }: LintOptions): Listing | undefined {
  const revision = configFrom === "auto" ? ciBase(repository, repository.resolve(head ?? "HEAD")).revision : configFrom;
  return revision === undefined ? undefined : repository.commit(requireCommit(repository, revision, "--config-from"));
}

function requireCommit(repository: Repository, revision: string, flag: string): string {
  const commit = repository.resolve(revision);
  if (commit) return commit;
  const remote = `origin/${revision}`;
  const remedy = (): string => {
    if (repository.resolve(remote)) return `did you mean ${remote}?`;
    if (repository.shallow) return `this clone is shallow, so ${DEEPEN}.`;
    // A plain fetch does not bring a commit that a forced push dropped.
    return isObjectId(revision) ? `run git fetch origin ${revision}.` : "check its spelling, or run git fetch.";
  };
  throw new RunError(`The revision "${revision}" of ${flag} is not in this repository: ${remedy()}`);
}

function chooseBase(repository: Repository, base: string | undefined, tip: string | undefined): CiBase {
  if (base === undefined) return {};
  return base === "auto" ? ciBase(repository, tip) : { revision: base, branch: repository.branchOf(base) };
}

function mergeBase(repository: Repository, revision: string, commit: string, heads: readonly string[]): string {
  const shared = heads.length > 0 ? repository.mergeBase(commit, heads) : commit;
  if (shared) return shared;
  throw new RunError(
    repository.shallow
      ? `This shallow clone lacks the commit where the head left ${revision}: ${DEEPEN}.`
      : `${revision} and the head have no commit in common: give --base a revision that the head grew from.`,
  );
}

function parentOf(repository: Repository, commit: string): BaseRevision {
  const [parent] = repository.parents(commit);
  if (!parent) return baseAt(repository, undefined);
  const base = baseAt(repository, requireCommit(repository, parent, "the head's parent"));
  return { ...base, messages: repository.messages(parent, [commit]) };
}

/** Undefined if the clone tracks no such branch, or if all of `HEAD` is pushed to it. */
function deployedRevision(
  repository: Repository,
  followed: readonly string[],
  tip: string | undefined,
): { name: string; listing: Listing } | undefined {
  const branches = followed.flatMap((branch) => (branch === "HEAD" ? ["HEAD", "main", "master"] : branch));
  for (const branch of branches) {
    const name = repository.trackingBranch(branch);
    const commit = name && repository.resolve(`refs/remotes/${name}`);
    if (!name || !commit) continue;
    return tip && repository.mergeBase(commit, [tip]) === tip
      ? undefined
      : { name, listing: repository.commit(commit) };
  }
  return undefined;
}

/** With no commit, the empty base that precedes the first. */
function baseAt(repository: Repository, commit: string | undefined): BaseRevision {
  return {
    commit,
    listing: commit ? repository.commit(commit) : new Map(),
    messages: "",
    *ancestors() {
      for (const id of commit ? repository.ancestors(commit, MOST_ANCESTORS) : []) yield repository.commit(id);
    },
  };
}

/** Listings of one repository share the blobs of equal content. */
function isSame(a: Listing, b: Listing): boolean {
  if (a.size !== b.size) return false;
  for (const [path, entry] of a) {
    const other = b.get(path);
    if (other?.kind !== entry.kind || ("blob" in entry && "blob" in other && entry.blob !== other.blob)) return false;
  }
  return true;
}
