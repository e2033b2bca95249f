import type { ArtifactReference } from "../model/index.js";
import { FetchError } from "./failure.js";
import { climbs, type Mirrors, mirrored, parseUrl, withoutEndSlash } from "./urls.js";

const PROTOCOLS: Record<ArtifactReference["kind"], readonly string[]> = {
  chart: ["https:", "http:", "oci:"],
  oci: ["oci:"],
  git: ["https:", "http:", "ssh:"],
  file: ["https:", "http:"],
};

export function isExactVersion(version = ""): boolean {
  return /^v?\d+\.\d+\.\d+(?:-[\w.-]+)?(?:\+[\w.-]+)?$/.test(version);
}

function isCommitId(revision = ""): boolean {
  return /^[0-9a-f]{40}$/i.test(revision);
}

/** The controllers follow a tag that is moved, but do not download a chart's version twice. */
export function canMove(reference: ArtifactReference): boolean {
  if (reference.kind === "chart") return !isExactVersion(reference.version);
  if (reference.kind === "oci") return !reference.digest;
  return reference.kind === "file" || !(reference.commit || isCommitId(reference.revision));
}

/** What rules a reference out before anything is contacted. A mirror may stand in for any protocol. */
export function whyUnfetchable({ kind, url }: ArtifactReference, mirrors: Mirrors): FetchError | undefined {
  const mirror = mirrored(url, mirrors);
  const protocol = parseUrl(mirror ?? url)?.protocol;
  if (!protocol || climbs(url)) return new FetchError("its URL is not valid");
  if (PROTOCOLS[kind].includes(protocol) || (mirror && /^https?:$/.test(protocol))) return undefined;
  return new FetchError(`${protocol}// is not supported`, "Name a mirror of it in fetch.mirrors.");
}

/** The version, tag or other revision that counts, as it is written. */
export function wantedOf(reference: ArtifactReference): string | undefined {
  if (reference.kind === "chart") return reference.version;
  if (reference.kind === "oci") return reference.digest || reference.semver || reference.tag;
  if (reference.kind === "file") return undefined;
  return reference.commit || reference.revision || reference.semver || reference.tag || reference.branch;
}

export function describeReference(reference: ArtifactReference): string {
  const address = reference.kind === "chart" ? `${withoutEndSlash(reference.url)}/${reference.name}` : reference.url;
  return [address, wantedOf(reference)].filter(Boolean).join("@");
}
