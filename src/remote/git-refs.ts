import type { GitReference } from "../model/index.js";
import { highestVersion, parseVersion } from "../util/index.js";
import { isExactVersion } from "./references.js";

export interface GitTarget {
  /** Absent if the commit was named by its id. */
  readonly ref?: string;
  /** It may be abbreviated. */
  readonly commit: string;
}

/** The commit of each ref, from what `git ls-remote` or `git show-ref --dereference` prints. */
export function parseRefs(listing: string): Map<string, string> {
  // The commit of an annotated tag follows the tag's own id, and so replaces it.
  return new Map([...listing.matchAll(/^(\w+)[ \t]([^^\n]+)/gm)].map(([, id = "", ref = ""]) => [ref, id]));
}

/** In the order of source-controller's `gitCheckout`. A `revision` is looked up as git looks up a name. */
export function targetOf(reference: GitReference, refs: ReadonlyMap<string, string>): GitTarget | undefined {
  const { commit, revision, semver, tag, branch } = reference;
  const byId = (id = ""): GitTarget | undefined =>
    /^[0-9a-f]{7,40}$/i.test(id) ? { commit: id.toLowerCase() } : undefined;
  const byName = (ref: string): GitTarget | undefined => {
    const found = refs.get(ref);
    return found ? { ref, commit: found } : undefined;
  };
  const byRange = (range: string): GitTarget | undefined => {
    const tags = [...refs.keys()].flatMap((ref) => /^refs\/tags\/(.+)/.exec(ref)?.[1] ?? []);
    return byName(`refs/tags/${highestVersion(tags.filter(isExactVersion), range) ?? ""}`);
  };
  if (commit) return byId(commit);
  if (revision) {
    const named = byName(revision) ?? byName(`refs/tags/${revision}`) ?? byName(`refs/heads/${revision}`);
    // A single version, such as `v1.2`, is a name and never a range (Argo CD's `util/versions`, `MaxVersion`).
    return named ?? (parseVersion(revision) ? undefined : byRange(revision)) ?? byId(revision);
  }
  if (semver) return byRange(semver);
  return byName(tag ? `refs/tags/${tag}` : branch ? `refs/heads/${branch}` : "HEAD");
}

export function shortName(ref: string | undefined): string | undefined {
  return ref?.replace(/^refs\/(?:heads|tags)\//, "");
}
