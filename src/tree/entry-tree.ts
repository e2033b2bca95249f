import { type EntryKind, enforceLimit, type Tree } from "../model/index.js";
import { type Memo, UnreadableFile } from "../util/index.js";
import { externalFile } from "./external-sources.js";
import { ancestorsOf, joinPath, leavesRoot, parentOf } from "./paths.js";

/** A file's content, read when first asked for. A symlink's content is its target. */
export interface Blob {
  text(): string;
  bytes(): Uint8Array;
  size(): number;
  id(): string;
}

export type Entry =
  | { readonly kind: "file" | "symlink"; readonly blob: Blob; readonly origin?: string }
  | { readonly kind: "directory" }
  | { readonly kind: "submodule"; readonly commit?: string };

export function blobOf(tree: Tree, file: string): Blob {
  return {
    text: () => tree.read(file),
    bytes: () => tree.bytes(file),
    size: () => tree.size(file),
    id: () => tree.id(file),
  };
}

const MOST_LINKS = 40;

/** The one `Tree`: sources and views differ only in the entries that they give it. Parent directories are implied. */
export class EntryTree implements Tree {
  readonly files: readonly string[];
  readonly #entries: ReadonlyMap<string, Entry>;
  readonly #children = new Map<string, string[]>([[".", []]]);
  readonly #kinds = new Set<EntryKind>();

  constructor(
    entries: ReadonlyMap<string, Entry>,
    readonly memo: Memo,
  ) {
    enforceLimit("files", entries.size, "The repository");
    this.#entries = entries;
    const files: string[] = [];
    for (const [path, { kind }] of entries) {
      this.#kinds.add(kind);
      if (kind === "directory") this.#directory(path);
      else this.#directory(parentOf(path)).push(path);
      if (kind === "file") files.push(path);
    }
    this.files = files.sort();
    for (const children of this.#children.values()) children.sort();
  }

  kind(path: string): EntryKind | undefined {
    const kind = this.#children.has(path) ? "directory" : this.#entries.get(path)?.kind;
    if (kind || !this.#kinds.has("submodule")) return kind;
    return ancestorsOf(path).some((above) => this.#entries.get(above)?.kind === "submodule") ? "submodule" : undefined;
  }

  list(directory: string): readonly string[] {
    return this.#children.get(directory) ?? [];
  }

  resolve(path: string): string | undefined {
    let current = path;
    for (let links = 0; links < MOST_LINKS; links++) {
      if (leavesRoot(current)) return "..";
      const link = this.#kinds.has("symlink") ? this.#linkOn(current) : undefined;
      if (link === undefined) return current;
      const target = this.#blob(link).text();
      if (target.startsWith("/")) return "..";
      current = joinPath(parentOf(link), target, current.slice(link.length));
    }
    return undefined;
  }

  read(file: string): string {
    return this.#blob(file).text();
  }

  bytes(file: string): Uint8Array {
    return this.#blob(file).bytes();
  }

  size(file: string): number {
    return this.#blob(file).size();
  }

  id(file: string): string {
    if (this.kind(file) !== "submodule") return this.#blob(file).id();
    const entry = this.#entries.get(file);
    return (entry?.kind === "submodule" && entry.commit) || "";
  }

  origin(path: string): string {
    const entry = this.#entries.get(path);
    return (entry && "blob" in entry && entry.origin) || path;
  }

  #linkOn(path: string): string | undefined {
    if (this.#children.has(path) || this.#entries.get(path)?.kind === "file") return undefined;
    return [path, ...ancestorsOf(path)].find((part) => this.#entries.get(part)?.kind === "symlink");
  }

  #blob(file: string): Blob {
    const entry = this.#entries.get(file);
    if (entry && "blob" in entry) return entry.blob;
    const external = externalFile(this.memo, file);
    if (external) return blobOf(external.tree, external.path);
    throw new UnreadableFile(file, "it is not a file");
  }

  #directory(path: string): string[] {
    let children = this.#children.get(path);
    if (!children) {
      children = [];
      this.#children.set(path, children);
      this.#directory(parentOf(path)).push(path);
    }
    return children;
  }
}
