import { requireCommit, requireMergeBase } from "../git/commits.js";
import { isSameListing, type Listing } from "../git/listing.js";
import type { Repository } from "../git/repository.js";
import { type BaseTarget, ciBase } from "./ci-base.js";
import type { RunOptions } from "./options.js";

const MOST_ANCESTORS = 20;

export interface BaseRevision {
  /** Absent before the first commit. */
  readonly commit?: string;
  readonly listing: Listing;
  /** The other parent of a merge in progress. */
  readonly merged?: Listing;
  /** The remote-tracking branch that is deployed, given the branches that the manifests follow. */
  readonly deployed?: (followed: readonly string[]) => DeployedBranch | undefined;
  /** Nearest first, each listed when it is reached. */
  ancestors(): Iterable<{ readonly commit: string; readonly listing: Listing }>;
  /** The messages of the commits between the base and the head. */
  readonly messages: string;
}

interface DeployedBranch {
  readonly name: string;
  readonly listing: Listing;
}

interface BaseChoice {
  /** Absent if the run compares nothing. */
  readonly base?: BaseRevision;
  /** The branch that the change lands on. */
  readonly branch?: string;
  readonly notes: readonly string[];
}

/** What the head is compared with. `named` is the commit of `--head`. */
export function chooseBase(
  repository: Repository,
  head: Listing,
  named: string | undefined,
  options: RunOptions,
): BaseChoice {
  const { staged, alwaysCompare } = options;
  if (options.base === undefined && !staged && !alwaysCompare) return { notes: [] };
  const tip = named ?? repository.resolve("HEAD");
  const mergeHeads = named ? [] : repository.mergeHeads();
  const { revision, branch, isReplaced = false } = targetOf(repository, options.base, tip);
  if (revision !== undefined) {
    return { ...namedBase(repository, revision, tip ? [tip, ...mergeHeads] : [], isReplaced), branch };
  }

  const notes =
    options.base === "auto" ? ["This job is for no pull request or push, so --base auto found no base."] : [];
  if (!staged && !alwaysCompare) return { branch, notes };
  if (named) return { base: parentBase(repository, named), branch, notes };

  const base: BaseRevision = {
    ...baseAt(repository, tip),
    merged: mergeHeads[0] === undefined ? undefined : repository.commit(mergeHeads[0]),
    deployed: staged ? (followed) => deployedRevision(repository, followed, tip) : undefined,
  };
  // A message with nothing staged, as in `git commit --amend`, is a commit that changes nothing.
  const isCommit = options.messageFile !== undefined || mergeHeads.length > 0;
  if (alwaysCompare || isCommit || !isSameListing(head, base.listing)) return { base, branch, notes };
  return { branch, notes: [...notes, "Nothing is staged, so the whole repository was checked."] };
}

function targetOf(repository: Repository, base: string | undefined, tip: string | undefined): BaseTarget {
  if (base === undefined) return {};
  return base === "auto" ? ciBase(repository, tip) : { revision: base, branch: repository.branchOf(base) };
}

/** The base for `--base`: where the heads left the revision or, if they replace it, the revision itself. */
function namedBase(
  repository: Repository,
  revision: string,
  heads: readonly string[],
  isReplaced: boolean,
): BaseChoice {
  const target = requireCommit(repository, revision, "--base");
  // A shallow clone must reach the merge base even so, or old commits would pass for part of the change.
  const shared = isReplaced && !repository.shallow ? target : requireMergeBase(repository, revision, target, heads);
  const commit = isReplaced ? target : shared;
  const ahead = `${revision} is ahead of the head. What only ${revision} has was not compared, and a forced push would delete it.`;
  return {
    base: { ...baseAt(repository, commit), messages: repository.messages(commit, heads) },
    notes: commit === heads[0] && commit !== target ? [ahead] : [],
  };
}

function parentBase(repository: Repository, commit: string): BaseRevision {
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
): DeployedBranch | undefined {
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
      for (const id of commit ? repository.ancestors(commit, MOST_ANCESTORS) : [])
        yield { commit: id, listing: repository.commit(id) };
    },
  };
}
