import { createHash } from "node:crypto";
import type { Blob } from "./entry-tree.js";

const decoder = new TextDecoder();

/** A blob over a function that fetches its bytes. Only the text and the id are kept. */
export function lazyBlob(bytes: () => Uint8Array, size: () => number, algorithm = "sha1"): Blob {
  let text: string | undefined;
  let id: string | undefined;
  return {
    bytes,
    size,
    text: () => {
      text ??= decoder.decode(bytes());
      return text;
    },
    id: () => {
      id ??= gitId(bytes(), algorithm);
      return id;
    },
  };
}

/** The id that git gives this content, so that a file on disk can be compared with a commit's. */
function gitId(bytes: Uint8Array, algorithm: string): string {
  return createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}
