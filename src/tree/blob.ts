import { createHash } from "node:crypto";
import type { Blob } from "./entry-tree.js";

const decoder = new TextDecoder();

/** A blob over a function that fetches its bytes. The bytes themselves are not kept. */
export function lazyBlob(bytes: () => Uint8Array, size: () => number, identify = () => gitId(bytes())): Blob {
  let text: string | undefined;
  let id: string | undefined;
  let length: number | undefined;
  return {
    bytes,
    size: () => {
      length ??= size();
      return length;
    },
    text: () => {
      if (text !== undefined) return text;
      const content = bytes();
      length = content.length;
      text = decoder.decode(content);
      return text;
    },
    id: () => {
      id ??= identify();
      return id;
    },
  };
}

/** The id that git gives this content, so that a file on disk can be compared with a commit's. */
export function gitId(bytes: Uint8Array, algorithm = "sha1"): string {
  return createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}
