import type { Memo } from "../util/memo.js";

export type EntryKind = "file" | "directory" | "symlink" | "submodule";

/** A read-only revision of the repository. Paths are clean, POSIX and relative; the root is `.`. */
export interface Tree {
  readonly memo: Memo;
  /** Every regular file, sorted. */
  readonly files: readonly string[];
  /** What is at exactly this path, following no symlink. Anything below a submodule is `submodule`. */
  kind(path: string): EntryKind | undefined;
  /** The paths of a directory's entries, sorted. */
  list(directory: string): readonly string[];
  /** The path with its symlinks followed. One that leaves the root gives `..`; one that loops gives undefined. */
  resolve(path: string): string | undefined;
  /** A file's text, without its byte-order mark. It also takes the `origin` of another source's file. Throws `UnreadableFile`. */
  read(file: string): string;
  bytes(file: string): Uint8Array;
  size(file: string): number;
  /** Equal for equal content, in every tree of one repository. A submodule gives its commit. */
  id(file: string): string;
  /** Where a file of a view, such as an artifact, lies in the repository. Every `Place` names that path. */
  origin(path: string): string;
  /** For a path that a view lacks though the repository has it: how to get it in, as a sentence. */
  omission?(path: string): string | undefined;
}
