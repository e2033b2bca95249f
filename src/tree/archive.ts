import { gunzipSync } from "node:zlib";
import { Parser, type ReadEntry } from "tar";
import { LIMITS, type Tree } from "../model/index.js";
import { Memo } from "../util/index.js";
import { type Entry, EntryTree } from "./entry-tree.js";
import { memoryEntry } from "./memory.js";
import { joinPath, leavesRoot } from "./paths.js";

/** An archive that is damaged, too large, or names a path outside itself. The message completes "The archive ...". */
export class BadArchive extends Error {}

const FILE_TYPES = new Set(["File", "OldFile", "ContiguousFile"]);

/** The regular files of a `.tar.gz`, held in memory. Links are left out, so no path leads outside. */
export function archiveTree(compressed: Uint8Array, memo = new Memo()): Tree {
  const entries = new Map<string, Entry>();
  const onReadEntry = (entry: ReadEntry): void => {
    const path = joinPath(entry.path.replaceAll("\\", "/"));
    if (leavesRoot(path) || /^(?:[a-z]:)?[/\\]/i.test(entry.path)) throw new BadArchive("names a path outside itself");
    if (path.length > LONGEST_PATH) throw new BadArchive("names a path that is too long");
    if (entries.size >= LIMITS.archiveFiles.most) throw overLimit("archiveFiles");
    const chunks: Buffer[] = [];
    entry.on("end", () => {
      if (FILE_TYPES.has(entry.type) && path !== ".") entries.set(path, memoryEntry(Buffer.concat(chunks)));
    });
    entry.on("data", (chunk: Buffer) => chunks.push(chunk));
  };
  const onwarn = (): never => {
    throw new BadArchive("is not a whole tar file");
  };
  new Parser({ onReadEntry, onwarn, brotli: false, zstd: false }).end(decompress(compressed));
  return new EntryTree(entries, memo);
}

const LONGEST_PATH = 4096;

function decompress(compressed: Uint8Array): Buffer {
  let tar: Buffer;
  try {
    tar = gunzipSync(compressed, { maxOutputLength: LIMITS.archiveBytes.most });
  } catch (error) {
    throw error instanceof RangeError ? overLimit("archiveBytes") : new BadArchive("is not a whole gzip file");
  }
  // The parser would unpack a second layer by itself, with no limit.
  if (tar[0] === 0x1f && tar[1] === 0x8b) throw new BadArchive("is compressed twice");
  return tar;
}

function overLimit(limit: "archiveBytes" | "archiveFiles"): BadArchive {
  return new BadArchive(`is over the limit of ${LIMITS[limit].most.toLocaleString("en")} ${LIMITS[limit].unit}`);
}
