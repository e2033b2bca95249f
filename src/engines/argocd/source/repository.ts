import { validRange } from "semver";
import {
  type GitReference,
  type Input,
  isUnresolvedText,
  type OciReference,
  type Place,
  type RenderContext,
  type SourceLocation,
  type Tree,
  type Unknown,
} from "../../../model/index.js";
import { findSource } from "../../../tree/external.js";

export interface RepositoryReference {
  readonly url: string;
  readonly revision: string;
  /** What is asked of it, if that is known. */
  readonly path?: string;
  readonly place: Place;
  /** The field that holds the revision. */
  readonly version?: Place;
}

/** The files of a repository that a source or a generator names. */
export interface RepositoryFiles {
  readonly tree: Tree;
  /** The repository's top in the tree. */
  readonly top: string;
  /** Set unless it is the revision at hand. */
  readonly input?: Input;
}

/** The files of a referenced repository, or why they cannot be seen. */
export function openRepository(request: RepositoryReference, context: RenderContext): RepositoryFiles | Unknown {
  const { url, revision, path, place, version } = request;
  const location = locate(request, context);
  if (location.state === "local") return { tree: context.tree, top: location.directory };
  const identity = path && path !== "." ? `${url}//${path}` : url;
  const found = findSource(context, { url, reference: artifactOf(url, revision), location, path });
  if (found.tree) {
    const input: Input = {
      file: found.tree.origin(path ?? "."),
      role: "other",
      place,
      external: { identity, version },
    };
    return { tree: found.tree, top: ".", input };
  }
  const reference = isDefault(revision) ? identity : `${identity}@${revision}`;
  const reason = location.state === "pinned" ? "pinned-source" : "external-source";
  return { reason, reference, identity, place, hint: found.hint };
}

/** The directory that is the top of a referenced repository, if that is the revision at hand. */
export function localTop(request: RepositoryReference, context: RenderContext): string | undefined {
  const location = locate(request, context);
  return location.state === "local" ? location.directory : undefined;
}

function locate({ url, revision, path, place }: RepositoryReference, context: RenderContext): SourceLocation {
  if (!url && context.isRoot && (context.root.kind === "config" || context.root.chart))
    return { state: "local", directory: "." };
  const pinned = isPinned(revision);
  const branch = pinned || isDefault(revision) ? undefined : revision.replace(/^refs\/heads\//, "");
  return context.locate({ url, branch, pinned, path, declaredIn: place.file });
}

function isDefault(revision: string): boolean {
  return revision === "" || revision === "HEAD" || isUnresolvedText(revision);
}

/** An OCI revision is a digest, a range or a tag (`util/oci/client.go`, `resolveRevision`). */
function artifactOf(url: string, revision: string): GitReference | OciReference {
  const wanted = revision === "HEAD" ? undefined : revision || undefined;
  if (!url.startsWith("oci://")) return { kind: "git", url, revision: wanted };
  // The same file's `compressedLayerExtracterStore.Push` moves a chart up out of its folder.
  const artifact = { kind: "oci", url, unpacksChart: true } as const;
  if (revision.startsWith("sha256:")) return { ...artifact, digest: revision };
  return /^[\w.+-]*$/.test(revision) && !/\.x$/.test(revision)
    ? { ...artifact, tag: wanted }
    : { ...artifact, semver: wanted };
}

/** A commit, a tag or a range of versions, as far as its spelling tells it from a branch. */
function isPinned(revision: string): boolean {
  if (/^([0-9a-f]{7,64}|sha256:.*|refs\/tags\/.*)$/.test(revision)) return true;
  return /[.*]/.test(revision) && validRange(revision) !== null;
}
