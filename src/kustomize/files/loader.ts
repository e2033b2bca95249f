import type { EntryKind, Place, Tree } from "../../model/index.js";
import { leavesRoot } from "../../tree/paths.js";
import { remember, UnreadableFile } from "../../util/index.js";

/** What a path leads to once its symlinks are followed. */
export interface PathTarget {
  readonly kind: EntryKind | "outside" | "missing";
  readonly path: string;
  /** The same place in the repository, where the tree is a view. */
  readonly origin: string;
  /** A file's content, unless it cannot be read. */
  readonly text?: string;
  /** Set if it lies in a download, of which `path` is then a path. */
  readonly remote?: Tree;
}

/** YAML text, from a file or from a string in one. */
export interface YamlText {
  readonly text: string;
  readonly place: Place;
  readonly inline?: boolean;
}

const lookups = new WeakMap<Tree, Map<string, PathTarget>>();

export function lookUp(tree: Tree, wanted: string): PathTarget {
  return remember(
    remember(lookups, tree, () => new Map()),
    wanted,
    () => follow(tree, wanted),
  );
}

function follow(tree: Tree, wanted: string): PathTarget {
  const path = tree.resolve(wanted);
  if (path === undefined || leavesRoot(path))
    return { kind: path ? "outside" : "missing", path: wanted, origin: wanted };
  const kind = tree.kind(path) ?? "missing";
  return { kind, path, origin: tree.origin(path), text: kind === "file" ? textOf(tree, path) : undefined };
}

function textOf(tree: Tree, file: string): string | undefined {
  try {
    return tree.read(file);
  } catch (error) {
    if (error instanceof UnreadableFile) return undefined;
    throw error;
  }
}

/** Reads a tree and records what it saw, so that another tree can take the result if it shows the same. */
export class FileLoader {
  readonly #seen = new Map<string, PathTarget>();
  readonly #checks: ((tree: Tree) => boolean)[] = [];

  constructor(readonly tree: Tree) {}

  find(path: string): PathTarget {
    const found = lookUp(this.tree, path);
    this.#seen.set(path, found);
    return found;
  }

  /** Text hides a byte-order mark and bytes that are not UTF-8, so these are compared as bytes. */
  bytes(file: string): Buffer {
    const bytes = Buffer.from(this.tree.bytes(file));
    this.dependOn((tree) => bytes.equals(tree.bytes(file)));
    return bytes;
  }

  dependOn(check: (tree: Tree) => boolean): void {
    this.#checks.push(check);
  }

  holdsIn(tree: Tree): boolean {
    for (const [path, seen] of this.#seen) {
      const found = lookUp(tree, path);
      if (found.kind !== seen.kind || found.path !== seen.path || found.origin !== seen.origin) return false;
      if (found.text !== seen.text) return false;
    }
    return this.#checks.every((check) => check(tree));
  }
}
