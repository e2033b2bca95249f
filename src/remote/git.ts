import type { GitReference } from "../model/index.js";
import { FetchError } from "./failure.js";
import { shortName, targetOf } from "./git-refs.js";
import { GitRemote } from "./git-remote.js";
import type { Network } from "./network.js";
import { canMove, wantedOf } from "./references.js";
import type { Answer } from "./store.js";

export async function fetchGit(network: Network, reference: GitReference, isMirror: boolean): Promise<Answer> {
  const remote = new GitRemote(network);
  try {
    await remote.open(reference.url, isMirror);
    const target = targetOf(reference, canMove(reference) ? await remote.refs(reference.revision) : new Map());
    if (!target) throw new FetchError(`the repository has nothing that matches ${wantedOf(reference) ?? "HEAD"}`);
    const { ref, commit } = target;
    const revision = network.store.has(`commit ${commit}`) ? commit : await remote.fetch(commit, ref);
    const content = await network.store.ensure(`commit ${revision}`, () => remote.tree(revision));
    return { content, version: shortName(ref), revision };
  } finally {
    remote.close();
  }
}
