import { kindOf } from "../../../kubernetes/manifest.js";
import {
  type GitReference,
  type Manifest,
  type OciReference,
  type Place,
  placeOf,
  type Resource,
  type SourceRequest,
} from "../../../model/index.js";
import { sourceSpec } from "../spec.js";

/** Where a source object fetches from. The URL is absent if it names none. */
export function addressOf(manifest: Manifest): Partial<Pick<SourceRequest, "url" | "branch" | "pinned">> {
  const { url, endpoint, bucketName, ref } = sourceSpec(manifest);
  if (kindOf(manifest) === "Bucket") return { url: endpoint && `${endpoint}/${bucketName}` };
  if (ref.commit || ref.digest) return { url, pinned: true };
  if (ref.name) {
    const isPinned = /^refs\/(?!heads\/)/.test(ref.name);
    return isPinned ? { url, pinned: true } : { url, branch: ref.name.replace(/^refs\/heads\//, "") };
  }
  if (ref.semver) return { url, pinned: true };
  if (kindOf(manifest) === "GitRepository") return ref.tag ? { url, pinned: true } : { url, branch: ref.branch };
  // An OCI tag moves, unless it is a version; pipelines name it after the branch that they pack.
  if (ref.tag === undefined || ref.tag === "latest") return { url };
  return /^v?\d/.test(ref.tag) ? { url, pinned: true } : { url, branch: ref.tag };
}

/** What source-controller downloads for a GitRepository or an OCIRepository. */
export function referenceOf(manifest: Manifest): GitReference | OciReference | undefined {
  const { url, ref, layerSelector, insecure } = sourceSpec(manifest);
  const { branch, commit, digest, name, semver, semverFilter, tag } = ref;
  if (!url) return undefined;
  if (kindOf(manifest) === "OCIRepository")
    return { kind: "oci", url, digest, semver, semverFilter, tag, mediaType: layerSelector.mediaType, insecure };
  // `git.DefaultBranch` of fluxcd/pkg, whatever the remote's own default is.
  const isPinned = commit || name || semver || tag;
  return { kind: "git", url, commit, revision: name, semver, tag, branch: isPinned ? undefined : branch || "master" };
}

/** The field of `ref` that wins, in the order of source-controller's `getArtifactRef` and `gitCheckout`. */
export function revisionOf(source: Resource | undefined): { url?: string; version: string; at?: () => Place } {
  if (!source) return { version: "" };
  const { url, ref } = sourceSpec(source.manifest);
  const field = (["digest", "commit", "name", "semver", "tag", "branch"] as const).find((key) => ref[key]);
  return field
    ? { url, version: ref[field] ?? "", at: () => placeOf(source, "spec", "ref", field) }
    : { url, version: "" };
}
