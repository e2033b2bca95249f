import type { EntryKind, Tree } from "../../../model/index.js";
import { baseName, isInside, joinPath, leavesRoot, parentOf, pathBelow } from "../../../tree/paths.js";
import { textOf } from "../../../tree/text.js";
import { type Memo, remember, UnreadableFile } from "../../../util/index.js";
import { type IgnoreFile, type IgnoreRules, ignoreRules } from "./ignore.js";

/** What a source object keeps of the files that it fetches. */
export interface SourceFilter {
  /** The source's top in the tree. */
  readonly directory: string;
  /** The source's `spec.ignore`. */
  readonly ignore: string;
  /** The directories of a sparse checkout. With none, all. */
  readonly sparse: readonly string[];
}

const views = (): WeakMap<Tree, Map<string, SourceView>> => new WeakMap();

/** The files that the controller gets. Equal selections give the same tree, so that its builds are shared. */
export function sourceView(tree: Tree, selection: SourceFilter): SourceView {
  const ofTree = remember(tree.memo.table(views), tree, () => new Map<string, SourceView>());
  const key = JSON.stringify([selection.directory, selection.ignore, selection.sparse]);
  return remember(ofTree, key, () => new SourceView(tree, selection));
}

/** An archive of a tree: no symlinks and no ignored files. Paths are judged only when they are asked for. */
export class SourceView implements Tree {
  readonly memo: Memo;
  readonly #tree: Tree;
  readonly #selection: SourceFilter;
  readonly #rules: IgnoreRules;
  readonly #kinds = new Map<string, EntryKind | undefined>([[".", "directory"]]);
  readonly #lists = new Map<string, readonly string[]>();
  #files: readonly string[] | undefined;

  constructor(tree: Tree, selection: SourceFilter) {
    this.memo = tree.memo;
    this.#tree = tree;
    this.#selection = selection;
    this.#rules = ignoreRules([
      ...ignoreFilesIn(tree, selection.directory),
      { directory: ".", text: selection.ignore },
    ]);
  }

  get files(): readonly string[] {
    const { directory } = this.#selection;
    this.#files ??= this.#tree.files
      .filter((file) => isInside(file, directory))
      .map((file) => pathBelow(directory, file))
      .filter((file) => this.kind(file));
    return this.#files;
  }

  kind(path: string): EntryKind | undefined {
    return remember(this.#kinds, path, () => {
      const kind = leavesRoot(path) ? undefined : this.#tree.kind(this.#outer(path));
      if (kind === undefined || kind === "symlink") return undefined;
      if (this.#selects(path, kind !== "file")) return kind;
      return kind === "directory" && this.#rules.restores && this.list(path).length > 0 ? kind : undefined;
    });
  }

  list(directory: string): readonly string[] {
    return remember(this.#lists, directory, () => this.#entries(directory).filter((path) => this.kind(path)));
  }

  resolve(path: string): string {
    return leavesRoot(path) ? ".." : path;
  }

  read(file: string): string {
    return this.#tree.read(this.#file(file));
  }

  bytes(file: string): Uint8Array {
    return this.#tree.bytes(this.#file(file));
  }

  size(file: string): number {
    return this.#tree.size(this.#file(file));
  }

  id(file: string): string {
    return this.#tree.id(this.#file(file));
  }

  origin(path: string): string {
    return this.#tree.origin(this.#outer(path));
  }

  omission(path: string): string | undefined {
    const kind = this.kind(path) ? undefined : this.#tree.kind(this.#outer(path));
    if (kind === undefined) return undefined;
    if (kind === "symlink") return "Flux drops symlinks: name what it points to.";
    return this.#rules.excludes(path, kind !== "file")
      ? "Flux ignores it, by default or by a pattern of yours. Restore it with a ! pattern in .sourceignore or spec.ignore."
      : "Add it to the source's sparseCheckout.";
  }

  /** The symlinks in a directory that no rule ignores. The archive drops them all the same. */
  droppedLinks(directory: string): string[] {
    const isLink = (path: string): boolean => this.#tree.kind(this.#outer(path)) === "symlink";
    return this.#entries(directory).filter((path) => isLink(path) && this.#selects(path, false));
  }

  #entries(directory: string): string[] {
    return this.#tree.list(this.#outer(directory)).map((path) => pathBelow(this.#selection.directory, path));
  }

  #selects(path: string, isDirectory: boolean): boolean {
    const { sparse } = this.#selection;
    const isCheckedOut = sparse.length === 0 || sparse.some((kept) => isInside(path, kept) || isInside(kept, path));
    return isCheckedOut && !this.#rules.excludes(path, isDirectory);
  }

  #outer(path: string): string {
    return this.#selection.directory === "." ? path : joinPath(this.#selection.directory, path);
  }

  #file(path: string): string {
    if (this.kind(path) !== "file") throw new UnreadableFile(this.origin(path), "it is not in the artifact");
    return this.#outer(path);
  }
}

/** Outer files first, as source-controller loads them. */
function ignoreFilesIn(tree: Tree, top: string): IgnoreFile[] {
  return tree.files
    .filter((file) => file.endsWith(".sourceignore") && baseName(file) === ".sourceignore" && isInside(file, top))
    .sort((a, b) => a.length - b.length)
    .map((file) => ({ directory: pathBelow(top, parentOf(file)), text: textOf(tree, file) }));
}
