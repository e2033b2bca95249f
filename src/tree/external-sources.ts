import { DOWNLOADED_FILE, isExternal, sourceOfFile, type Tree } from "../model/index.js";
import type { Memo } from "../util/index.js";

/** A source outside the repository that a run has read. */
export interface ExternalSource {
  readonly tree: Tree;
  /** The user has it checked out, and so can edit it. */
  readonly isCheckout: boolean;
}

const sources = (): Map<string, ExternalSource> => new Map();

/** By name: `URL@VERSION`, or the URL of one file. */
export function externalSources(memo: Memo): Map<string, ExternalSource> {
  return memo.table(sources);
}

/** Where to read a file that a place names, if it lies outside the repository. */
export function externalFile(memo: Memo, file: string): (ExternalSource & { readonly path: string }) | undefined {
  if (!isExternal(file)) return undefined;
  const downloaded = externalSources(memo).get(file);
  if (downloaded) return { ...downloaded, path: DOWNLOADED_FILE };
  const name = sourceOfFile(file);
  const source = externalSources(memo).get(name);
  return source && { ...source, path: file.slice(name.length + 2) };
}
