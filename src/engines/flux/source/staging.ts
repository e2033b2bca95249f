import { mergeValues } from "../../../helm/index.js";
import { enforceLimit, type Tree } from "../../../model/index.js";
import { type Entry, EntryTree } from "../../../tree/entry-tree.js";
import { memoryEntry } from "../../../tree/memory.js";
import { joinPath, pathBelow } from "../../../tree/paths.js";
import { textOf } from "../../../tree/text.js";
import { entryOf, walk } from "../../../tree/views.js";
import { isMapping, type Memo, remember } from "../../../util/index.js";
import { parseOnce } from "../../../yaml/parse.js";

/** The directory in which a controller puts an artifact together. Later copies overwrite earlier ones. */
export class Staging {
  readonly #entries = new Map<string, Entry>();
  readonly #directories = new Map<string, string>();

  constructor(private readonly memo: Memo) {}

  /** Copies a file, or a directory with all in it that `keeps` accepts. */
  copy(tree: Tree, from: string, to: string, keeps: (path: string) => boolean = () => true): void {
    for (const path of [from, ...walk(tree, from, keeps).filter(keeps)]) {
      const target = joinPath(to, pathBelow(from, path));
      this.#entries.set(target, entryOf(tree, path));
      if (tree.kind(path) === "directory") this.#directories.set(target, tree.origin(path));
    }
    enforceLimit("files", this.#entries.size, `The artifact that copies ${tree.origin(from)}`);
  }

  /** Lays a YAML file over the one that is there, as Helm merges values. */
  merge(tree: Tree, from: string, to: string): void {
    const earlier = this.#entries.get(to);
    this.copy(tree, from, to);
    if (earlier?.kind !== "file") return;
    const [base, overlay] = [earlier.blob.text(), textOf(tree, from)].map(
      (text) => parseOnce(tree, text, tree.origin(from), "kubernetes").documents[0],
    );
    if (!isMapping(base) || !isMapping(overlay)) return;
    const merged = memoryEntry(JSON.stringify(mergeValues(base, overlay)));
    if (merged.kind === "file") this.#entries.set(to, { ...merged, origin: earlier.origin });
  }

  isDirectory(path: string): boolean {
    return this.#directories.has(path);
  }

  /** Notes that a directory's entries were copied one by one. */
  mirror(directory: string, origin: string): void {
    this.#directories.set(directory, origin);
  }

  tree(): Tree {
    const directories = this.#directories;
    return new (class extends EntryTree {
      override origin(path: string): string {
        return directories.get(path) ?? super.origin(path);
      }
    })(this.#entries, this.memo);
  }
}

const assembled = (): { numbers: WeakMap<Tree, number>; count: number; results: Map<string, unknown> } => ({
  numbers: new WeakMap(),
  count: 0,
  results: new Map(),
});

/** Runs `create` once for the same trees and the same recipe, however many owners and clusters ask. */
export function assemble<T>(memo: Memo, trees: readonly (Tree | undefined)[], recipe: unknown, create: () => T): T {
  const table = memo.table(assembled);
  const numbers = trees.map((tree) => tree && remember(table.numbers, tree, () => table.count++));
  return remember(table.results, JSON.stringify([numbers, recipe]), create) as T;
}
