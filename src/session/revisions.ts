import { requireCommit } from "../git/commits.js";
import type { Listing } from "../git/listing.js";
import type { Repository } from "../git/repository.js";
import { RunError } from "../util/index.js";
import { type BaseRevision, chooseBase } from "./base.js";
import { ciBase } from "./ci-base.js";
import type { RunOptions } from "./options.js";

/** The revisions of one run, as listings from the top of the repository. */
export interface RevisionListings {
  readonly head: Listing;
  /** Absent if the head is the working tree or the index. */
  readonly headCommit?: string;
  readonly base?: BaseRevision;
  /** The revision of `--config-from`. It is absent for `auto` in a job that has no base. */
  readonly configFrom?: Listing;
  /** The branches that the head and the base stand for. */
  readonly branches: readonly string[];
  readonly notes: readonly string[];
}

export function openRevisions(repository: Repository, options: RunOptions): RevisionListings {
  if (options.staged && options.head !== undefined) {
    throw new RunError("--staged and --head both name the head: give only one of them.");
  }
  const named = options.head === undefined ? undefined : requireCommit(repository, options.head, "--head");
  const head = named ? repository.commit(named) : options.staged ? repository.index() : repository.workingTree();
  const { base, branch, notes } = chooseBase(repository, head, named, options);
  const branches = new Set([...repository.branches(options.head), ...(branch ? [branch] : [])]);
  return {
    head,
    headCommit: named,
    base,
    configFrom: configRevision(repository, options),
    branches: [...branches],
    notes,
  };
}

function configRevision(repository: Repository, { configFrom, head }: RunOptions): Listing | undefined {
  const revision = configFrom === "auto" ? ciBase(repository, repository.resolve(head ?? "HEAD")).revision : configFrom;
  return revision === undefined ? undefined : repository.commit(requireCommit(repository, revision, "--config-from"));
}

/** The first flag of the run that only a git repository can serve. */
export function revisionFlag({ base, head, staged, configFrom, alwaysCompare }: RunOptions): string | undefined {
  const flags = {
    "--base": base,
    "--head": head,
    "--staged": staged,
    "--config-from": configFrom,
    plan: alwaysCompare,
  };
  return Object.entries(flags).find(([, value]) => value !== undefined && value !== false)?.[0];
}
