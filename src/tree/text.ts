import type { Tree } from "../model/index.js";
import { LimitError, remember, UnreadableFile } from "../util/index.js";

/** By file, and then by the id of its content, since revisions share the table. */
const overLimit = (): Map<string, Map<string, LimitError>> => new Map();

/** A file's text, or none if it cannot be read: for searches, where the build that needs the file is what fails. */
export function textOf(tree: Tree, file: string): string {
  try {
    return tree.read(file);
  } catch (error) {
    if (isSkipped(tree, file, error)) return "";
    throw error;
  }
}

/** Whether a search may pass over a file that raised this error. One past a limit is kept for `skippedFiles`. */
export function isSkipped(tree: Tree, file: string, error: unknown): error is Error {
  if (!(error instanceof LimitError)) return error instanceof UnreadableFile;
  remember(tree.memo.table(overLimit), tree.origin(file), () => new Map()).set(tree.id(file), error);
  return true;
}

/** The files of a tree that searches have passed over because they are past a limit. */
export function skippedFiles(tree: Tree): Map<string, LimitError> {
  const skipped = new Map<string, LimitError>();
  for (const [file, errors] of tree.memo.table(overLimit)) {
    const error = tree.kind(file) === "file" && errors.get(tree.id(file));
    if (error) skipped.set(file, error);
  }
  return skipped;
}
