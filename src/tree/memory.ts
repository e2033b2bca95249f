import type { Tree } from "../model/index.js";
import { Memo } from "../util/index.js";
import { lazyBlob } from "./blob.js";
import { type Entry, EntryTree } from "./entry-tree.js";

export type MemoryFile = string | Uint8Array | { readonly symlink: string };

/** A tree from paths and their contents. */
export function memoryTree(files: Readonly<Record<string, MemoryFile>>, memo = new Memo()): Tree {
  return new EntryTree(new Map(Object.entries(files).map(([path, file]) => [path, memoryEntry(file)])), memo);
}

export function memoryEntry(file: MemoryFile): Entry {
  const isLink = typeof file === "object" && "symlink" in file;
  const bytes = Buffer.from(isLink ? file.symlink : file);
  const blob = lazyBlob(
    () => bytes,
    () => bytes.length,
  );
  return { kind: isLink ? "symlink" : "file", blob };
}
