import { resolve } from "node:path";
import glob from "fast-glob";
import type { Tree } from "../model/index.js";
import { Memo, RunError } from "../util/index.js";
import { systemReason } from "../util/system-error.js";
import { Disk } from "./disk.js";
import { type Entry, EntryTree } from "./entry-tree.js";

/** The tree of a directory as it lies on disk, whatever git may know of it. */
export function directoryTree(directory: string, memo = new Memo()): Tree {
  const root = resolve(directory);
  const disk = new Disk(root);
  const entries = new Map<string, Entry>();
  for (const { path, dirent } of listAll(root)) {
    if (dirent.isDirectory()) entries.set(path, { kind: "directory" });
    else if (dirent.isFile()) entries.set(path, disk.entryOfKind("file", path));
    else if (dirent.isSymbolicLink()) entries.set(path, disk.entryOfKind("symlink", path));
  }
  return new EntryTree(entries, memo);
}

function listAll(cwd: string): glob.Entry[] {
  const ignore = ["**/.git", "**/node_modules"];
  try {
    return glob.sync("**", { cwd, ignore, dot: true, onlyFiles: false, followSymbolicLinks: false, objectMode: true });
  } catch (error) {
    // Passing over a directory would make it look empty.
    throw new RunError(`${(error as NodeJS.ErrnoException).path} cannot be listed: ${systemReason(error)}.`);
  }
}
