import { createHash } from "node:crypto";
import { FetchError } from "./failure.js";

/** The digest of a download, as `sha256:…`. Throws if another was expected. */
export function verifyDigest(bytes: Uint8Array, expected?: string): string {
  const algorithm = expected?.startsWith("sha512:") ? "sha512" : "sha256";
  const digest = `${algorithm}:${createHash(algorithm).update(bytes).digest("hex")}`;
  if (expected !== undefined && digest !== expected) throw new FetchError("the download does not match its digest");
  return digest;
}
