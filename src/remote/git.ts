import type { GitReference } from "../model/index.js";
import { highestVersion } from "../util/index.js";
import { FetchError } from "./failure.js";
import { GitRemote } from "./git-remote.js";
import type { Network } from "./network.js";
import { isCommitId, isExactVersion } from "./references.js";
import type { Answer } from "./store.js";

const ABBREVIATED_ID = /^[0-9a-f]{7,39}$/i;

export async function fetchGit(network: Network, reference: GitReference, isMirror: boolean): Promise<Answer> {
  const remote = new GitRemote(network);
  try {
    await remote.open(reference.url, isMirror);
    const { ref, commit } = await targetOf(remote, reference);
    const known = isCommitId(commit) && network.store.has(`commit ${commit}`);
    const revision = known ? commit : await remote.fetch(commit, ref);
    const content = await network.store.ensure(`commit ${revision}`, () => remote.tree(revision));
    return { content, version: ref?.replace(/^refs\/(?:heads|tags)\//, ""), revision };
  } finally {
    remote.close();
  }
}

/** In the order of source-controller's `gitCheckout`. A `revision` is looked up as git looks up a name. */
async function targetOf(remote: GitRemote, reference: GitReference): Promise<{ ref?: string; commit: string }> {
  const { commit, revision, semver, tag, branch } = reference;
  const id = commit || (isCommitId(revision) ? revision : undefined);
  if (id) {
    if (!isCommitId(id) && !ABBREVIATED_ID.test(id)) throw new FetchError("its commit is not a commit id");
    return { commit: id.toLowerCase() };
  }
  const refs = await remote.refs(revision);
  const inRange = (range: string): string => {
    const tags = [...refs.keys()].flatMap((ref) => /^refs\/tags\/(.+)/.exec(ref)?.[1] ?? []);
    return `refs/tags/${highestVersion(tags.filter(isExactVersion), range) ?? ""}`;
  };
  let candidates = [tag ? `refs/tags/${tag}` : branch ? `refs/heads/${branch}` : "HEAD"];
  if (semver) candidates = [inRange(semver)];
  if (revision) candidates = [revision, `refs/tags/${revision}`, `refs/heads/${revision}`, inRange(revision)];
  for (const ref of candidates) {
    const found = refs.get(ref);
    if (found) return { ref, commit: found };
  }
  if (revision && ABBREVIATED_ID.test(revision)) return { commit: revision.toLowerCase() };
  throw new FetchError(
    `the repository has no branch or tag that matches ${revision || semver || tag || branch || "HEAD"}`,
  );
}
