import { kindOf } from "../../../kubernetes/manifest.js";
import type { Manifest, SourceRequest } from "../../../model/index.js";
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
