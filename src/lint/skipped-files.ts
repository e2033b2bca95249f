import type { Graph } from "../model/index.js";
import { skippedFiles } from "../tree/text.js";

/** A note for each file that is past a limit. If a build reads such a file, the run cannot go on. */
export function skippedFileNotes({ tree, owners }: Graph): string[] {
  return [...skippedFiles(tree)].map(([file, error]) => {
    if (owners.some(({ inputs }) => inputs.some((input) => input.file === file))) throw error;
    return `${error.message} No build reads it, so it was skipped.`;
  });
}
