import type { Repository } from "../git/repository.js";
import { readTextFile } from "../tree/disk-paths.js";
import { RunError, stringAt, type Value, valueAt } from "../util/index.js";

/** What `--base` stands for. */
export interface BaseTarget {
  /** Absent if the job is for no change: a schedule, a tag, the first push. */
  readonly revision?: string;
  /** The branch that the change lands on. */
  readonly branch?: string;
  /** The head replaces this revision, as in a push, so all that only the revision has is deleted. */
  readonly isReplaced?: boolean;
}

/** What `--base auto` stands for in a GitHub or GitLab job. */
export function ciBase(repository: Repository, head: string | undefined, env = process.env): BaseTarget {
  if (env.GITHUB_ACTIONS || env.GITHUB_EVENT_PATH || env.GITHUB_BASE_REF) return githubBase(repository, head, env);
  if (env.GITLAB_CI || env.CI_MERGE_REQUEST_DIFF_BASE_SHA || env.CI_COMMIT_BEFORE_SHA) {
    return gitlabBase(repository, env);
  }
  throw new RunError("The revision auto needs the environment of a GitHub or GitLab job: name one, as in --base main.");
}

function githubBase(repository: Repository, head: string | undefined, env: NodeJS.ProcessEnv): BaseTarget {
  const event = readEvent(env.GITHUB_EVENT_PATH);
  const branch = stringAt(event, "pull_request", "base", "ref") ?? (env.GITHUB_BASE_REF || undefined);
  const recorded = stringAt(event, "pull_request", "base", "sha") ?? (branch && `origin/${branch}`);
  if (recorded) {
    // GitHub's test merge may sit on a newer tip than the event names. The commits between are not this change's.
    const [tip, merged] = head ? repository.parents(head) : [];
    const isTestMerge = merged !== undefined && merged === stringAt(event, "pull_request", "head", "sha");
    return { revision: isTestMerge ? tip : recorded, branch };
  }
  const queued = stringAt(event, "merge_group", "base_sha");
  if (queued) return { revision: queued, branch: branchIn(stringAt(event, "merge_group", "base_ref")) };
  return pushBase(repository, {
    before: stringAt(event, "before"),
    forced: valueAt(event, "forced") === true,
    branch: branchIn(stringAt(event, "ref")),
    trunk: stringAt(event, "repository", "default_branch"),
  });
}

function gitlabBase(repository: Repository, env: NodeJS.ProcessEnv): BaseTarget {
  // Only a merged-results pipeline has the first, and there the head holds all of the target's commits.
  const target = env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA || env.CI_MERGE_REQUEST_DIFF_BASE_SHA;
  if (target) return { revision: target, branch: env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME };
  const { CI_COMMIT_BEFORE_SHA: before, CI_COMMIT_BRANCH: branch, CI_DEFAULT_BRANCH: trunk } = env;
  return pushBase(repository, { before, branch, trunk, forced: !repository.shallow });
}

interface Push {
  readonly before?: string;
  /** The commit before may be on no branch any more, so that no clone has it. */
  readonly forced: boolean;
  readonly branch?: string;
  readonly trunk?: string;
}

/** The commit before the push. A branch that is new, or whose old tip is gone, is compared with the default branch. */
function pushBase(repository: Repository, { before, forced, branch, trunk }: Push): BaseTarget {
  if (!before) return { branch };
  const ofTrunk = branch && trunk && branch !== trunk ? `origin/${trunk}` : undefined;
  if (/^0+$/.test(before)) return { revision: ofTrunk, branch };
  if (ofTrunk && forced && !repository.resolve(before)) return { revision: ofTrunk, branch };
  return { revision: before, branch, isReplaced: true };
}

function branchIn(ref: string | undefined): string | undefined {
  return /^refs\/heads\/(.+)/.exec(ref ?? "")?.[1];
}

function readEvent(file: string | undefined): Value {
  const text = file ? readTextFile(file) : "null";
  try {
    return JSON.parse(text) as Value;
  } catch {
    throw new RunError(`${file}, which GITHUB_EVENT_PATH names, is not JSON.`);
  }
}
