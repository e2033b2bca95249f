import type { KeyPath } from "../util/value.js";

/** Somewhere in the repository or in a source that it reads, named by structure. Its line is worked out only if a finding needs it. */
export interface Place {
  /** POSIX, relative to the root. A file outside the repository is `URL@VERSION//PATH`, or its own URL. */
  readonly file: string;
  /** Index of the YAML document, empty ones included. */
  readonly document?: number;
  /** Followed as far as it exists. Keys past a string go on into the YAML inside it, as in an inline patch. */
  readonly path?: KeyPath;
  /** Narrows the place to the first occurrence of this text in the value, or in the file if there is no path. */
  readonly text?: string;
  /** 1-based, for what has no key path: a comment, a parse error, a file that is not YAML. */
  readonly line?: number;
  readonly column?: number;
}

export interface Placed<T> {
  readonly value: T;
  readonly place: Place;
}

export function within(place: Place, ...path: KeyPath): Place {
  if (path.length === 0) return place;
  const { file, document, text, line, column } = place;
  return { file, document, path: place.path ? place.path.concat(path) : path, text, line, column };
}

export function placeKey({ file, document, path, text, line }: Place): string {
  return `${file}\0${document ?? 0}\0${path?.join("\0") ?? ""}\0${text ?? ""}\0${line ?? ""}`;
}

/** No path of the repository holds two slashes in a row. */
export function isExternal(file: string): boolean {
  return file.includes("//");
}

/** For a file outside the repository: its source, with the version. */
export function sourceOfFile(file: string): string {
  const end = file.lastIndexOf("//");
  return file[end - 1] === ":" ? file : file.slice(0, end);
}
