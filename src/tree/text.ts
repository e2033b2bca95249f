import type { Tree } from "../model/index.js";
import { UnreadableFile } from "../util/index.js";

/** A file's text, or none if it cannot be read: for searches, where the build that needs the file is what fails. */
export function textOf(tree: Tree, file: string): string {
  try {
    return tree.read(file);
  } catch (error) {
    if (error instanceof UnreadableFile) return "";
    throw error;
  }
}
