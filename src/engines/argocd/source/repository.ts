import { validRange } from "semver";
import { isUnresolvedText, type Place, type RenderContext, type Unknown } from "../../../model/index.js";

export interface RepositoryReference {
  readonly url: string;
  readonly revision: string;
  /** What is asked of it, if that is known. */
  readonly path?: string;
  readonly place: Place;
}

/** The directory that is the top of a referenced repository, or why its files are not the ones at hand. */
export function repositoryTop(
  { url, revision, path, place }: RepositoryReference,
  context: RenderContext,
): string | Unknown {
  if (context.isRoot && context.root.kind === "config") return ".";
  const pinned = isPinned(revision);
  const follows = pinned || revision === "" || revision === "HEAD" || isUnresolvedText(revision);
  const branch = follows ? undefined : revision.replace(/^refs\/heads\//, "");
  const location = context.locate({ url, branch, pinned, path, declaredIn: place.file });
  if (location.state === "local") return location.directory;
  const identity = path && path !== "." ? `${url}//${path}` : url;
  const reference = branch || pinned ? `${identity}@${revision}` : identity;
  if (location.state === "pinned") return { reason: "pinned-source", reference, identity, place };
  const hint = "If that is this repository, list its URL under `sources` in .gitops-lint.yaml.";
  return { reason: "external-source", reference, identity, place, hint };
}

/** A commit, a tag or a range of versions, as far as its spelling tells it from a branch. */
function isPinned(revision: string): boolean {
  if (/^([0-9a-f]{7,64}|sha256:.*|refs\/tags\/.*)$/.test(revision)) return true;
  return /[.*]/.test(revision) && validRange(revision) !== null;
}
