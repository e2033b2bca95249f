// actions/checkout brings one commit. A comparison needs the base, and every commit from there to the head.
import { spawnSync } from "node:child_process";

export class ActionError extends Error {}

// The first step also covers the ancestors that stand in for a base that does not build.
const DEEPER = ["--depth=50", "--depth=1000", "--unshallow"];

/** Fetches what is missing, and returns the base as `--base` should name it. What stays missing, the CLI reports. */
export function fetchHistory(directory, base, env, event) {
  const git = (...args) => {
    const { status, stdout } = spawnSync("git", args, { cwd: directory, encoding: "utf8", maxBuffer: 1 << 30 });
    return status === 0 ? stdout.trim() : undefined;
  };
  const commit = (revision) => git("rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`);
  const isShallow = () => git("rev-parse", "--is-shallow-repository") === "true";
  const fetch = (depth, ...wanted) => {
    const options = ["--quiet", "--no-tags", "--no-recurse-submodules", ...(isShallow() ? [depth] : [])];
    return git("fetch", ...options, "--end-of-options", "origin", ...wanted) !== undefined;
  };

  const head = commit("HEAD");
  if (!head) throw new ActionError(`${directory} is in no git checkout. Run actions/checkout first.`);
  const candidates =
    base === "auto" ? basesOfEvent(env, event, head, git("cat-file", "commit", head)) : spellings(base, head);
  const found = candidates.find(({ name, source }) => commit(name) || (fetch(DEEPER[0], source) && commit(name)));
  if (!found) return base;

  // Where history is cut off within the change, old commits would pass for part of it, with their Allow-Delete lines.
  const id = commit(found.name);
  const isComplete = () => !isShallow() || (commit(`${id}^`) && !git("rev-list", "--max-parents=0", head, `^${id}`));
  for (const depth of DEEPER) {
    if (isComplete()) break;
    if (!fetch(depth, head, id)) {
      throw new ActionError("The history of the change cannot be fetched. Check out with fetch-depth: 0.");
    }
  }
  if (git("config", "--get-regexp", "^remote\\..*\\.promisor$")) fetchContent(git, head, id);
  return base === "auto" ? base : found.name;
}

/** A partial clone fetches the files that git is asked to compare. */
function fetchContent(git, head, base) {
  const compare = ["--shortstat", "--no-renames", "--no-ext-diff", "--no-textconv"];
  // The CLI may compare with the base itself, with the merge base, or with the first parent of a test merge.
  const bases = new Set([base, git("merge-base", base, head), git("rev-parse", "--verify", "--quiet", `${head}^`)]);
  for (const commit of [...bases].filter(Boolean)) git("diff", ...compare, commit, head, "--");
  // Its ancestors stand in for a base that does not build.
  git("log", ...compare, "--first-parent", "-m", "--max-count=20", base, "--");
}

const byId = (id) => ({ name: id, source: id });
const byBranch = (name) => ({ name: `origin/${name}`, source: `+refs/heads/${name}:refs/remotes/origin/${name}` });

/** A revision may be a commit, a branch, a tag, or a way back from the head. */
function spellings(revision, head) {
  if (/^[0-9a-f]{40,64}$/.test(revision)) return [byId(revision)];
  if (/^HEAD\b|[~^:*]/.test(revision)) return [{ name: revision, source: head }];
  const tag = { name: revision, source: `refs/tags/${revision}:refs/tags/${revision}` };
  return [byBranch(revision.replace(/^origin\//, "")), tag];
}

/** What `--base auto` may ask for, best first. */
function basesOfEvent(env, event, head, headObject) {
  const { pull_request: request, merge_group: group, before, repository } = event;
  if (request) {
    const holdsRequest = head === request.head?.sha || headObject.includes(`\nparent ${request.head?.sha}\n`);
    if (holdsRequest || env.GITHUB_EVENT_NAME !== "pull_request_target") return [byId(request.base.sha)];
    throw new ActionError("The checkout does not hold the pull request. Run this on the pull_request event.");
  }
  if (group) return [byId(group.base_sha)];
  if (!before) return [];
  // A new branch has no earlier commit, and that of a forced push may be gone.
  const trunk = repository?.default_branch;
  return [...(/[^0]/.test(before) ? [byId(before)] : []), ...(trunk ? [byBranch(trunk)] : [])];
}
