import type { Tree } from "../model/index.js";
import { blobOf, type Entry, EntryTree } from "./entry-tree.js";
import { type MemoryFile, memoryEntry } from "./memory.js";
import { ancestorsOf } from "./paths.js";

/** Every path below a directory, parents first. A directory that `enter` refuses is left out whole. */
export function walk(tree: Tree, directory: string, enter: (directory: string) => boolean = () => true): string[] {
  const paths: string[] = [];
  const visit = (current: string): void => {
    for (const path of tree.list(current)) {
      const isDirectory = tree.kind(path) === "directory";
      if (isDirectory && !enter(path)) continue;
      paths.push(path);
      if (isDirectory) visit(path);
    }
  };
  visit(directory);
  return paths;
}

/** What is at `path`, as an entry for a view. It keeps its place in the repository wherever the view puts it. */
export function entryOf(tree: Tree, path: string): Entry {
  const kind = tree.kind(path) ?? "directory";
  if (kind === "directory") return { kind };
  if (kind === "submodule") return { kind, commit: tree.id(path) };
  return { kind, blob: blobOf(tree, path), origin: tree.origin(path) };
}

/** The tree with files written, and with files or directories removed (`null`). As in git, no directory stays empty. */
export function withFiles(tree: Tree, files: Readonly<Record<string, MemoryFile | null>>): Tree {
  const entries = Object.entries(files).map(
    ([path, file]) => [path, file === null ? null : memoryEntry(file)] as const,
  );
  return withEntries(tree, new Map(entries));
}

/** As `withFiles`, for entries that are taken from a tree. */
export function withEntries(tree: Tree, written: ReadonlyMap<string, Entry | null>): Tree {
  const isReplaced = (path: string): boolean => written.has(path);
  const entries = new Map<string, Entry>();
  for (const path of walk(tree, ".")) {
    const stays = tree.kind(path) !== "directory" && ![path, ...ancestorsOf(path)].some(isReplaced);
    if (stays) entries.set(path, entryOf(tree, path));
  }
  for (const [path, entry] of written) {
    if (entry) entries.set(path, "blob" in entry ? { kind: entry.kind, blob: entry.blob } : entry);
  }
  return new EntryTree(entries, tree.memo);
}

/** Every file, symlink and submodule at or below a path. */
export function leavesOf(tree: Tree, path: string): string[] {
  const kind = tree.kind(path);
  return kind === "directory" ? walk(tree, path).filter((it) => tree.kind(it) !== "directory") : kind ? [path] : [];
}

/** The files, symlinks and submodules that are added, changed or removed, sorted. */
export function changedPaths(before: Tree, after: Tree): string[] {
  const isSame = (path: string): boolean =>
    before.kind(path) === after.kind(path) && before.id(path) === after.id(path);
  return [...new Set([...leavesOf(before, "."), ...leavesOf(after, ".")])].filter((path) => !isSame(path)).sort();
}
